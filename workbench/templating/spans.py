"""A stretch of output and its source."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

_START, _END = attrgetter("start"), attrgetter("end")


class Span(NamedTuple):
    """A `text` span is a verbatim stretch of `file`. A CRLF that was kept ends it, and stands for one line end.

    An `escape` is literal text that `file` spells another way, such as `\\n` or `{{`. `host` is a host's own text.
    """

    start: int  # in code points of the output
    end: int
    kind: str  # text; slot, sample, expression, inline, marker, join (made by a tag or layer); message, snapshot
    file: str
    offset: int  # in code points of `file` as the editor shows it
    slot: str = ""  # the slot that the text came through, if any
    layer: int = 0  # an index into `Assembly.layers`
    width: int = 0  # how many characters of `file` spell an escape

    def source_offset(self, position: int) -> int:
        """Where the output character at `position` comes from."""
        return self.offset + position - self.start if self.kind == "text" else self.offset


def span_at(spans: Sequence[Span], position: int) -> Span | None:
    """The span that holds `position`; the last one for the end of the text."""
    return spans[max(0, bisect_right(spans, position, key=_START) - 1)] if spans else None


def spans_between(spans: Sequence[Span], start: int, end: int) -> Sequence[Span]:
    """Those that print some of `text[start:end]`."""
    first = bisect_right(spans, start, key=_END)
    return spans[first : bisect_left(spans, end, first, key=_START)]


def slice_spans(spans: Sequence[Span], start: int, end: int) -> list[Span]:
    """The spans of `text[start:end]`, counted from its own beginning."""
    result = []
    for index in range(max(0, bisect_right(spans, start, key=_START) - 1), len(spans)):
        span = spans[index]
        low, high = max(span.start, start), min(span.end, end)
        if span.start >= end:
            break
        if low < high:
            result.append(Span(low - start, high - start, span.kind, span.file, span.source_offset(low), *span[5:]))
    return result
