"""Tracing each change of a rendered text to its source, and to the edit that takes it back."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.containers.transplant import changes_one_string
from workbench.diff.sections import Note, Origin, Piece, Section
from workbench.diff.text_diff import NEW, OLD, Hunk, Row, TextDiff, diff_texts
from workbench.files.entry_names import is_container
from workbench.files.tree import Tree
from workbench.findings import TextEdit, apply_edits
from workbench.model.assembly import Message
from workbench.templating.spans import slice_spans

_STRUCTURE = re.compile(r"\{%.*?%\}|\{%|%\}|\{#|#\}")


class _Trace(NamedTuple):
    """Where a changed stretch of one side comes from."""

    side: int
    origin: Origin
    literal: bool
    text: str

    @property
    def blank(self) -> bool:
        return not self.text.strip()

    @property
    def piece(self) -> Piece:
        return Piece(self.side, self.origin.file, self.origin.offset, self.text if self.literal else "")


class Origins:
    """Holds the source diffs of two trees, so that many renders can share them."""

    def __init__(self, old: Tree, new: Tree, label: Callable[[str], str] = str) -> None:
        self._trees = old, new
        self._label = label
        self._sources: dict[str, tuple[TextDiff, dict[tuple[int, int], tuple[int, Row]]]] = {}

    def section(self, old: Message, new: Message, title: str = "") -> Section:
        """A run of changed lines that comes from several files is split, so that each change has one source."""
        diff = diff_texts(old.text, new.text)
        hunks, notes = [], []
        for hunk in diff.hunks:
            traced = [(row, list(self._trace(diff, row, (old, new)))) for row in hunk.rows]
            at = [hunk.old.start, hunk.new.start]
            for group in _by_file(traced):
                rows = tuple(row for row, _ in group)
                end = [at[side] + sum(row.lines[side] >= 0 for row in rows) for side in (OLD, NEW)]
                hunks.append(Hunk(range(at[OLD], end[OLD]), range(at[NEW], end[NEW]), rows))
                pieces = tuple(tuple(trace.piece for trace in traces if not trace.blank) for _, traces in group)
                notes.append(replace(self._note([trace for _, traces in group for trace in traces]), rows=pieces))
                at = end
        return Section(TextDiff(diff.texts, tuple(hunks)), title, tuple(notes))

    def _source(self, path: str) -> tuple[TextDiff, dict[tuple[int, int], tuple[int, Row]]]:
        """A file's own diff, and the hunk and row of each changed `(side, line)`."""
        if path not in self._sources:
            diff = diff_texts(*(tree.text(path) or "" for tree in self._trees))
            rows = {
                (side, row.lines[side] + 1): (index, row)
                for index, hunk in enumerate(diff.hunks)
                for row in hunk.rows
                for side in (OLD, NEW)
            }
            self._sources[path] = diff, rows
        return self._sources[path]

    def _trace(self, diff: TextDiff, row: Row, messages: tuple[Message, Message]) -> Iterator[_Trace]:
        for side in (NEW, OLD):
            if row.lines[side] < 0 or (not row.marks[side] and diff.lines[side][row.lines[side]] and any(row.marks)):
                continue
            text = diff.texts[side]
            at = min(diff.starts[side][row.lines[side]], len(text) - 1)
            for start, end in row.marks[side] or ((0, 1),):
                for span in slice_spans(messages[side].spans, at + start, at + end):
                    piece = text[at + start + span.start : at + start + span.end]
                    line = bisect_right(self._source(span.file)[0].starts[side], span.offset) if span.file else 0
                    origin = Origin(span.file, line, span.offset, span.slot)
                    yield _Trace(side, origin, span.kind in ("text", "escape"), piece)

    def _note(self, traces: Sequence[_Trace]) -> Note:
        telling = _telling(traces)
        old, new = (next((trace.origin for trace in telling if trace.side == side), None) for side in (OLD, NEW))
        origin = new or old
        if origin is None:
            return Note(next((trace.origin.slot for trace in traces if trace.origin.slot), ""))
        label = origin.describe(self._label(origin.file))
        if old and new and old.file != new.file:
            label = f"{old.describe(self._label(old.file))} → {label}"
        return Note(label, origin, new or self._carried_over(origin), self._undo(telling))

    def _carried_over(self, origin: Origin) -> Origin | None:
        """The place in the new file that corresponds to a line of the old."""
        diff = self._source(origin.file)[0]
        if not diff.lines[NEW]:
            return None
        line = origin.line - 1
        if index := bisect_right(diff.hunks, line, key=lambda hunk: hunk.old.start):
            hunk = diff.hunks[index - 1]
            line = hunk.new.start if line in hunk.old else line - hunk.old.stop + hunk.new.stop
        line = max(0, min(line, len(diff.lines[NEW]) - 1))
        return Origin(origin.file, line + 1, diff.starts[NEW][line], origin.slot)

    def _undo(self, traces: Sequence[_Trace]) -> tuple[TextEdit, ...]:
        """Only where the change is an edit to the prose of one file. Anything else could break a template."""
        path = traces[0].origin.file
        diff, changed = self._source(path)
        if any(trace.origin.file != path for trace in traces) or not any(trace.literal for trace in traces):
            return ()
        if not all(diff.texts) or any((trace.side, trace.origin.line) not in changed for trace in traces):
            return ()
        chosen: dict[int, set[Row]] = {}
        for index, row in (changed[trace.side, trace.origin.line] for trace in traces):
            chosen.setdefault(index, set()).add(row)
        edits = []
        for index, rows in sorted(chosen.items()):
            hunk = diff.hunks[index]
            if _structure(diff, rows, OLD) != _structure(diff, rows, NEW):
                return ()
            # Blank lines that were added or removed along with the words go back with them.
            whole = not any(
                _line(diff, row, side).strip() for row in hunk.rows if row not in rows for side in (OLD, NEW)
            )
            edits.append(TextEdit(path, *diff.undo(hunk, None if whole else rows)))
        text = diff.texts[NEW]
        if is_container(path) and not changes_one_string(path, text, apply_edits(text, edits)):
            return ()  # its lines hold other changes too, or are parts of a statement
        return tuple(edits)


def _line(diff: TextDiff, row: Row, side: int) -> str:
    return diff.lines[side][row.lines[side]] if row.lines[side] >= 0 else ""


def _structure(diff: TextDiff, rows: set[Row], side: int) -> list[str]:
    return [tag for row in sorted(rows) for tag in _STRUCTURE.findall(_line(diff, row, side))]


def _telling(traces: Sequence[_Trace]) -> list[_Trace]:
    """The traces that say most: those of words, or else those of whitespace."""
    placed = [trace for trace in traces if trace.origin.file]
    return [trace for trace in placed if not trace.blank] or placed


def _by_file(traced: list[tuple[Row, list[_Trace]]]) -> Iterator[list[tuple[Row, list[_Trace]]]]:
    """A blank row stays with the rows above it, and so does a row with either side from their files."""
    group: list[tuple[Row, list[_Trace]]] = []
    files: set[str] = set()
    for row, traces in traced:
        own = {trace.origin.file for trace in traces if not trace.blank}
        if files and own and files.isdisjoint(own):
            yield group
            group, files = [], set()
        group.append((row, traces))
        files |= own
    yield group
