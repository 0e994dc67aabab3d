"""A diff whose text is coloured by its sources, and leads to them on a click."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from workbench.diff.text_diff import NEW, OLD
from workbench.gui.panes.diff.canvas import DiffCanvas
from workbench.gui.panes.diff.caret import TextSelection
from workbench.gui.widgets.labels import tooltip
from workbench.templating.spans import Span, span_at


class TracedCanvas(DiffCanvas):
    """`describe` says where the character at a position of a span comes from."""

    span_chosen = Signal(str, int)  # a file, and an offset in it

    def __init__(self, colour_of: Callable[[Span], QColor | None], describe: Callable[[Span, int], str]) -> None:
        super().__init__()
        self.colour_of, self._describe = colour_of, describe

    def show_place(self, section: int, side: int, offset: int) -> None:
        for index, cell in self.sheet.lines[side].items():
            if self.sheet.strips[index].section == section and cell.end >= offset:
                self._measure_around(index)
                self._select(TextSelection(section, side, offset, offset))
                self.verticalScrollBar().setValue(self.sheet.tops[index] - self.viewport().height() // 4)
                return

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click = self._dragging and self.selection.anchor == self.selection.cursor
        super().mouseReleaseEvent(event)
        if was_click and (place := self._place_at(event.position().toPoint())):
            self._choose(*place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (
            is_enter
            and self.sections
            and self._choose(self.selection.section, self.selection.side, self.selection.cursor)
        ):
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        place = self._place_at(event.pos())
        span = place and self._span(*place)
        QToolTip.showText(event.globalPos(), tooltip(self._describe(span, place[2]) if place and span else ""), self)
        return True

    def _place_at(self, point: QPoint) -> tuple[int, int, int] | None:
        """The section, side and offset of a character. Beyond a line's end it is the line's last."""
        strip, side = self._strip_at(point), NEW if point.x() >= self.sheet.width // 2 else OLD
        if strip is None or strip.kind not in ("same", "change") or not (cell := strip.cells[side]):
            return None
        return strip.section, side, min(self._offset_at(point, strip.section, side), max(cell.start, cell.end - 1))

    def _span(self, section: int, side: int, offset: int) -> Span | None:
        span = span_at(self.sections[section].spans[side], offset)
        return span if span and span.start <= offset < span.end else None

    def _choose(self, section: int, side: int, offset: int) -> bool:
        span = self._span(section, side, offset)
        if span and span.file:
            self.span_chosen.emit(span.file, span.source_offset(offset))
        return bool(span and span.file)
