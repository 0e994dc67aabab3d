"""Drawing the strips of a diff."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from workbench.diff.strips import Cell, caption_of
from workbench.diff.text_diff import NEW, OLD
from workbench.gui import theme
from workbench.gui.panes.diff.caret import TextSelection
from workbench.gui.panes.diff.strip_heights import PADDING, CellLayout, Sheet
from workbench.gui.widgets.buttons import Handler
from workbench.templating.spans import Span, slice_spans

# What can be done with a hunk of a section, or with the section itself (hunk -1).
Actions = Callable[[int, int], Sequence[tuple[str, Handler]]]
SpanColour = Callable[[Span], QColor | None]

_SOURCE_TINT = 0.13
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_TONES = ("removed", "added")


class StripPainter:
    """Draws one frame, and collects the links that it draws."""

    def __init__(
        self, painter: QPainter, sheet: Sheet, actions: Actions, selection: TextSelection, colour_of: SpanColour
    ) -> None:
        self._colour_of = colour_of
        self.links: list[tuple[QRect, str, Handler]] = []
        self._painter = painter
        self._sheet = sheet
        self._actions = actions
        self._selection = selection
        self._small = theme.small_font()

    def strip(self, index: int, top: int, height: int, current: bool) -> None:
        strip, sheet = self._sheet.strips[index], self._sheet
        area = QRect(0, top, sheet.width, height)
        if strip.kind in ("same", "change"):
            for side in (OLD, NEW):
                self._cell(index, side, QRect(side * (sheet.width // 2), top, (sheet.width + side) // 2, height))
            self._painter.fillRect(sheet.width // 2, top, 1, height, theme.colour("border"))
        else:
            self._bar(index, area)
        if current:
            self._painter.fillRect(0, top, 3, height, theme.colour("accent"))

    def _bar(self, index: int, area: QRect) -> None:
        strip, painter = self._sheet.strips[index], self._painter
        section = self._sheet.sections[strip.section]
        painter.fillRect(area, theme.colour("hover" if strip.kind == "title" else "window"))
        for y in (area.top() - 1, area.bottom()):
            painter.fillRect(0, y, area.width(), 1, theme.colour("border"))
        inner = area.adjusted(12, 0, -12, -1)
        text = caption_of(section, strip)
        if strip.kind != "fold":
            inner.setRight(self._links(self._actions(strip.section, strip.hunk), inner))
        font = QFont(self._sheet.font if strip.kind == "title" else self._small)
        font.setWeight(QFont.Weight.DemiBold if strip.kind == "title" else QFont.Weight.Normal)
        text = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideMiddle, inner.width())
        self._text(inner, text, font, "text" if strip.kind == "title" else "muted")

    def _links(self, actions: Sequence[tuple[str, Handler]], area: QRect) -> int:
        right = area.right()
        for title, handler in reversed(actions):
            width = QFontMetrics(self._small).horizontalAdvance(title) + 2
            box = QRect(right - width, area.top(), width, area.height())
            self._text(box, title, self._small, "accent")
            self.links.append((box.adjusted(-5, 0, 5, 0), title, handler))
            right -= width + 16
        return right

    def _cell(self, index: int, side: int, area: QRect) -> None:
        sheet, painter = self._sheet, self._painter
        strip = sheet.strips[index]
        cell, changed = strip.cells[side], strip.kind == "change"
        if cell is None:
            painter.fillRect(area, theme.colour("window"))
            return
        if changed:
            painter.fillRect(area, theme.colour(f"{_TONES[side]}_bg"))
        if cell.number:
            gutter = QRect(area.left(), area.top(), sheet.gutter - sheet.sign, sheet.pitch)
            self._text(gutter, str(cell.number), self._small, "muted" if changed else "faint", _RIGHT)
            if changed:
                sign = QRect(gutter.right() + 1, area.top(), sheet.sign, sheet.pitch)
                self._text(sign, "−+"[side], self._small, ("error", "success")[side], Qt.AlignmentFlag.AlignCenter)
        layout, corner = sheet.layout(index, side, cell), QPointF(sheet.text_left(side), area.top())
        section = sheet.sections[strip.section]
        spans = slice_spans(section.spans[side], cell.start, max(cell.end, cell.start + 1))
        self._sources(spans, layout, corner, area, changed, banded=not section.diff.hunks)
        for start, end in cell.marks:
            self._wash(layout, corner, start, end, theme.colour(f"{_TONES[side]}_strong"), 1.5)
        self._selected(strip.section, side, cell, layout, corner)
        is_hosts = bool(spans) and all(span.kind == "host" for span in spans)
        painter.setPen(theme.colour("text" if cell.end > cell.start and not is_hosts else "muted"))
        layout.qt.draw(painter, corner)

    def _sources(
        self, spans: list[Span], layout: CellLayout, corner: QPointF, area: QRect, changed: bool, banded: bool
    ) -> None:
        """A bar in the colour of the line's main source. Values and other sources stand out from it."""
        coloured = [(span, colour) for span in spans if (colour := self._colour_of(span))]
        if not coloured:
            return
        main = max(coloured, key=lambda pair: pair[0].end - pair[0].start)[1]
        left = int(corner.x()) - 6
        if banded:  # beside changes, a green or red band would pass for one
            self._painter.fillRect(area.adjusted(left - area.left(), 0, 0, 0), theme.tint(main, _SOURCE_TINT / 2))
        self._painter.fillRect(left, area.top(), 3, area.height(), main)
        for span, colour in () if changed else coloured:
            if span.kind == "slot":
                self._wash(layout, corner, span.start, span.end, theme.tint(theme.colour("accent"), 0.22), 1.5)
            elif colour != main:
                self._wash(layout, corner, span.start, span.end, theme.tint(colour, 2 * _SOURCE_TINT), 1.5)

    def _selected(self, section: int, side: int, cell: Cell, layout: CellLayout, corner: QPointF) -> None:
        start, end = self._selection.span
        if (section, side) == (self._selection.section, self._selection.side) and start < cell.end and end > cell.start:
            self._wash(layout, corner, start - cell.start, end - cell.start, theme.colour("text_selection"), 0)

    def _wash(self, layout: CellLayout, corner: QPointF, start: int, end: int, colour: QColor, inset: float) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(colour)
        for box in layout.boxes(start, end):
            area = QRectF(*box).translated(corner).adjusted(-inset / 2, inset, inset / 2, -inset)
            area.setRight(min(area.right(), corner.x() + self._sheet.column + PADDING / 2))
            self._painter.drawRoundedRect(area, 2 * inset, 2 * inset)

    def _text(self, area: QRect, text: str, font: QFont, token: str, align: Qt.AlignmentFlag = _LEFT) -> None:
        self._painter.setFont(font)
        self._painter.setPen(theme.colour(token))
        self._painter.drawText(area, align | Qt.TextFlag.TextSingleLine, text)
