"""A decoded string as stretches that each know their place in a file."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

HOLE = "\ufffc"
"""Stands in a string's text for a hole, and for the start, middle and end of a conditional."""


class Embedding(NamedTuple):
    """A constant inside another string. `origin` and `start:end` place its name there."""

    file: str
    key: str
    origin: str
    start: int
    end: int


class Segment(NamedTuple):
    """`start:end` of `file` spells `text`: verbatim for the kind `text`, and in another way for an `escape`."""

    kind: Literal["text", "escape", "hole", "if", "else", "endif"]
    text: str
    file: str
    start: int
    end: int
    via: tuple[Embedding, ...] = ()  # the constants that it came through, outermost first
    expression: str = ""  # of a hole or a condition, as it is written
    conversion: str = ""  # what follows a hole's expression in an f-string, such as `!r` or `:.2f`

    @property
    def is_literal(self) -> bool:
        return self.kind in ("text", "escape")

    def part(self, low: int, high: int) -> "Segment":
        """The segment of `text[low:high]`."""
        if self.kind != "text":
            return self._replace(text=self.text[low:high])
        return self._replace(text=self.text[low:high], start=self.start + low, end=self.start + high)


def text_of(segments: Iterable[Segment]) -> str:
    return "".join([segment.text for segment in segments])


def verbatim(path: str, text: str, start: int, end: int) -> list[Segment]:
    return [Segment("text", text[start:end], path, start, end)] if start < end else []


def unescape(
    path: str, text: str, start: int, end: int, escapes: re.Pattern[str], meaning: Callable[[str], str]
) -> list[Segment]:
    """Decode `text[start:end]`, where each match of `escapes` stands for its `meaning`."""
    segments, position = [], start
    for match in escapes.finditer(text, start, end):
        meant = meaning(match[0])
        if meant != match[0]:
            segments += verbatim(path, text, position, match.start())
            segments += [Segment("escape", meant, path, *match.span())] if meant else []
            position = match.end()
    return segments + verbatim(path, text, position, end)


def keep(segments: Sequence[Segment], ranges: Iterable[tuple[int, int]]) -> list[Segment]:
    """The segments of these ascending ranges of the text."""
    kept: list[Segment] = []
    index = position = 0
    for low, high in ranges:
        while low < high:
            segment = segments[index]
            stop = position + len(segment.text)
            if low < stop:
                kept.append(segment.part(low - position, min(high, stop) - position))
                low = min(high, stop)
            if low >= stop:
                index, position = index + 1, stop
    return kept


def position_of(segments: Iterable[Segment], offset: int) -> int:
    """How many characters of a literal's text are spelled before `offset` of its file."""
    position = 0
    for segment in segments:
        if offset < segment.end:
            return position + (max(0, offset - segment.start) if segment.kind == "text" else 0)
        position += len(segment.text)
    return position


def offset_of(segments: Iterable[Segment], position: int, start: int, past: bool = False) -> int:
    """Where a literal that begins at `start` spells a position of its text. Within an escape: before it, or `past`."""
    for segment in segments:
        if position < len(segment.text):
            if segment.kind == "text":
                return segment.start + position
            return segment.end if past and position else segment.start
        position, start = position - len(segment.text), segment.end
    return start
