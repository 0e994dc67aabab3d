"""Where an edit of the rendered text has to be made: in a file, in a value, or nowhere."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from workbench.i18n import tr
from workbench.model.assembly import Assembly, Message
from workbench.model.project import Project
from workbench.model.span_owners import is_sample
from workbench.model.values import lookup
from workbench.templating.spans import Span, slice_spans, span_at

LITERAL = ("text", "escape")
_COMPARED = 200  # characters on either side of a place


class InFile(NamedTuple):
    """`ranges` of `file` make `start:end` of the message. What lies between them, such as a tag, has to stay."""

    file: str
    ranges: tuple[tuple[int, int], ...]
    start: int
    end: int
    layer: int


class InValue(NamedTuple):
    """`start:end` of a slot's value."""

    name: str
    value: str
    start: int
    end: int


class Refusal(NamedTuple):
    """Why some text can't be edited, and where it comes from."""

    reason: str
    file: str = ""
    offset: int = 0
    slot: str = ""  # to fill this slot would change the text


Place = InFile | InValue | Refusal
_BEST_FIRST = (InFile, InValue, Refusal)


class Places:
    """The places of one message's text."""

    def __init__(self, assembly: Assembly, message: int, project: Project, is_locked: Callable[[str], bool]) -> None:
        self._assembly, self._project, self._is_locked = assembly, project, is_locked
        self.message: Message = assembly.messages[message]

    def of(self, start: int, end: int) -> Place:
        """An empty range is a caret. Between two sources, it belongs to one that can be typed into."""
        spans = self.message.spans
        if not spans:
            return Refusal(tr("There is no text here to type into."))
        if start < end:
            return self._place(self._spans_in(start, end), start, end)
        before, after = span_at(spans, max(0, start - 1)), span_at(spans, start)
        starts_line = self.message.text[start - 1 : start] in ("", "\n")
        sides = [span for span in ((after, before) if starts_line else (before, after)) if span]
        places = [self._place([span], start, end) for span in sides]
        return min(places, key=lambda place: _BEST_FIRST.index(type(place)))

    def widened(self, place: InFile) -> InFile:
        """With the spaces and the mark on either side, whose meaning an edit beside them may change."""
        text, start, end = self.message.text, place.start, place.end
        for step in (-1, 1):
            while 0 <= (index := start - 1 if step < 0 else end) < len(text) and not text[index].isalnum():
                wider = self._place(self._spans_in(index, index + 1), index, index + 1)
                if not isinstance(wider, InFile) or wider.file != place.file or not _touch(place, wider):
                    break
                start, end = min(start, wider.start), max(end, wider.end)
                place = place._replace(ranges=_joined(sorted([*place.ranges, *wider.ranges])), start=start, end=end)
                if not text[index].isspace():
                    break
        return place

    def agrees_with(self, place: InFile, source: str) -> bool:
        """Whether a text of the place's file holds, round the place, what the message took from there."""
        start, end = max(0, place.start - _COMPARED), place.end + _COMPARED
        for span in slice_spans(self.message.spans, start, end):
            if span.kind == "text" and span.file == place.file:
                printed = self.message.text[start + span.start : start + span.end].rstrip("\r\n")
                if not source.startswith(printed, span.offset):
                    return False
        return True

    def _spans_in(self, start: int, end: int) -> list[Span]:
        spans = self.message.spans
        whole = (span_at(spans, start + part.start) for part in slice_spans(spans, start, end))
        return [span for span in whole if span]

    def _place(self, spans: Sequence[Span], start: int, end: int) -> Place:
        first = spans[0]
        offset = first.source_offset(max(start, first.start))
        if len(spans) == 1 and first.kind not in LITERAL:
            return self._in_value(first, start, end) or self._refusal(first)
        if any(span.kind not in LITERAL or span.file != first.file for span in spans):
            return Refusal(tr("The selection comes from more than one source."), first.file, offset)
        if self._is_locked(first.file):
            return Refusal(tr("{file} is locked.", file=self._project.label(first.file)), first.file, offset)
        ranges = [source_range(self.message.text, span, start, end) for span in spans]
        if any(later[0] < earlier[1] for earlier, later in pairwise(ranges)):
            return Refusal(tr("The selection holds text that a loop or a macro repeats."), first.file, offset)
        if start < end or first.start < start < first.end:
            # An escape is replaced whole.
            start = first.start if first.kind == "escape" else start
            end = spans[-1].end if spans[-1].kind == "escape" else end
        return InFile(first.file, _joined(ranges), start, end, first.layer)

    def _in_value(self, span: Span, start: int, end: int) -> InValue | None:
        slot = self._project.slot(span.slot)
        if span.kind == "message" and self.message.place == "turn":
            name = "message"
        elif span.kind == "slot" and slot and slot.type in ("text", "multiline"):
            name = slot.name
        else:
            return None
        value, printed = lookup(self._assembly.values, name), self.message.text[span.start : span.end]
        if (
            not isinstance(value, str)
            or printed not in (value, value.strip())
            or is_sample(span, self._assembly.samples)
        ):
            return None
        shift = value.index(printed) - span.start
        return InValue(name, value, start + shift, end + shift)

    def _refusal(self, span: Span) -> Refusal:
        slot = span.slot if self._project.slot(span.slot) else ""
        if is_sample(span, self._assembly.samples):
            reason = tr("This is a sample, which stands in for a value.")
        elif span.kind == "host":
            reason = tr("The host adds this text.")
        elif span.kind == "snapshot":
            reason = tr("This text is frozen in a snapshot.")
        elif span.kind == "message":
            reason = tr("This message belongs to the conversation's history.")
        elif span.kind in ("join", "marker"):
            reason = tr("The stack adds this text between its layers.")
        else:
            reason = tr("This text is computed.")
        return Refusal(reason, span.file, span.offset, slot)


def same_source(one: InFile | InValue, other: InFile | InValue) -> bool:
    if isinstance(one, InFile):
        return isinstance(other, InFile) and one.file == other.file
    return isinstance(other, InValue) and one.name == other.name


def source_range(text: str, span: Span, start: int, end: int) -> tuple[int, int]:
    """The part of a literal span's file that prints `start:end` of the text."""
    if span.kind == "escape":
        past = span.offset + span.width
        return past if start >= span.end else span.offset, span.offset if end <= span.start else past
    # A CRLF that was kept is one character of the source.
    last = span.offset + span.end - span.start
    if text.endswith("\r\n", span.start, span.end):
        last -= 1
    return min(span.source_offset(max(start, span.start)), last), min(span.source_offset(min(end, span.end)), last)


def _touch(one: InFile, other: InFile) -> bool:
    return one.ranges[-1][1] == other.ranges[0][0] or other.ranges[-1][1] == one.ranges[0][0]


def _joined(ranges: Sequence[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    joined = [ranges[0]]
    for start, end in ranges[1:]:
        if start == joined[-1][1]:
            joined[-1] = joined[-1][0], end
        else:
            joined.append((start, end))
    return tuple(joined)
