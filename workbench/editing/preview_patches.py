"""The text that a preview widget holds, and the few changes that turn one such text into the next."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from workbench.files.text_changes import change_between, differences
from workbench.model.assembly import Omission

SHOWN_CHARS = 2_000_000
SHOWN_LINES = 100_000
LINE_CHARS = 4000  # a text widget lays a line out as a whole, so a longer one is shown in pieces

# A text widget breaks the line at the first four, and drops the others.
_STAND_INS = dict.fromkeys("\r\u2029\ufdd0\ufdd1", "\n") | {"\ufeff": "\u200b", "\ufffe": "\ufffd", "\0": "␀"}
_SMALL = 2000
_COMPARED = 300_000  # a longer stretch is halved before its lines are compared
_CLOSE = 200  # two patches with less between them are quicker as one

Patch = tuple[int, int, str]
MarkKind = Literal["divider", "boundary", "built_in", "cut", "cut_text", "empty_slot", "fold", "break"]


class Mark(NamedTuple):
    """Text that is shown at an offset of the exact text, and is no part of it."""

    offset: int
    kind: MarkKind
    text: str = ""
    before: str = ""  # this and `after` are the line breaks that give it a line of its own
    after: str = ""
    link: int = 0  # the length of the link before its closing space
    message: int = 0
    omission: Omission | None = None
    hides: int = 0  # how many characters a fold stands for
    key: str = ""  # of the section that it folds

    @property
    def leads(self) -> bool:
        """Whether it stands above the line of its offset, so that a caret there comes after it."""
        return bool(self.after and not self.before)

    @property
    def whole_line(self) -> bool:
        return self.kind not in ("empty_slot", "fold", "break")


class Placed(NamedTuple):
    """`start:end` is a mark's text in `Shown.text`, without its line breaks."""

    start: int
    end: int
    mark: Mark


class Shown:
    """`text` is the first `size` characters of `exact`, with its marks and with one character for each CRLF.

    Long lines break where they did in `previous`, so that a key moves no break but the nearest.
    """

    def __init__(
        self, exact: str = "", marks: Sequence[Mark] = (), size: int = SHOWN_CHARS, previous: "Shown | None" = None
    ) -> None:
        self.exact, self.marks = exact, marks
        text = exact[:size]
        self.size = len(text)
        self._pairs = [match.start() for match in re.finditer("\r\n", text)] if "\r" in text else []
        self._joined = [offset - count for count, offset in enumerate(self._pairs)]
        self._breaks: list[int] = list(long_line_breaks(text, previous._breaks_in(exact) if previous else ()))
        inside = [mark for mark in marks if mark.offset <= self.size]
        inside += [Mark(offset, "break", after="\n") for offset in self._breaks]
        inside.sort(key=lambda mark: (mark.offset, not mark.leads, mark.kind != "empty_slot", not mark.hides))
        inside = list(_unfolded(inside))
        # Looking through all of a long text for what a widget can't hold takes longer than a key may.
        start, _, end = change_between(previous.exact, exact) if previous and previous._is_plain else (0, 0, len(exact))
        unseen = text[start:end]
        self._is_plain: bool = not self.cut and showable(unseen) == unseen
        text = text if self._is_plain else showable(text)
        self._length = len(text)
        self._at = [self._without_pairs(mark.offset) for mark in inside]
        self._past = [min(self._without_pairs(mark.offset + mark.hides), len(text)) for mark in inside]
        self._added = [0]  # by the marks before each, less what they hide
        self.placed: list[Placed] = []
        pieces, done = [], 0
        for mark, at, past in zip(inside, self._at, self._past, strict=True):
            start = at + self._added[-1] + len(mark.before)
            pieces += [text[done:at], mark.before, mark.text, mark.after]
            self.placed.append(Placed(start, start + len(mark.text), mark))
            self._added.append(start + len(mark.text) + len(mark.after) - past)
            done = past
        self._starts = [placed.start - len(placed.mark.before) for placed in self.placed]
        self.text = "".join([*pieces, text[done:]])

    @property
    def cut(self) -> bool:
        return self.size < len(self.exact)

    def from_exact(self, offset: int, *, past_marks: bool = False) -> int:
        """Where a caret at `offset` stands; with `past_marks`, where the character at `offset` does."""
        at = min(self._without_pairs(offset), self._length)
        count, last = bisect_left(self._at, at), bisect_right(self._at, at)
        while count < last and (past_marks or self.placed[count].mark.leads):
            count += 1
        if count and at < self._past[count - 1]:
            return self.placed[count - 1].end if past_marks else self.placed[count - 1].start
        return at + self._added[count]

    def to_exact(self, offset: int) -> int:
        count = bisect_right(self._starts, offset)
        at = offset - self._added[count]
        if count and at < self._past[count - 1]:
            at = self._at[count - 1]
        return at + bisect_left(self._joined, at)

    def marks_in(self, start: int, end: int) -> list[Placed]:
        """Those that touch `start:end` of `text`."""
        first = bisect_left(self.placed, start, key=lambda placed: placed.end)
        found = self.placed[first : bisect_right(self._starts, end)]
        return [placed for placed in found if placed.start <= end and placed.mark.kind != "break"]

    def outside_marks(self, offset: int, *, forwards: bool) -> int:
        """The nearest offset of `text` in one direction where a caret can stand, or else in the other."""
        for step in (1, -1) if forwards else (-1, 1):
            at = offset
            while 0 <= at <= len(self.text):
                around = [p for p in self.marks_in(at, at) if p.mark.whole_line or p.start < at < p.end]
                if not around:
                    return at
                start, end, mark = around[0]
                at = (end if step > 0 else start) + (step if mark.whole_line else 0)
        return offset

    def _without_pairs(self, offset: int) -> int:
        return offset - bisect_left(self._pairs, offset)

    def _breaks_in(self, exact: str) -> list[int]:
        return list(map(change_between(self.exact, exact).moved, self._breaks)) if self._breaks else []


