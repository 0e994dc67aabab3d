"""Sorting the changes of many cases so that each is read once, under the cases in which it lands."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from workbench.diff.case_diff import CombinationDiff
from workbench.diff.sections import Note, Section
from workbench.diff.text_diff import NEW, OLD, Hunk, Row, TextDiff
from workbench.i18n import tr

_NAMED = 6  # cases in a title


@dataclass(frozen=True)
class Chapter:
    """Differences under one title, such as the combinations that share them."""

    title: str
    sections: tuple[Section, ...]


class ChapterSorter:
    """Keeps the texts of only those cases that are the first to show something."""

    def __init__(self) -> None:
        self._names: list[tuple[str, str]] = []  # with their caveats
        self._entries: list[str] = []
        self._lands: dict[Hashable, list[int]] = {}
        self._firsts: list[tuple[int, Section, list[list[Hashable]]]] = []

    def add(self, combination: CombinationDiff) -> None:
        case = len(self._names)
        self._names.append((combination.name, combination.caveat))
        self._entries.append(combination.entry)
        for section in combination.sections:
            keys = list(_row_keys(section)) or [[(section.heading,)]]
            own = {key for hunk in keys for key in hunk}
            for key in own:
                cases = self._lands.setdefault(key, [])
                # A further case is there for what its prompt hasn't shown yet.
                known = combination.further and any(self._entries[each] == combination.entry for each in cases)
                if not known and case not in cases[-1:]:
                    cases.append(case)
            if any(self._lands[key][0] == case for key in own):
                self._firsts.append((case, section, keys))

    def chapters(self) -> tuple[Chapter, ...]:
        groups: dict[tuple[int, ...], list[Section]] = {}
        lands = {key: tuple(cases) for key, cases in self._lands.items()}
        for case, section, keys in self._firsts:
            places = [[lands[key] for key in hunk] for hunk in keys]
            for cases in dict.fromkeys(cases for hunk in places for cases in hunk if cases[0] == case):
                kept = [[each == cases for each in hunk] for hunk in places]
                groups.setdefault(cases, []).append(section if all(map(all, kept)) else _only(section, kept))
        return tuple(Chapter(self._title(cases), tuple(sections)) for cases, sections in groups.items())

    def _title(self, cases: Sequence[int]) -> str:
        caveat, *others = {self._names[case][1] for case in cases}
        named = [self._names[case] for case in cases[:_NAMED]]
        labels = [f"{name} ({own})" if own and others else name for name, own in named]
        title = ("; " if any(", " in label for label in labels) else ", ").join(labels)
        if (more := len(cases) - _NAMED) > 0:
            title = tr("{names} and {count} more", names=title, count=f"{more:,}")
        return f"{title} ({caveat})" if caveat and not others else title


def _row_keys(section: Section) -> Iterator[list[Hashable]]:
    """A change is known by its source, as other words in its line may differ from case to case."""
    diff = section.diff
    for index, hunk in enumerate(diff.hunks):
        note = section.note(index)
        keys: list[Hashable] = []
        for number, row in enumerate(hunk.rows):
            pieces = note.rows[number] if note.rows else ()
            lines = tuple(diff.lines[side][line] if line >= 0 else None for side, line in enumerate(row.lines))
            if any(piece.text for piece in pieces):
                keys.append(pieces)
            elif pieces or not note.rows:
                keys.append((section.title, pieces, lines))
            else:
                keys.append(None)
        # Whitespace goes with the words above it, or else with those below.
        key = next(filter(None, keys), (note.origin, *(tuple(diff.words(hunk, side)) for side in (OLD, NEW))))
        yield [key := own or key for own in keys]


def _only(section: Section, kept: Sequence[Sequence[bool]]) -> Section:
    """The section as it would be had the old text already had every other change."""
    diff = section.diff
    lines: list[str] = []
    hunks: list[Hunk] = []
    notes: list[Note] = []
    at = 0
    for index, hunk in enumerate(diff.hunks):
        lines += diff.lines[NEW][at : hunk.new.start]
        at = hunk.new.start
        for keep, run in groupby(zip(kept[index], hunk.rows, strict=True), key=lambda pair: pair[0]):
            rows, start, new_start = [], len(lines), at
            for _, row in run:
                side = OLD if keep else NEW
                rows.append(Row((len(lines) if row.lines[OLD] >= 0 else -1, row.lines[NEW]), row.marks))
                if row.lines[side] >= 0:
                    lines.append(diff.lines[side][row.lines[side]])
                at += row.lines[NEW] >= 0
            if keep:
                hunks.append(Hunk(range(start, len(lines)), range(new_start, at), tuple(rows)))
                notes.append(_note_of(section.note(index), all(kept[index])))
    lines += diff.lines[NEW][at:]
    # With a break after every line, both texts split into just these lines.
    old, new = ("".join(f"{line}\n" for line in side) for side in (lines, diff.lines[NEW]))
    return replace(section, diff=TextDiff((old, new), tuple(hunks)), notes=tuple(notes))


def _note_of(note: Note, whole: bool) -> Note:
    """Taking back a part of a hunk would take back more than is shown."""
    return replace(note, rows=(), undo=note.undo if whole else ())
