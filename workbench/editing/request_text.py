"""A request's messages as one text, with the marks that are shown between and within them."""

from bisect import bisect_right
from collections.abc import Container, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from workbench.editing.preview_patches import Mark, long_line_breaks, reach, showable
from workbench.i18n import tr, trn
from workbench.model.assembly import Assembly, Message, Omission
from workbench.templating.spans import Span, span_at

MOST_OMISSIONS = 500  # a loop can print an empty slot without end
_CUT_CHARS, _CUT_LINES = 100_000, 3000  # of one cut text on screen
_NO_BREAK = "\u00a0"

CutKey = tuple[str, int]


class Spot(NamedTuple):
    """A place in a request."""

    message: int  # an index into `Assembly.messages`
    position: int  # in code points of that message's text


class RequestText:
    """`text` holds the messages that are shown, with one line break between them. Offsets count in it."""

    def __init__(self, assembly: Assembly) -> None:
        self.assembly = assembly
        self.messages = assembly.messages or (Message("system", ""),)
        marked = {omission.message for omission in assembly.omissions}
        self.indexes = [n for n, message in enumerate(self.messages) if message.text or n in marked] or [0]
        texts = [self.messages[index].text for index in self.indexes]
        self.text = "\n".join(texts)
        self.starts = list(accumulate((len(text) + 1 for text in texts[:-1]), initial=0))

    def spot(self, offset: int) -> Spot:
        number = max(0, bisect_right(self.starts, offset) - 1)
        return Spot(self.indexes[number], offset - self.starts[number])

    def offset(self, spot: tuple[int, int]) -> int:
        """Of the nearest place that is shown."""
        message, position = spot
        number = max(0, bisect_right(self.indexes, message) - 1)
        return self.starts[number] + max(0, min(position, len(self.messages[self.indexes[number]].text)))

    def span_at(self, offset: int) -> Span | None:
        message, position = self.spot(offset)
        return span_at(self.messages[message].spans, position)

    def source_at(self, offset: int) -> tuple[str, int] | None:
        """The file and offset that made the character at an offset."""
        span = self.span_at(offset)
        if span is None or not span.file:
            return None
        # The second half of a kept CRLF has no character of its own in the source.
        position = self.spot(offset).position - (self.text[offset - 1 : offset + 1] == "\r\n")
        return span.file, span.source_offset(position)

    def between(self, start: int, end: int) -> str:
        """The exact text, with a blank line between messages."""
        edges = [start, *(edge for edge in self.starts if start < edge <= end), end]
        return "\n".join(self.text[low:high] for low, high in pairwise(edges))

    def marks(self, opened: Container[CutKey] = ()) -> list[Mark]:
        """`opened` holds the `cut_key` of each cut whose text is wanted."""
        if not self.assembly.messages:
            return []
        marks = [
            Mark(start, "divider", message_title(self.messages[index]) + _NO_BREAK, after="\n", message=index)
            for start, index in zip(self.starts, self.indexes, strict=True)
        ]
        for offset in self.assembly.boundaries if self.indexes[0] == 0 else ():
            marks += self._on_own_lines(Mark(offset, "boundary", _NO_BREAK))
        for omission in self.assembly.omissions[:MOST_OMISSIONS]:
            marks += self._omitted(omission, cut_key(omission) in opened)
        return marks

    def _omitted(self, omission: Omission, opened: bool) -> Iterator[Mark]:
        offset, label = self.offset((omission.message, omission.position)), " ".join(showable(omission.label).split())
        mark = Mark(offset, omission.kind, label, message=omission.message, omission=omission)
        if omission.kind == "empty_slot":
            yield mark._replace(text=chip_text(tr("{name} · empty", name=label)))
        elif omission.text:
            link = tr("Hide it") if opened else tr("Show it")
            note = mark._replace(text=f"{label}  {link.replace(' ', _NO_BREAK)}{_NO_BREAK}", link=len(link))
            lost = [mark._replace(kind="cut_text", text=_cut_text(omission.text))] if opened else []
            yield from self._on_own_lines(note, *lost)
        else:
            yield from self._on_own_lines(mark._replace(text=label + _NO_BREAK))

    def _on_own_lines(self, *marks: Mark) -> Iterator[Mark]:
        offset = marks[0].offset
        if offset == 0 or self.text[offset - 1] == "\n":
            yield from (mark._replace(after="\n") for mark in marks)
            return
        yield from (mark._replace(before="\n") for mark in marks[:-1])
        ends_line = self.text[offset : offset + 1] in ("", "\r", "\n")
        yield marks[-1]._replace(before="\n", after="" if ends_line else "\n")


def chip_text(words: str) -> str:
    """On one row, with room for a frame."""
    return f"  {words}  ".replace(" ", _NO_BREAK)


def cut_key(omission: Omission) -> CutKey:
    """Names the cuts of a file from one render to the next, while typing moves their offsets."""
    return omission.file, omission.message


def message_title(message: Message) -> str:
    if message.role == "user" and message.place in ("first_message", "turn"):
        return tr("First user message") if message.place == "first_message" else tr("This turn")
    names = {"system": tr("System"), "developer": tr("Developer"), "user": tr("User"), "assistant": tr("Assistant")}
    return names.get(message.role) or " ".join(showable(message.role).split()) or tr("Message")


def _cut_text(text: str) -> str:
    size = reach(text, 0, _CUT_CHARS, _CUT_LINES)
    shown = showable(text[:size]).strip("\n") or _NO_BREAK
    shown = "\n".join(shown[low:high] for low, high in pairwise([0, *long_line_breaks(shown), len(shown)]))
    if size < len(text):
        shown += "\n" + trn("… and {n} more character", "… and {n} more characters", len(text) - size)
    return shown
