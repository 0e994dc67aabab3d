"""The difference of two texts: changed lines, paired up and marked by word."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, zip_longest
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from workbench.diff.alignment import Gap, between, gaps
from workbench.diff.words import Marks, clip, mark_words, marked_length, marked_words

OLD, NEW = 0, 1

_ALIKE = 0.55
_MUCH_ALIKE = 0.8
_SAME_START = 12  # characters
_LONG_HUNK = 200  # lines
_PAIRING_LINES = 24
_PAIRING_CHARS = 600
_REFLOW_LINES = 40


class Row(NamedTuple):
    """Two lines that stand side by side, counted from 0. A side with no line has -1."""

    lines: tuple[int, int]
    marks: tuple[Marks, Marks]


@dataclass(frozen=True)
class Hunk:
    """One change: the lines that it replaces, and those that replace them."""

    old: range
    new: range
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class TextDiff:
    """`texts` and `lines` are indexed by OLD and NEW. A line has no `\\n`, but keeps a `\\r`."""

    texts: tuple[str, str]
    hunks: tuple[Hunk, ...]

    @cached_property
    def lines(self) -> tuple[list[str], list[str]]:
        return _split(*self.texts)

    @cached_property
    def starts(self) -> tuple[list[int], ...]:
        """Where each line starts in its text, and where one more would."""
        return tuple(list(accumulate((len(line) + 1 for line in lines), initial=0)) for lines in self.lines)

    def __getstate__(self) -> dict[str, object]:
        return {"texts": self.texts, "hunks": self.hunks}

    def words(self, hunk: Hunk, side: int) -> list[str]:
        """The words and CJK runs that a hunk removes (OLD) or adds (NEW)."""
        rows = [row for row in hunk.rows if row.lines[side] >= 0]
        return [word for row in rows for word in marked_words(self.lines[side][row.lines[side]], row.marks[side])]

    def undo(self, hunk: Hunk, rows: Collection[Row] | None = None) -> tuple[int, int, str]:
        """The start, end and replacement in the new text that take back a hunk, or some of its rows."""
        old, new = self.texts
        if not old or not new:
            return 0, len(new), old
        sides = [(row, OLD if rows is None or row in rows else NEW) for row in hunk.rows]
        text = "".join(self.lines[side][row.lines[side]] + "\n" for row, side in sides if row.lines[side] >= 0)
        start, end = self.starts[NEW][hunk.new.start], self.starts[NEW][hunk.new.stop]
        if end <= len(new):
            return start, end, text
        # The last line has no line break, so the break before the hunk is the one to add or remove.
        return (start - 1, len(new), f"\n{text}"[:-1]) if start else (0, len(new), text[:-1])


def diff_texts(old: str, new: str) -> TextDiff:
    if old == new:
        return TextDiff((old, new), ())
    return _diff_of_unequal(old, new)


@lru_cache(maxsize=4)  # a file without tags is compared as source, as a render, and to trace that render
def _diff_of_unequal(old: str, new: str) -> TextDiff:
    a, b = _split(old, new)
    hunks = (Hunk(range(*gap[:2]), range(*gap[2:]), _rows(a, b, gap)) for gap in gaps(a, b))
    return TextDiff((old, new), tuple(hunks))


def _split(old: str, new: str) -> tuple[list[str], list[str]]:
    """A final line break shows as an empty last line only if the other text lacks it."""
    a, b = old.split("\n"), new.split("\n")
    return (a[:-1], b[:-1]) if not a[-1] and not b[-1] else (a if old else [], b if new else [])


def _rows(a: list[str], b: list[str], gap: Gap) -> tuple[Row, ...]:
    x, x_end, y, y_end = gap
    if x == x_end or y == y_end or (x_end - x, y_end - y) == (1, 1):
        return tuple(_as_block(a, b, gap))
    pairs = [(i, j, 1) for i, j in _pairs(a[x:x_end], b[y:y_end])]
    parts = sorted([*between(pairs, x_end - x, y_end - y), *((i, i + 1, j, j + 1) for i, j, _ in pairs)])
    rows = [row for i, i_end, j, j_end in parts for row in _as_block(a, b, (x + i, x + i_end, y + j, y + j_end))]
    if pairs and max(x_end - x, y_end - y) <= _REFLOW_LINES:
        # Where a paragraph was wrapped anew, words have only moved from one line to the next.
        reflowed = _as_block(a, b, gap)
        if _weight(reflowed) * 3 < _weight(rows):
            return tuple(reflowed)
    return tuple(rows)


def _weight(rows: list[Row]) -> int:
    return sum(marked_length(marks) for row in rows for marks in row.marks)


def _as_block(a: list[str], b: list[str], gap: Gap) -> list[Row]:
    """Lines side by side from the top, with their words compared across line ends."""
    x, x_end, y, y_end = gap
    if max(x_end - x, y_end - y) > _REFLOW_LINES:
        steps = range(0, max(x_end - x, y_end - y), _REFLOW_LINES)
        cuts = [(min(x + step, x_end), min(y + step, y_end)) for step in steps]
        parts = [(i, min(i + _REFLOW_LINES, x_end), j, min(j + _REFLOW_LINES, y_end)) for i, j in cuts]
        return [row for part in parts for row in _as_block(a, b, part)]
    left, right = mark_words("\n".join(a[x:x_end]), "\n".join(b[y:y_end]))
    sides = zip_longest(_by_line(a, x, x_end, left), _by_line(b, y, y_end, right), fillvalue=(-1, ()))
    return [Row((i, j), (old_marks, new_marks)) for (i, old_marks), (j, new_marks) in sides]


def _by_line(lines: list[str], start: int, end: int, marks: Marks) -> Iterator[tuple[int, Marks]]:
    at = 0
    for index in range(start, end):
        yield index, clip(marks, at, at + len(lines[index]))
        at += len(lines[index]) + 1


def _pairs(a: list[str], b: list[str]) -> Iterator[tuple[int, int]]:
    """Lines that are edits of each other, in order. A long hunk is paired a window at a time."""
    x = y = 0
    while x < len(a) and y < len(b):
        if len(a) > _LONG_HUNK and Indel.normalized_similarity(a[x], b[y], score_cutoff=_MUCH_ALIKE):
            yield x, y
            x, y = x + 1, y + 1
            continue
        last = x + _PAIRING_LINES >= len(a) and y + _PAIRING_LINES >= len(b)
        found = _best_pairs(a[x : x + _PAIRING_LINES], b[y : y + _PAIRING_LINES])
        kept = found if last else [pair for pair in found if sum(pair) < _PAIRING_LINES] or found[:1]
        yield from ((x + i, y + j) for i, j in kept)
        if last:
            return
        if kept:
            x, y = x + kept[-1][0] + 1, y + kept[-1][1] + 1
        elif len(a) - x > len(b) - y:
            x += _PAIRING_LINES
        else:
            y += _PAIRING_LINES


def _best_pairs(a: list[str], b: list[str]) -> list[tuple[int, int]]:
    """The ordered pairing with the most likeness in all."""
    a, b = ([line[:_PAIRING_CHARS].strip() for line in lines] for lines in (a, b))
    best = [[0.0] * (len(b) + 1)] * (len(a) + 1)
    starts = [line[:_SAME_START] for line in b]
    for i in reversed(range(len(a))):
        below = best[i] = best[i + 1]
        if alike := _likenesses(a[i], b, starts):
            row = best[i] = below.copy()
            for j in range(max(alike), -1, -1):
                row[j] = max(below[j], row[j + 1], below[j + 1] + alike[j] ** 3 if j in alike else 0.0)
    pairs = []
    i = j = 0
    while best[i][j]:
        if best[i][j] == best[i + 1][j]:
            i += 1
        elif best[i][j] == best[i][j + 1]:
            j += 1
        else:
            pairs.append((i, j))
            i, j = i + 1, j + 1
    return pairs


def _likenesses(old: str, lines: list[str], starts: list[str]) -> dict[int, float]:
    """Of those `lines` that are like `old`, by their index."""
    found = process.extract(old, lines, scorer=Indel.normalized_similarity, score_cutoff=_ALIKE, limit=None)
    alike = {index: score for _, score, index in found}
    if len(old) >= _SAME_START and (own := old[:_SAME_START]) in starts:
        # A line that has only grown or shrunk at its end is still the same line.
        return {index: _ALIKE for index, start in enumerate(starts) if start == own} | alike
    return alike
