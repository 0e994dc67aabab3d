"""The colours behind the preview's text and the labels beside it, worked out for the visible lines only."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTextBlock

from workbench.gui import theme
from workbench.gui.panes.preview.patched_text import PatchedText
from workbench.i18n import tr
from workbench.model.assembly import Layer
from workbench.model.span_owners import Lit, Owner, is_sample, is_value, owner_of
from workbench.templating.spans import Span, span_at

_INK = re.compile(r"\S")
_BAND, _LIT = 0.08, 0.2
_LONG_LINE = 2000
_START, _END = itemgetter(0), itemgetter(1)
_Guests = tuple[tuple[int, int, Owner | str], ...]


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


class Look(NamedTuple):
    """What is painted behind a paragraph, in offsets from its start: while this is equal, it needs no repainting.

    A blank paragraph has an owner only between two of the same owner. `guests` are the stretches that aren't
    the owner's, each with "sample", "value" or the Owner that it belongs to.
    """

    top: float
    height: float
    owner: Owner | None
    blank: bool
    all_lit: bool
    lit: Sequence[tuple[int, int]]
    guests: _Guests
    caret: int | None


class Line(NamedTuple):
    """A paragraph on screen. `seen` leaves out what a very long one has above or below the view."""

    block: QTextBlock
    box: QRectF
    start: int
    end: int
    seen: tuple[int, int]
    look: Look


def visible_lines(view: PatchedText, marks: Marks) -> list[Line]:
    text, lines, caret = view.shown.exact, list[Line](), marks.lit.caret
    block, width, bottom = view.firstVisibleBlock(), view.viewport().width(), view.viewport().height()
    top, position = view.blockBoundingGeometry(block).translated(view.contentOffset()).top(), block.position()
    start, previous, span, source = view.offset_of(position), None, None, None
    while top <= bottom and block.isValid():
        height, position = view.blockBoundingRect(block).height(), position + block.length()
        end = view.offset_of(position - 1)
        seen = start, end
        if end - start > _LONG_LINE:
            first, last = view.visible_range()
            seen = max(start, first), min(end, last + 1)
        ink = _INK.search(text, start, end + 200)
        if ink and not (span and ink.start() < span.end):
            span = span_at(marks.spans, ink.start())
            source = owner_of(span, marks.layers) if span else None
        owner = source if ink else None
        blank = ink is None or ink.start() >= end
        if blank and lines and owner != previous:
            owner = None
        lit = [
            (low - start, min(high, end) - start) for low, high in _overlapping(marks.lit.ranges, start, end + blank)
        ]
        all_lit = bool(lit) and lit[0][0] <= 0 and lit[0][1] == end - start
        prose = span and span.kind == "text" and not span.slot and span.start <= start and end <= span.end
        guests = () if blank or prose else _guests(marks, owner, start, *seen)
        column = caret - start if caret is not None and start <= caret <= end else None
        look = Look(top, height, owner, blank, all_lit, () if all_lit else lit, guests, column)
        lines.append(Line(block, QRectF(0, top, width, height), start, end, seen, look))
        top, block, previous = top + height, block.next(), owner
        start = end + 1 + text.startswith("\r\n", end)
    return lines


def _guests(marks: Marks, host: Owner | None, start: int, low: int, high: int) -> _Guests:
    spans, layers, guests = marks.spans, marks.layers, []
    for span in spans[max(0, bisect_right(spans, low, key=_START) - 1) : bisect_left(spans, high, key=_START)]:
        value_owner: Owner | str
        if is_sample(span, marks.samples):
            value_owner = "sample"
        elif is_value(span, layers):
            value_owner = "value"
        elif span.kind == "join" or (value_owner := owner_of(span, layers)) == host:
            continue
        guests.append((max(span.start, low) - start, min(span.end, high) - start, value_owner))
    return tuple(guests)


class TextPainter:
    """Paints one frame under the text."""

    def __init__(self, view: PatchedText, marks: Marks, colour_of: Callable[[str], QColor], painter: QPainter) -> None:
        self._view, self._marks, self._colour_of, self._painter = view, marks, colour_of, painter

    def paint(self, lines: list[Line], area: QRectF) -> None:
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for line in lines:
            if area.intersects(line.box):
                self._band(line)
                self._guests(line)
                self._matches(line)
                self._caret(line)
        for offset, caption in self._marks.boundaries.items():
            self._boundary(lines, offset, caption)

    def _band(self, line: Line) -> None:
        if owner := line.look.owner:
            hue = self._colour_of(owner.key)
            self._painter.fillRect(line.box.toRect(), theme.tint(hue, _LIT if line.look.all_lit else _BAND))
            for start, end in line.look.lit:
                self._fill(line, line.start + start, line.start + end, theme.tint(hue, _LIT))

    def _guests(self, line: Line) -> None:
        for start, end, value_owner in line.look.guests:
            if isinstance(value_owner, Owner):
                colour = theme.tint(self._colour_of(value_owner.key), 2 * _BAND)
            else:
                colour = theme.colour("sample_bg" if value_owner == "sample" else "slot_bg")
            self._fill(line, line.start + start, line.start + end, colour, dashed=value_owner == "sample")

    def _matches(self, line: Line) -> None:
        for match in () if line.look.blank else _overlapping(self._marks.matches, *line.seen):
            self._fill(
                line, *match, theme.colour("match_current" if match == self._marks.current_match else "match_bg")
            )

    def _caret(self, line: Line) -> None:
        if line.look.caret is not None:
            place = self._view.cursorRect(self._view.cursor_for(line.start + line.look.caret))
            self._painter.fillRect(place.left() - 1, place.top(), 2, place.height(), theme.colour("accent"))

    def _fill(self, line: Line, start: int, end: int, colour: QColor, *, dashed: bool = False) -> None:
        self._painter.setBrush(colour)
        self._painter.setPen(QPen(theme.colour("muted"), 1, Qt.PenStyle.DotLine) if dashed else Qt.PenStyle.NoPen)
        for box in self._boxes(line, max(start, line.seen[0]), min(end, line.seen[1])):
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
        free = next((line.box for line in (below, above) if line and line.look.blank), None)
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
        if owner := line.look.owner:
            painter.fillRect(QRectF(width - 3, line.look.top, 3, line.look.height), colour_of(owner.key))
            if owner != labelled and not line.look.blank and line.box.bottom() >= row:
                labelled = owner
                text = painter.fontMetrics().elidedText(labelled.label, Qt.TextElideMode.ElideMiddle, width - 14)
                box = QRectF(0, max(0, line.box.top()), width - 10, row)
                painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)


def _overlapping(ranges: Sequence[tuple[int, int]], start: int, end: int) -> Sequence[tuple[int, int]]:
    return ranges[bisect_right(ranges, start, key=_END) : bisect_left(ranges, end, key=_START)]