def _unfolded(marks: Sequence[Mark]) -> Iterator[Mark]:
    """A fold hides what was cut from its end too, but not a cache boundary there."""
    end = -1
    for mark in marks:
        if mark.offset > end or (mark.offset == end and mark.kind in ("boundary", "built_in")):
            yield mark
            end = mark.offset + mark.hides if mark.hides else end


def showable(text: str) -> str:
    """The text with one character for each CRLF, and a stand-in for each that a text widget can't hold."""
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    for character, stand_in in _STAND_INS.items():
        if character in text:
            text = text.replace(character, stand_in)
    return text


def long_line_breaks(text: str, preferred: Sequence[int] = ()) -> Iterator[int]:
    """Offsets that leave no piece of a line longer than `LINE_CHARS`."""
    start = 0
    while (end := start + LINE_CHARS) < len(text):
        if (newline := text.rfind("\n", start, end + 1)) >= 0:
            start = newline + 1
            continue
        known = bisect_right(preferred, end)
        if known and preferred[known - 1] > start:
            start = preferred[known - 1]
        else:
            end -= LINE_CHARS // 4  # room to type
            start = text.rfind(" ", end - 80, end) + 1 or end
        yield start


def reach(text: str, start: int, characters: int, lines: int) -> int:
    """The offset that is so many characters past `start`, or about so many lines if that comes first."""
    end = min(len(text), start + characters)
    while text.count("\n", start, end) > lines:
        end = start + (end - start) * 3 // 4
    return end


def patches(old: str, new: str) -> list[Patch]:
    """`(start, end, text)` in offsets of `old`, in order. A value that is printed twice changes in two places only."""
    if old == new:
        return []
    start, old_end, new_end = change_between(old, new)
    if min(old_end, new_end) - start < _SMALL:
        return [(start, old_end, new[start:new_end])]
    if old_end - start > _COMPARED:
        middle = (start + old_end) // 2
        there = same_place(old, new, middle)
        later = patches(old[middle:], new[there:])
        return patches(old[:middle], new[:there]) + [(middle + low, middle + high, text) for low, high, text in later]
    runs: list[list[int]] = []  # start and end in `old`, then in `new`
    shift = 0
    for low, high, piece in differences(old, new):
        if not runs or low - runs[-1][1] >= _CLOSE:
            runs.append([low, high, low + shift, 0])
        shift += len(piece) - (high - low)
        runs[-1][1], runs[-1][3] = high, high + shift
    found = []
    for low, high, new_low, new_high in runs:
        inner = change_between(old[low:high], new[new_low:new_high])
        found.append((low + inner.start, low + inner.old_end, new[new_low + inner.start : new_low + inner.new_end]))
    return found


def same_place(old: str, new: str, offset: int) -> int:
    """Where the line at an offset of `old` is in `new`: the nearest copy of its text, or else the same line number."""
    change = change_between(old, new)
    if not change.start < offset < change.old_end:
        return change.moved(offset)
    for length in (200, 40):
        sought = old[offset : offset + length]
        hits = [at for at in (new.find(sought, offset), new.rfind(sought, 0, offset + length)) if at >= 0]
        if hits:
            return min(hits, key=lambda at: abs(at - offset))
    lines = new[change.start : change.new_end].split("\n")[: old.count("\n", change.start, offset)]
    return min(change.start + sum(len(line) + 1 for line in lines), change.new_end)
