"""Sections as a list of strips to draw: lines side by side, folds and headings, with whitespace made visible."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from workbench.diff.sections import Section
from workbench.diff.text_diff import NEW, OLD, Row, TextDiff
from workbench.diff.words import Marks, clip
from workbench.i18n import trn

CONTEXT = 2
LINE_BREAK = "↵"

# Laying out a line costs its whole length, so a very long one is cut into strips.
_STRIP_CHARS = 4000
_LEAST_FOLDED = 3
_HIDDEN = "\u00ad\u200b\u200c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
_ALWAYS = {code: chr(0x2400 + code) for code in range(32) if chr(code) not in "\t\r"} | {
    ord("\r"): "\u200b",
    **dict.fromkeys((0x85, 0x2028, 0x2029), "¶"),
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
}
_UNUSUAL = str.maketrans(
    {"\t": "→", "\r": "␍", "\u00a0": "°", "\u202f": "°", "\u3000": "□", **dict.fromkeys(_HIDDEN, "¤")}
)
_TRAILING = re.compile(r"(?<! ) +(?=␍?$)")


class Cell(NamedTuple):
    """`start:end` of one side's text. `number` counts from 1, and is 0 where a long line goes on."""

    number: int
    start: int
    end: int
    marks: Marks = ()


class Strip(NamedTuple):
    """`hunk` is -1 outside changes. A fold hides `hidden` lines; its cells span them."""

    kind: Literal["title", "note", "same", "change", "fold"]
    section: int
    hunk: int = -1
    cells: tuple[Cell | None, Cell | None] = (None, None)
    hidden: int = 0

    @property
    def fold(self) -> tuple[int, int]:
        """What `opened` holds for this fold."""
        cell = self.cells[OLD]
        return self.section, cell.number if cell else 0


def lay_out(sections: Sequence[Section], opened: Collection[tuple[int, int]] = (), fold: bool = True) -> list[Strip]:
    """Unchanged stretches fold, except those that were `opened`, and a lone text without changes."""
    return list(strips_of(sections, opened, fold))


def strips_of(sections: Sequence[Section], opened: Collection[tuple[int, int]], fold: bool) -> Iterator[Strip]:
    for index, section in enumerate(sections):
        diff = section.diff
        if section.heading:
            yield Strip("title", index)
        folding = fold and bool(diff.hunks or section.heading)
        old = new = 0
        for number, hunk in enumerate((*diff.hunks, None)):
            count = (hunk.old.start if hunk else len(diff.lines[OLD])) - old
            hidden = range(CONTEXT * bool(number), count - CONTEXT * bool(hunk))
            if not folding or len(hidden) < _LEAST_FOLDED or (index, old + hidden.start + 1) in opened:
                hidden = range(count, count)
            yield from _unchanged(diff, index, old, new, count, hidden)
            if hunk:
                if section.note(number).label:
                    yield Strip("note", index, number)
                yield from (Strip("change", index, number, cells) for row in hunk.rows for cells in _cells(diff, row))
                old, new = hunk.old.stop, hunk.new.stop


def _unchanged(diff: TextDiff, section: int, old: int, new: int, count: int, hidden: range) -> Iterator[Strip]:
    def shown(steps: range) -> Iterator[Strip]:
        for step in steps:
            yield from (
                Strip("same", section, -1, cells) for cells in _cells(diff, Row((old + step, new + step), ((), ())))
            )

    def across(side: int, line: int) -> Cell:
        return Cell(
            line + hidden.start + 1, diff.starts[side][line + hidden.start], diff.starts[side][line + hidden.stop] - 1
        )

    yield from shown(range(hidden.start))
    if hidden:
        yield Strip("fold", section, -1, (across(OLD, old), across(NEW, new)), len(hidden))
    yield from shown(range(hidden.stop, count))


def _cells(diff: TextDiff, row: Row) -> Iterator[tuple[Cell | None, Cell | None]]:
    return zip_longest(_pieces(diff, OLD, row), _pieces(diff, NEW, row))


def _pieces(diff: TextDiff, side: int, row: Row) -> list[Cell]:
    line = row.lines[side]
    if line < 0:
        return []
    start, length, marks = diff.starts[side][line], len(diff.lines[side][line]), row.marks[side]
    if length <= _STRIP_CHARS:
        return [Cell(line + 1, start, start + length, marks)]
    cuts = [(at, min(at + _STRIP_CHARS, length)) for at in range(0, length, _STRIP_CHARS)]
    return [Cell(0 if at else line + 1, start + at, start + end, clip(marks, at, end)) for at, end in cuts]


def visible(text: str, marks: Marks) -> str:
    """The text with a sign for each character that would hide a change. Every character keeps its offset."""
    parts: list[str] = []
    at = 0
    for start, end in marks:
        part = text[start:end].translate(_UNUSUAL)
        if not text[start:end].strip():
            part = part.replace(" ", "·")
        elif end == len(text):
            part = _TRAILING.sub(lambda spaces: "·" * len(spaces[0]), part)
        parts += text[at:start], part
        at = end
    return "".join((*parts, text[at:])).translate(_ALWAYS)


def caption_of(section: Section, strip: Strip) -> str:
    """The words on a strip that holds no lines."""
    if strip.kind == "fold":
        return trn("… {n} unchanged line", "… {n} unchanged lines", strip.hidden)
    return section.heading if strip.kind == "title" else section.note(strip.hunk).label
