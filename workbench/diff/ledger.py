"""The account of a diff: every changed stretch of source, and whether a case has shown it."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from workbench.diff.case_diff import Selections
from workbench.diff.evidence import Evidence, Places, Sight
from workbench.diff.origins import Origins
from workbench.diff.outcome import Unrendered
from workbench.diff.render_diff import RenderDiff, compare_renders
from workbench.diff.side_renders import render_both
from workbench.diff.stretches import ChangedFile, Stretch
from workbench.diff.taking_back import TakingBack
from workbench.diff.text_diff import NEW, OLD
from workbench.files.tree import Tree
from workbench.i18n import tr
from workbench.model.assembly import Assembly

_MOST_TAKEN_BACK = 1_000  # renders


class Attempt(NamedTuple):
    """One case, rendered in both trees."""

    selections: Selections
    assemblies: tuple[Assembly, Assembly]
    render: RenderDiff
    sights: Mapping[Stretch, Sight]

    @property
    def shown(self) -> set[Stretch]:
        return {stretch for stretch, sight in self.sights.items() if sight is Sight.SHOWN}

    @property
    def changes(self) -> set[Hashable]:
        """Each changed line, with the source of its changed words."""
        return {
            (pieces, *(section.diff.lines[side][line] for side, line in enumerate(row.lines) if line >= 0))
            for section in self.render.messages
            for hunk, note in zip(section.diff.hunks, section.notes, strict=True)
            for row, pieces in zip(hunk.rows, note.rows, strict=True)
        }


class Ledger:
    """`open` holds the stretches that are yet to be shown."""

    def __init__(self, trees: Sequence[Tree], files: Sequence[ChangedFile], tokenizer: str, identical: bool) -> None:
        self.trees, self.files = trees, {file.entry or file.path: file for file in files}
        self._tokenizer, self._identical = tokenizer, identical
        self._origins = Origins(trees[OLD], trees[NEW])
        every = [stretch for file in files for stretch in file.stretches]
        self.open = {stretch: None for stretch in every if stretch.kind != "filler"}
        self.met: set[Stretch] = set()  # those that a case came by
        self.left_out: dict[str, str] = {}  # why the cases left a file out; empty if one didn't
        self._taken_back = 0
        self.reasons: dict[Stretch, str] = {}
        texts = [each for each in every if each.kind in ("prose", "print", "data")]
        self._edited = [Places((s.file, s.start, s.end) for s in texts if s.side == side) for side in (OLD, NEW)]

    def attempt(
        self, selections: Selections, stretches: Sequence[Stretch] | None = None, parts: Sequence[Attempt] = ()
    ) -> Attempt:
        """What a case shows of these stretches, or of the open ones. It settles nothing.

        `parts` are the cases that it was merged from. Where it has all the changes of one, it shows what that showed.
        """
        selections, assemblies = render_both(self.trees, selections)
        if self._identical and selections[OLD] == selections[NEW]:
            # A template may draw lots or read the clock, yet a folder doesn't differ from itself.
            assemblies = assemblies[NEW], assemblies[NEW]
        render = compare_renders(*assemblies, self._tokenizer, self._origins)
        scenarios = {None, *(selection.scenario for selection in selections if selection)}
        wanted = [each for each in (self.open if stretches is None else stretches) if each.scenario in scenarios]
        sights = Evidence(assemblies, render, self._edited).sights(wanted) if wanted else {}
        attempt = Attempt(selections, assemblies, render, sights)
        for part in (each for each in parts if each.changes <= attempt.changes and not each.render.tools_changed):
            sights.update((each, Sight.SHOWN) for each in part.shown if sights.get(each) is Sight.LIKELY)
        likely = [stretch for stretch, sight in sights.items() if sight is Sight.LIKELY]
        closed = [stretch for stretch in likely if stretch not in self.open]
        sights.update(dict.fromkeys(closed, Sight.SAME))
        sights.update(self._verified(attempt, [stretch for stretch in likely if stretch in self.open]))
        if not attempt.shown.isdisjoint(self.open):  # else the case is dropped, whatever more it shows
            sights.update(self._verified(attempt, closed))
        return attempt

    def _verified(self, attempt: Attempt, likely: Sequence[Stretch]) -> dict[Stretch, Sight]:
        """Of a tag and its twin, only the new one is taken back."""
        if self._taken_back > _MOST_TAKEN_BACK:
            return dict.fromkeys(likely, Sight.SAME)  # so they are listed as unrendered
        idle: set[Stretch] = set()
        tried = [each for each in likely if each.side == NEW or each.twin not in likely]
        for side, selection in enumerate(attempt.selections):
            if selection and all(attempt.selections):
                taking_back = TakingBack(self.trees[side], selection, attempt.assemblies[side], self.files)
                idle.update(taking_back.idle([stretch for stretch in tried if stretch.side == side]))
                self._taken_back += taking_back.renders
        active = set(tried) - idle
        return {each: Sight.SHOWN if each in active or each.twin in active else Sight.SAME for each in likely}

    def settle(self, attempt: Attempt) -> None:
        self.met.update(attempt.sights)
        self.close(attempt.shown)
        for layer in (layer for assembly in attempt.assemblies for layer in assembly.layers if self.open):
            if layer.included and layer.file in self.files:
                self.left_out[layer.file] = ""
            elif layer.reason and layer.file in self.files:
                self.left_out.setdefault(layer.file, layer.reason)

    def close(self, stretches: Iterable[Stretch]) -> None:
        for stretch in stretches:
            self.open.pop(stretch, None)

    def unrendered(self) -> Iterator[Unrendered]:
        yield from dict.fromkeys(self._unrendered())  # two strings may share a line

    def _unrendered(self) -> Iterator[Unrendered]:
        for file in self.files.values():
            reasons = {each: reason for each in file.stretches if each in self.open and (reason := self._reason(each))}
            lines = [side.text.split("\n") for side in file.sides]
            for (_, side, line), reason in sorted(_lines_of(file.stretches, reasons).items()):
                yield Unrendered(file.path, line, lines[side][line - 1], reason, "added" if side == NEW else "removed")

    def _reason(self, stretch: Stretch) -> str:
        """Nothing for text that was rendered and changed no request, as when it only moved to another file."""
        if stretch in self.met:
            if stretch.kind in ("prose", "blank") or stretch.moved:
                return ""
            return tr("The tag has changed, but none of the values tried makes it render differently.")
        return self.reasons.get(stretch) or tr("No values were found under which it is printed.")


def _lines_of(stretches: Sequence[Stretch], reasons: Mapping[Stretch, str]) -> dict[tuple[int, int, int], str]:
    """Hunk, side and line → the reason. What only frames an unrendered change is listed with it."""
    lines: dict[tuple[int, int, int], str] = {}
    own = {(each.side, each.line) for each in stretches if each.kind != "filler"}
    settled = {each.hunk for each in stretches if each.kind != "filler" and each not in reasons}
    of_hunk = {each.hunk: reason for each, reason in reasons.items() if each.hunk not in settled}
    for stretch in stretches:
        if reason := reasons.get(stretch) or of_hunk.get(stretch.hunk):
            for side, line in enumerate(stretch.row):
                if side == stretch.side or (line and (side, line) not in own):
                    lines.setdefault((stretch.hunk, side, line), reason)
    return lines
