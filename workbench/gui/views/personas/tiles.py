"""Drawing the rows of a gallery: headings that fold, and each entry's face, name, description and tokens."""

from dataclasses import replace

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QMouseEvent, QPainter, QPainterPath

from workbench.gui import theme
from workbench.gui.views.personas.avatar import draw_picture, initial_of
from workbench.gui.widgets.item_list import Entry, EntryList, write
from workbench.gui.widgets.styling import styled
from workbench.i18n import trn
from workbench.personas.summaries import Summary

_FACE = 34
_OPEN, _FOLDED = "chevron-down", "chevron-right"


def tile(summary: Summary, state: str = "", apart: str = "") -> Entry:
    """`state` says whether it is in use or unsaved, and `apart` what tells it from a namesake."""
    tip = "\n".join(filter(None, (summary.name, summary.description, summary.path)))
    shown = replace(summary, origin=apart) if apart else summary
    return Entry(summary.name, state, summary.description, subject=shown, key=summary.path, tip=tip)


def group_heading(title: str, count: int, is_open: bool) -> Entry:
    # No path holds a NUL.
    return Entry(title, f"{count:,}", icon=_OPEN if is_open else _FOLDED, key="\0" + title, bold=True, dim=not is_open)


class TileList(EntryList):
    """Its entries are made by `tile` or `group_heading`. `toggled` carries the title of a group to fold or open."""

    toggled = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        styled(self, surface="window")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self.indexAt(event.position().toPoint()).row()
        if row >= 0 and self.entries[row].subject is None:
            self.toggled.emit(self.entries[row].title)
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entry = self.entries[self.currentRow()] if self.currentRow() >= 0 else Entry("")
        arrow = Qt.Key.Key_Left if entry.icon == _OPEN else Qt.Key.Key_Right
        if entry.icon and event.key() in (arrow, Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.toggled.emit(entry.title)
        else:
            super().keyPressEvent(event)

    def row_height(self, row: int) -> int:
        summary = self.entries[row].subject
        return (3 if summary.path else 2) * self.fontMetrics().height() + 10 if summary else super().row_height(row)

    def paint_row(self, painter: QPainter, area: QRect, row: int) -> None:
        summary, state, line = self.entries[row].subject, self.entries[row].figure, self.fontMetrics().height()
        if summary is None:
            super().paint_row(painter, area, row)
            return
        _draw_face(painter, QRect(area.left() + 10, area.center().y() - _FACE // 2, _FACE, _FACE), summary, self.font())
        bold, small = QFont(self.font()), theme.small_font()
        bold.setWeight(QFont.Weight.DemiBold)
        first = QRect(area.left() + _FACE + 20, area.top() + 5, area.width() - _FACE - 28, line)
        write(painter, first, summary.name, bold, "text")
        write(painter, first.translated(0, line + 1), summary.description, small, "muted")
        tokens = "" if summary.tokens is None else trn("{n} token", "{n} tokens", summary.tokens)
        third = first.translated(0, 2 * line)
        used = write(painter, third, state, small, "accent")
        facts = " · ".join(filter(None, (summary.tag, tokens)))
        write(painter, third.adjusted(used, 0, 0, 0), f" · {facts}" if state and facts else facts, small, "muted")


def _draw_face(painter: QPainter, area: QRect, summary: Summary, font: QFont) -> None:
    if draw_picture(painter, area, summary.avatar):
        return
    disc, large = QPainterPath(), QFont(font)
    disc.addEllipse(area.toRectF())
    large.setPixelSize(24 if summary.emoji else 15)
    if not summary.emoji:
        painter.fillPath(disc, theme.tint(theme.layer_colour(sum(map(ord, summary.name))), 0.25))
    painter.setFont(large)
    painter.setPen(theme.colour("text"))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, summary.emoji or initial_of(summary.name))
