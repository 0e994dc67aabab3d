"""The request's messages and sections with their tokens. A row jumps to its section, and its arrow folds it."""

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QHideEvent, QKeyEvent, QMouseEvent, QPainter, QShowEvent

from workbench.editing.prompt_outline import Section, sections_around
from workbench.editing.request_text import Spot
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.services.layout import Layout
from workbench.gui.services.outline import Outline
from workbench.gui.widgets.buttons import context_menu, on_context_menu
from workbench.gui.widgets.item_list import Entry, EntryList, write
from workbench.gui.widgets.styling import styled
from workbench.i18n import tr
from workbench.model.span_owners import owner_of
from workbench.templating.spans import span_at

_TOOLS = "tools"
_MARGIN, _INDENT, _ARROW = 6, 14, 12


class OutlineList(EntryList):
    def __init__(self, model: Model) -> None:
        super().__init__(tr("Outline"))
        self._model, self._outline = model, model.service(Outline)
        self._sections: dict[str, Section] = {}
        self._most = 1  # the tokens of the largest section
        self.setObjectName("outline")
        self.setAccessibleDescription(tr("Left and Right fold and unfold. Enter goes into the prompt."))
        self.setFrameShape(self.Shape.NoFrame)
        self.setUniformItemSizes(True)  # else each new count would measure every row
        styled(self, surface="window")
        self.picked.connect(self._jump)
        self.itemActivated.connect(lambda: self._jump(self.key, focus=True))
        self._outline.changed.connect(self._fill)
        self._outline.place_changed.connect(self._show_place)
        model.counts_changed.connect(self._fill)
        on_context_menu(self, self._show_menu)

    def showEvent(self, event: QShowEvent) -> None:
        self._outline.watched = True
        self._outline.refresh()
        self._outline.of(self._model.good)
        self._fill()

    def hideEvent(self, event: QHideEvent) -> None:
        self._outline.watched = False

    def _fill(self) -> None:
        if not self.isVisible():
            return
        outline, counts, entries = self._outline, self._model.counts, []
        self._sections, below = {}, None  # the depth of the folded section that is being passed
        for section in outline.sections:
            if below is None or section.depth <= below:
                below = section.depth if section.key in outline.folded else None
                self._sections[section.key] = section
                figure = "" if section.tokens is None else f"{section.tokens:,}"
                entries.append(Entry(section.title, figure, key=section.key, bold=not section.depth))
        if counts and counts.tools:
            entries.append(Entry(tr("Tool definitions"), f"{counts.tools:,}", key=_TOOLS, bold=True))
        self._most = max([1, *(each.tokens or 0 for each in outline.sections if each.depth)])
        self.show_entries(entries)
        self._show_place()
        self.viewport().update()

    def _show_place(self) -> None:
        around = sections_around(list(self._sections.values()), *self._outline.place)
        if around and not (self.hasFocus() and self.key):
            self.choose(around[-1].key)

    def _jump(self, key: str, *, focus: bool = False) -> None:
        if key == _TOOLS:
            self._model.show("tools")
        elif section := self._sections.get(key):
            self._model.service(Layout).need("prompt")
            self._model.show("prompt")
            self._outline.jump_requested.emit(Spot(section.message, section.start), focus)

    def _fold(self, section: Section | None, folded: bool) -> None:
        if section and section.lines:
            keys = self._outline.folded
            self._outline.fold(keys | {section.key} if folded else keys - {section.key})

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._fold(self._sections.get(self.key), event.key() == Qt.Key.Key_Left)
        else:
            super().keyPressEvent(event)

    def _arrow_at(self, event: QMouseEvent) -> Section | None:
        index = self.indexAt(event.position().toPoint())
        section = self._sections.get(self.entries[index.row()].key) if index.isValid() else None
        on_arrow = section and section.lines and event.position().x() < _left(section) + _ARROW + 4
        return section if on_arrow and event.button() == Qt.MouseButton.LeftButton else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if section := self._arrow_at(event):
            self._fold(section, section.key not in self._outline.folded)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._arrow_at(event):
            self.mousePressEvent(event)
        else:
            super().mouseDoubleClickEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._arrow_at(event):
            super().mouseReleaseEvent(event)

    def _show_menu(self, point: QPoint) -> None:
        menu = context_menu(self)
        menu.addActions([self._model.commands.action(id) for id in ("outline.fold_all", "outline.unfold_all")])
        menu.popup(self.viewport().mapToGlobal(point))

    def row_height(self, row: int) -> int:
        return self.fontMetrics().height() + 12

    def paint_row(self, painter: QPainter, area: QRect, row: int) -> None:
        entry, small, font = self.entries[row], theme.small_font(), QFont(self.font())
        section = self._sections.get(entry.key)
        left = _left(section) if section else _MARGIN
        if entry.bold and row:
            painter.fillRect(12, area.top(), area.width() - 24, 1, theme.colour("border"))
        if section and section.lines:
            folded = section.key in self._outline.folded
            arrow = theme.icon("chevron-right" if folded else "chevron-down", "text" if folded else "faint")
            arrow.paint(painter, QRect(left, area.center().y() - _ARROW // 2 + 1, _ARROW, _ARROW))
        line = area.adjusted(left + _ARROW + 4, 0, -12, 0)
        write(painter, line, entry.figure, small, "muted", right=True)
        line.setRight(line.right() - QFontMetrics(small).horizontalAdvance(max(entry.figure, "00,000", key=len)) - 4)
        if section and section.depth and section.tokens:
            width = max(5, round(area.width() * 0.24 * section.tokens / self._most))
            self._paint_bar(painter, QRectF(line.right() - width, area.center().y() - 2, width, 6), section)
            line.setRight(line.right() - width - 8)
        font.setWeight(QFont.Weight.DemiBold if entry.bold else QFont.Weight.Normal)
        write(painter, line, entry.title, font, "muted" if section and section.kind == "prose" else "text")

    def _paint_bar(self, painter: QPainter, box: QRectF, section: Section) -> None:
        assembly = self._outline.assembly
        known = section.message < len(assembly.messages)
        if known and (span := span_at(assembly.messages[section.message].spans, section.start)):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._model.colour_of(owner_of(span, assembly.layers).key))
            painter.drawRoundedRect(box, 3, 3)


def _left(section: Section) -> int:
    return _MARGIN + _INDENT * section.depth
