"""The lines in view, and what is to be painted behind each."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QTextBlock

from workbench.editing.preview_patches import Mark, Placed
from workbench.editing.request_text import RequestText
from workbench.gui.panes.preview.hanging_indent import hang
from workbench.gui.panes.preview.patched_text import PatchedText
from workbench.model.assembly import Assembly
from workbench.model.span_owners import Lit, Owner, is_approximate, is_sample, is_value, owner_of
from workbench.templating.spans import Span, span_at, spans_between

_INK = re.compile(r"\S")
_PADDING = 4
_AHEAD = 1500  # characters
_START, _END = itemgetter(0), itemgetter(1)
_Guests = tuple[tuple[int, int, Owner | str], ...]


@dataclass
class Marks:
    """All that is painted besides the text, in offsets of the request's text."""

    request: RequestText = field(default_factory=lambda: RequestText(Assembly()))
    boundaries: dict[int, str] = field(default_factory=dict)  # their captions
    tokens: Sequence[int] = ()  # of each message
    lit: Lit = field(default_factory=Lit)
    matches: Sequence[tuple[int, int]] = ()
    current_match: tuple[int, int] | None = None
    stale: bool = False


class Look(NamedTuple):
    """What is painted behind a paragraph, in offsets from its start: while this is equal, it needs no repainting.

    A blank paragraph has an owner only between two of the same owner. `guests` are the stretches that aren't
    the owner's own words, each with "sample", "value", "approximate" or the Owner that it belongs to.
    """

    top: float
    height: float
    owner: Owner | None
    blank: bool
    all_lit: bool = False
    lit: Sequence[tuple[int, int]] = ()
    guests: _Guests = ()
    caret: int | None = None


class Line(NamedTuple):
    """A paragraph on screen. It is a `mark`, or else holds `start:end` of the request's text."""

    block: QTextBlock
    box: QRectF
    start: int
    end: int
    look: Look
    mark: Mark | None = None
    chips: Sequence[Placed] = ()


class _NearSpans:
    """The lines in view ask for spans from the top down, so a few are fetched at a time and searched for many."""

    def __init__(self, request: RequestText) -> None:
        self._request = request
        self._held = -1, 0  # the message and the position up to which `_spans` reach
        self._spans: Sequence[Span] = ()

    def covering(self, message: int, start: int, end: int) -> Sequence[Span]:
        if (message, end) > self._held:
            self._held = message, end + _AHEAD
            self._spans = spans_between(self._request.messages[message].spans, start, end + _AHEAD)
        return self._spans


def blocks_from_top(view: PatchedText) -> Iterator[tuple[QTextBlock, int, int]]:
    """Each paragraph with its range of the shown text."""
    text, block = view.shown.text, view.firstVisibleBlock()
    start = view.positions.from_qt(block.position())
    while block.isValid():
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        yield block, start, end
        block, start = block.next(), end + 1


