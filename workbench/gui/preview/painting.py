"""The colours behind the preview's text and the labels beside it, worked out for the visible lines only."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTextBlock

from workbench.analysis.stretches import Lit, Owner, is_sample, is_value, owner_of
from workbench.gui import theme
from workbench.gui.preview.text import PatchedText
from workbench.i18n import tr
from workbench.stack.assembly import Layer
from workbench.templating.spans import Span, span_at

_INK = re.compile(r"\S")
_BAND, _LIT = 0.08, 0.2


@dataclass
class Marks:
    """All that is painted besides the text. `boundaries` map offsets to captions."""

    spans: Sequence[Span] = ()
    layers: Sequence[Layer] = ()
    samples: Sequence[str] = ()
    boundaries: dict[int, str] = field(default_factory=dict)
    lit: Lit = field(default_factory=Lit)
    matches: Sequence[tuple[int, int]] = ()
    current_match: tuple[int, int] | None = None
    stale: bool = False


@dataclass(frozen=True)
class Line:
    """A paragraph on screen. A blank one has an owner only between two of the same owner."""

    block: QTextBlock
    box: QRectF
    start: int
    end: int
    owner: Owner | None
    blank: bool


def visible_lines(view: PatchedText, marks: Marks) -> list[Line]:
    text, lines = view.shown.exact, list[Line]()
    block, height = view.firstVisibleBlock(), view.viewport().height()
    top = view.blockBoundingGeometry(block).translated(view.contentOffset()).top()
    previous = None
    while block.isValid() and top <= height:
        size = view.blockBoundingRect(block).height()
        start, end = view.block_range(block)
        ink = _INK.search(text, start, end + 200)
        span = span_at(marks.spans, ink.start()) if ink else None
        owner = owner_of(span, marks.layers) if span else None
        blank = ink is None or ink.start() >= end
        if blank and lines and owner != previous:
            owner = None
        previous = owner
        lines.append(Line(block, QRectF(0, top, view.viewport().width(), size), start, end, owner, blank))
        top += size
        block = block.next()
    return lines


class TextPainter:
    """Paints one frame under the text."""

    def __init__(self, view: PatchedText, marks: Marks, colour_of: Callable[[str], QColor], painter: QPainter) -> None:
        self._view, self._marks, self._colour_of, self._painter = view, marks, colour_of, painter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._start, self._end = view.visible_range()

    def paint(self, lines: list[Line]) -> None:
        for line in lines:
            self._band(line)
            if not line.blank:
                self._spans(line)
                self._matches(line)
            self._caret(line)
        for offset, caption in self._marks.boundaries.items():
            self._boundary(lines, offset, caption)

    def _band(self, line: Line) -> None:
        if line.owner:
            hue = self._colour_of(line.owner.key)
            lit = [r for r in _overlapping(self._marks.lit.ranges, line.start, line.end + line.blank) if r[0] < r[1]]
            whole = any(start <= line.start and line.end <= end for start, end in lit)
            self._painter.fillRect(line.box, theme.tint(hue, _LIT if whole else _BAND))
            for start, end in () if whole else lit:
                self._fill(line, start, end, theme.tint(hue, _LIT))

    def _spans(self, line: Line) -> None:
        spans, layers = self._marks.spans, self._marks.layers
        low, high = max(line.start, self._start), min(line.end, self._end + 1)
        first = max(0, bisect_right(spans, low, key=lambda span: span.start) - 1)
        for span in spans[first : bisect_left(spans, high, key=lambda span: span.start)]:
            if is_sample(span, self._marks.samples):
                self._fill(line, span.start, span.end, theme.colour("sample_bg"), dashed=True)
            elif is_value(span, layers):
                self._fill(line, span.start, span.end, theme.colour("slot_bg"))
            elif span.kind != "join" and (owner := owner_of(span, layers)) != line.owner:
                self._fill(line, span.start, span.end, theme.tint(self._colour_of(owner.key), 2 * _BAND))

    def _matches(self, line: Line) -> None:
        for match in _overlapping(self._marks.matches, max(line.start, self._start), min(line.end, self._end + 1)):
            self._fill(
                line, *match, theme.colour("match_current" if match == self._marks.current_match else "match_bg")
            )

    def _caret(self, line: Line) -> None:
        caret = self._marks.lit.caret
        if caret is not None and line.start <= caret <= line.end:
            place = self._view.cursorRect(self._view.cursor_for(caret))
            self._painter.fillRect(place.left() - 1, place.top(), 2, place.height(), theme.colour("accent"))

    def _fill(self, line: Line, start: int, end: int, colour: QColor, *, dashed: bool = False) -> None:
        self._painter.setBrush(colour)
        self._painter.setPen(QPen(theme.colour("muted"), 1, Qt.PenStyle.DotLine) if dashed else Qt.PenStyle.NoPen)
        for box in self._boxes(line, max(start, line.start, self._start), min(end, line.end, self._end + 1)):
            self._painter.drawRoundedRect(box.adjusted(-1, 0.5, 1, -0.5), 3, 3)

    def _boxes(self, line: Line, start: int, end: int) -> Iterator[QRectF]:
        if start >= end:
            return
        layout, base = line.block.layout(), line.block.position()
        low, high = self._view.position_of(start) - base, self._view.position_of(end) - base
        first, last = (layout.lineForTextPosition(position) for position in (low, high - 1))
        for number in range(first.lineNumber(), last.lineNumber() + 1) if first.isValid() and last.isValid() else ():
            row = layout.lineAt(number)
            ends = max(low, row.textStart()), min(high, row.textStart() + row.textLength())
            left, right = sorted(row.cursorToX(position)[0] for position in ends)  # type: ignore[index]
            yield QRectF(left, line.box.top() + row.y(), right - left, row.height())

    def _boundary(self, lines: list[Line], offset: int, caption: str) -> None:
        """The caption goes on a blank line beside the boundary, or else on the rule's right end."""
        below = next((line for line in lines if line.start >= offset), None)
        if not lines or offset < lines[0].start or (below is None and lines[-1].block.next().isValid()):
            return
        above = lines[lines.index(below) - 1] if below and below is not lines[0] else None
        free = next((line.box for line in (below, above) if line and line.blank), None)
        painter = self._painter
        painter.setFont(theme.small_font())
        height = painter.fontMetrics().height()
        if below is None:
            free = lines[-1].box.translated(0, lines[-1].box.height())
            free.setHeight(height + 2)
        y = round(free.center().y() if free else below.box.top() if below else 0) + 0.5
        width = lines[0].box.width()
        painter.setPen(QPen(theme.colour("muted"), 1, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(0, y), QPointF(width, y))
        text = caption if free else tr("Cache boundary")
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(width) - 24)
        size = painter.fontMetrics().horizontalAdvance(text) + 10
        box = QRectF(6 if free else width - size - 2, y - height / 2, size, height)
        painter.fillRect(box, theme.colour("base"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def paint_gutter(
    painter: QPainter, width: int, lines: list[Line], colour_of: Callable[[str], QColor], row: int
) -> None:
    """A bar in each source's colour, and its name where it begins or where the view does."""
    painter.setFont(theme.small_font())
    painter.setPen(theme.colour("muted"))
    labelled = None
    for line in lines:
        if line.owner:
            painter.fillRect(QRectF(width - 3, line.box.top(), 3, line.box.height()), colour_of(line.owner.key))
            if line.owner != labelled and not line.blank and line.box.bottom() >= row:
                labelled = line.owner
                text = painter.fontMetrics().elidedText(labelled.label, Qt.TextElideMode.ElideMiddle, width - 14)
                box = QRectF(0, max(0, line.box.top()), width - 10, row)
                painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)


def _overlapping(ranges: Sequence[tuple[int, int]], start: int, end: int) -> Sequence[tuple[int, int]]:
    return ranges[bisect_right(ranges, start, key=lambda r: r[1]) : bisect_left(ranges, end, key=lambda r: r[0])]
