"""Drawing one entry of a gallery: its face, name, description and tokens."""

from functools import lru_cache

from PySide6.QtCore import QBuffer, QByteArray, QRect, QSize, Qt
from PySide6.QtGui import QFont, QImage, QImageReader, QPainter, QPainterPath

from workbench.gui import theme
from workbench.gui.widgets.item_list import Entry, EntryList, write
from workbench.gui.widgets.styling import styled
from workbench.i18n import trn
from workbench.personas.summaries import Summary

_FACE = 34


def tile(summary: Summary, state: str = "") -> Entry:
    """`state` says whether it is in use or unsaved."""
    tip = "\n".join(filter(None, (summary.name, summary.description, summary.path)))
    return Entry(summary.name, state, summary.description, subject=summary, key=summary.path, tip=tip)


class TileList(EntryList):
    """Its entries are headings, or are made by `tile`."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        styled(self, surface="window")

    def row_height(self, row: int) -> int:
        summary = self.entries[row].subject
        return (3 if summary.path else 2) * self.fontMetrics().height() + 14 if summary else super().row_height(row)

    def paint_row(self, painter: QPainter, area: QRect, row: int) -> None:
        summary, state, line = self.entries[row].subject, self.entries[row].figure, self.fontMetrics().height()
        if summary is None:
            super().paint_row(painter, area, row)
            return
        _draw_face(painter, QRect(area.left() + 10, area.center().y() - _FACE // 2, _FACE, _FACE), summary, self.font())
        bold, small = QFont(self.font()), theme.small_font()
        bold.setWeight(QFont.Weight.DemiBold)
        first = QRect(area.left() + _FACE + 20, area.top() + 7, area.width() - _FACE - 28, line)
        write(painter, first, summary.name, bold, "text")
        write(painter, first.translated(0, line + 1), summary.description, small, "muted")
        tokens = "" if summary.tokens is None else trn("{n} token", "{n} tokens", summary.tokens)
        third = first.translated(0, 2 * line)
        used = write(painter, third, state, small, "accent")
        facts = " · ".join(filter(None, (summary.tag, tokens)))
        write(painter, third.adjusted(used, 0, 0, 0), f" · {facts}" if state and facts else facts, small, "muted")


def _draw_face(painter: QPainter, area: QRect, summary: Summary, font: QFont) -> None:
    disc, large = QPainterPath(), QFont(font)
    disc.addEllipse(area.toRectF())
    picture = _picture(summary.avatar) if summary.avatar else QImage()
    if not picture.isNull():
        painter.save()
        painter.setClipPath(disc, Qt.ClipOperation.IntersectClip)
        painter.drawImage(area, picture)
        painter.restore()
        return
    large.setPixelSize(24 if summary.emoji else 15)
    if not summary.emoji:
        painter.fillPath(disc, theme.tint(theme.layer_colour(sum(map(ord, summary.name))), 0.25))
    painter.setFont(large)
    painter.setPen(theme.colour("text"))
    initial = next((character for character in summary.name if character.isalnum()), "?").upper()
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, summary.emoji or initial)


@lru_cache(maxsize=256)
def _picture(data: bytes) -> QImage:
    """The square in the middle of a picture, small. One that can't be read gives a null image."""
    buffer = QBuffer()
    buffer.setData(QByteArray(data))
    reader = QImageReader(buffer)
    size = reader.size()
    if size.isEmpty() or size.width() * size.height() > 4096**2:
        return QImage()
    side = min(size.width(), size.height())
    reader.setClipRect(QRect((size.width() - side) // 2, (size.height() - side) // 2, side, side))
    reader.setScaledSize(QSize(3 * _FACE, 3 * _FACE))
    return reader.read()