def blocks_in_reach(view: PatchedText) -> Iterator[tuple[QTextBlock, int, int]]:
    """At least those that are in view, without laying any out."""
    metrics = view.fontMetrics()
    rows = view.viewport().height() * 1.2 / metrics.height() + 2
    columns = max(1, view.viewport().width() // max(1, metrics.horizontalAdvance("t")))
    for number, (block, start, end) in enumerate(blocks_from_top(view)):
        yield block, start, end
        # Most of the first may be above the view.
        rows -= 1 + (end - start) // columns if number else 0
        if rows < 0:
            return


def visible_lines(view: PatchedText, marks: Marks, kept: Mapping[int, Line]) -> list[Line]:
    """`kept` holds lines whose text, style and look are known not to have changed, by their start."""
    shown, lines, near = view.shown, list[Line](), _NearSpans(marks.request)
    width, bottom = view.viewport().width(), view.viewport().height()
    top = view.blockBoundingGeometry(view.firstVisibleBlock()).translated(view.contentOffset()).top()
    for block, low, high in blocks_from_top(view):
        if top > bottom:
            break
        start, end, placed = shown.to_exact(low), shown.to_exact(high), shown.marks_in(low, high)
        if (line := kept.get(start)) and (line.end, line.look.top, line.block) == (end, top, block) and not placed:
            lines.append(line)
            top += line.look.height
            continue
        view.blockBoundingRect(block)  # lays it out
        hang(block)
        box = QRectF(0, top, width, view.blockBoundingRect(block).height())
        above = lines[-1] if lines else None
        if placed and (mark := placed[0].mark).whole_line:
            span = marks.request.span_at(start - 1) if mark.kind in ("cut", "cut_text") else None
            owner = owner_of(span, marks.request.assembly.layers) if span else None
            lines.append(Line(block, box, start, start, Look(top, box.height(), owner, True), mark))
        else:
            end = min([end, *(each.mark.offset for each in placed if each.mark.hides)])
            look = _look(marks, near, box, start, end, above, bool(placed))
            lines.append(Line(block, box, start, end, look, None, placed))
        top += box.height()
    return lines


def _look(
    marks: Marks, near: _NearSpans, box: QRectF, start: int, end: int, above: Line | None, has_chips: bool
) -> Look:
    request, caret = marks.request, marks.lit.caret
    message, position = request.spot(start)
    reach = position + end - start + 200
    ink, spans = _INK.search(request.messages[message].text, position, reach), near.covering(message, position, reach)
    blank = ink is None or ink.start() - position >= end - start
    span = span_at(spans, ink.start()) if ink else None
    if blank and has_chips:
        span = request.span_at(start)
    owner = owner_of(span, request.assembly.layers) if span else None
    if blank and not has_chips and above and owner != above.look.owner:
        owner = None
    lit = [(low - start, min(high, end) - start) for low, high in overlapping(marks.lit.ranges, start, end + blank)]
    all_lit = bool(lit) and lit[0][0] <= 0 and lit[0][1] == end - start
    guests = () if blank else _guests(request, owner, spans, position, position + end - start)
    column = caret - start if caret is not None and start <= caret <= end else None
    return Look(
        box.top(), box.height(), owner, blank and not has_chips, all_lit, () if all_lit else lit, guests, column
    )


def _guests(request: RequestText, host: Owner | None, spans: Sequence[Span], low: int, high: int) -> _Guests:
    layers = request.assembly.layers
    guests: list[tuple[int, int, Owner | str]] = []
    for span in spans[max(0, bisect_right(spans, low, key=_START) - 1) : bisect_left(spans, high, key=_START)]:
        start, end = max(span.start, low) - low, min(span.end, high) - low
        if is_approximate(span, layers):
            guests.append((start, end, "approximate"))
        if is_sample(span, request.assembly.samples):
            guests.append((start, end, "sample"))
        elif is_value(span, layers):
            guests.append((start, end, "value"))
        elif span.kind != "join" and (owner := owner_of(span, layers)) != host:
            guests.append((start, end, owner))
    return tuple(guests)


def bands(lines: list[Line]) -> Iterator[tuple[Owner, float, float]]:
    """Each source's top and bottom. It reaches a little way into a line beside it that has no source."""
    done = 0
    for owner, group in groupby(lines, key=lambda line: line.look.owner):
        own = list(group)
        above, below = lines[done - 1 : done], lines[done + len(own) : done + len(own) + 1]
        done += len(own)
        up, down = (_PADDING if beside and not beside[0].look.owner else 0 for beside in (above, below))
        if owner:
            yield owner, round(own[0].box.top()) - up, round(own[-1].box.bottom()) + down


def overlapping(ranges: Sequence[tuple[int, int]], start: int, end: int) -> Sequence[tuple[int, int]]:
    return ranges[bisect_right(ranges, start, key=_END) : bisect_left(ranges, end, key=_START)]
