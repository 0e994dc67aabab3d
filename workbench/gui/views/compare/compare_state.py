"""What the Compare view compares, and the jobs that keep the result up to date."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench import jobs
from workbench.diff.case_diff import CombinationDiff
from workbench.diff.text_diff import NEW, OLD
from workbench.diff.tree_diff import Comparison, Side
from workbench.errors import WorkbenchError
from workbench.files.tree import Tree
from workbench.gui.core.live_query import LiveQuery
from workbench.gui.core.navigation import DISK, WORKING_COPY, CompareRequest, CompareSide
from workbench.gui.core.window_model import Model
from workbench.gui.services.recorder import Recorder
from workbench.history.revisions import last_different, range_end, resolve
from workbench.model import choices
from workbench.model.selection import Selection


class CompareState(QObject):
    """`changed` follows the sides, and `arrived` the result, which is `fresh` until the sides change again.

    Until the user picks a left side, it is the version before the last change. `absent` is the side that lacks
    the chosen combination. `file` is the file whose history is being read.
    """

    changed = Signal()
    moved = Signal()  # the user chose other sides, so the result is no longer theirs
    arrived = Signal()

    def __init__(self, model: Model, query: LiveQuery) -> None:
        super().__init__(query)
        self._model, self._query = model, query
        self._recorder = model.service(Recorder)
        self._automatic = True
        self._basis: object = None
        # The unsaved texts when two combinations of the working copy were asked for.
        self._pair_edits: Mapping[str, str] | None = None
        self._resolved: dict[str, Tree] = {}
        self.sides = [CompareSide(DISK), CompareSide()]
        self.absent: int | None = None
        self.file = ""
        self.trees: tuple[Tree, Tree] = model.disk, model.disk
        self.result: Comparison | None = None
        self.error: WorkbenchError | None = None
        self.fresh = False
        model.tree_changed.connect(self._leave_pair)

    def request(self, request: CompareRequest) -> None:
        self.file, self.absent = request.history_of, None
        self.sides = [side._replace(file=side.file or self.file) for side in (request.left, request.right)]
        self._automatic = bool(self.file) and request.left.rev == DISK
        is_pair = all(side.rev == WORKING_COPY and not side.file for side in self.sides)
        self._pair_edits = dict(self._model.documents.edits()) if is_pair else None
        self._move()

    def set_revs(self, left: str | None = None, right: str | None = None) -> None:
        right = right or (left and range_end(self._model.folder, left))
        # Two files or two combinations of one tree have nothing to do with the next version that is picked.
        if self.absent is not None or self.sides[OLD].rev == self.sides[NEW].rev:
            self.sides = [CompareSide(side.rev, file=self.file) for side in self.sides]
        self.sides = [side._replace(rev=rev or side.rev) for side, rev in zip(self.sides, (left, right), strict=True)]
        self._automatic, self.absent = False, None
        self._move()

    def set_selection(self, index: int, selection: Selection | None) -> None:
        self.sides[index], self.absent = self.sides[index]._replace(selection=selection), None
        self._move()

    def set_combination(self, combination: CombinationDiff) -> None:
        """Where the workspace still has this combination, the top bar moves to it."""
        model, (old, new) = self._model, combination.selections
        if (
            old
            and new
            and not combination.further
            and new.values.items() <= choices.effective(model.project, new).values.items()
        ):
            modes = {mode.name: new.values[mode.name] for mode in model.project.modes if mode.name in new.values}
            if new.entry is None or new.entry in model.project.entries:
                model.select(replace(model.chosen.with_values(modes), entry=new.entry))
                old, new = (old, new) if old != new else (None, None)
        self.sides = [side._replace(selection=own) for side, own in zip(self.sides, (old, new), strict=True)]
        self.absent = {"added": OLD, "removed": NEW}.get(combination.status)
        self._move()

    def hold(self) -> None:
        """Keep the left side while the user restores from it."""
        self._automatic, self._pair_edits = False, None

    def swap(self) -> None:
        self.sides.reverse()
        self._automatic, self.absent = False, None if self.absent is None else 1 - self.absent
        self._move()

    def widen(self) -> None:
        """From one file's history back to the whole workspace."""
        self.file, self.sides = "", [side._replace(file="") for side in self.sides]
        self._move()

    def forget_trees(self) -> None:
        """A branch may have moved, and another folder may have changed."""
        self._resolved, self._basis = {}, None

    def refresh(self) -> None:
        model = self._model
        if self._automatic and self.sides[OLD].rev != (rev := self._usual_left()):
            self.sides[OLD], self.fresh = self.sides[OLD]._replace(rev=rev), False
        self.changed.emit()
        known = {**self._resolved, WORKING_COPY: model.tree(), DISK: model.disk}
        revs = [side.rev for side in self.sides]
        self._query.cancel()
        model.lanes.io.run(
            "compare",
            lambda: {rev: known.get(rev) or resolve(model.folder, rev, model.allowed) for rev in revs},
            done=self._compare,
            failed=partial(self._take, None, self.trees),
            owner=self,
        )

    def _leave_pair(self) -> None:
        """Who edits and comes back wants to see the edit, not the pair that another view once asked for."""
        before = self._pair_edits
        if before is not None and any(before.get(path) != text for path, text in self._model.documents.edits().items()):
            self._pair_edits = None
            if self.sides[OLD].rev == self.sides[NEW].rev:
                self.sides, self.absent = [CompareSide(DISK), CompareSide()], None
                self._automatic, self.fresh = True, False

    def _move(self) -> None:
        self.fresh = False
        self.moved.emit()
        self.refresh()

    def _usual_left(self) -> str:
        edits = self._model.documents.edits()
        versions = [version for version in self._recorder.versions if not self.file or self.file in version.paths]
        before = None if (self.file in edits if self.file else edits) else last_different(versions)
        return before.rev if before else DISK

    def _compare(self, trees: dict[str, Tree]) -> None:
        self._resolved = trees
        old, new = (
            Side(trees[side.rev], side.selection or self._model.selection, side.file, self.absent == index)
            for index, side in enumerate(self.sides)
        )
        pair = old.tree, new.tree
        basis = [(side.tree.key, side.selection, side.file, side.absent) for side in (old, new)]
        if self.fresh and basis == self._basis:
            self.arrived.emit()
            return

        def take(result: Comparison | None, error: WorkbenchError | None = None) -> None:
            self._basis = basis
            self._take(result, pair, error)

        self._query.run(jobs.compare_sides, old, new, done=take, failed=partial(take, None))

    def _take(self, result: Comparison | None, trees: tuple[Tree, Tree], error: WorkbenchError | None = None) -> None:
        self.result, self.trees, self.error = result, trees, error
        self.arrived.emit()
        self.fresh = True
