"""Keeps one window's matrix up to date in the background worker."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench import jobs
from workbench.errors import WorkbenchError
from workbench.files.tree import Tree
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.timers import timer
from workbench.matrix.arrangement import Setup, base_selection
from workbench.matrix.batches import Batch, Depth, MatrixPass
from workbench.matrix.table import Matrix, Reach, reach_of
from workbench.sweep.axes import TooManyCombinationsError, check_count
from workbench.why.coverage import Coverage

_PAINT_MS = 150
_EDITED, _SAVED, _COVERAGE = "matrix", "matrix-saved", "matrix-coverage"


class LiveMatrix(QObject):
    """Works only while the view is `watched`.

    `reach` is None without unsaved edits, and until it is known. `overflow` is set while there are too many cells.
    `stopped` holds from `stop` until `resume`, or until the setup changes.
    """

    changed = Signal()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model
        pins = model.state.get("matrix_pins", dict[str, Any]())
        columns = model.state.texts("matrix_columns") if model.state.get("matrix_arranged", False) else None
        self.setup = Setup(tuple(model.state.texts("matrix_axes")), pins, None if columns is None else (*columns,))
        self.matrix: Matrix | None = None
        self.reach: Reach | None = None
        self.coverage: Coverage | None = None
        self.overflow: TooManyCombinationsError | None = None
        self.stopped = False
        self._watched = False
        self._edited: MatrixPass | None = None
        self._saved: MatrixPass | None = None
        self._covered: MatrixPass | None = None
        self._paint = timer(self, _PAINT_MS, self._publish)
        model.settled.connect(self.update)
        model.tree_changed.connect(self._forget_reach)

    @property
    def has_edits(self) -> bool:
        return self._model.tree() is not self._model.disk

    @property
    def running(self) -> bool:
        return any(map(self._model.lanes.background.busy, (_EDITED, _SAVED)))

    @property
    def progress(self) -> tuple[int, int]:
        """The cells that are done, of how many."""
        sweep = self._saved if self._edited and self._edited.finished and self.running else self._edited
        return (sweep.done, len(sweep.cells)) if sweep else (0, 0)

    @property
    def tree(self) -> Tree:
        """The files that `matrix` was made from."""
        return self._edited.tree if self._edited else self._model.tree()

    def watch(self, watched: bool) -> None:
        self._watched = watched
        if watched:
            self.update()

    def arrange(self, setup: Setup) -> None:
        self.setup, state = setup, self._model.state
        state.set("matrix_axes", list(setup.extra))
        state.set("matrix_pins", dict(setup.pins))
        state.set("matrix_columns", list(setup.columns or ()))
        state.set("matrix_arranged", setup.columns is not None)
        self.resume()

    def stop(self) -> None:
        self._cancel()
        if self._edited:
            self._edited.cancel()
        self.stopped, self.reach = True, None
        self._publish()

    def resume(self) -> None:
        self.stopped = False
        self.update()
        self._publish()

    def update(self) -> None:
        model = self._model
        if not model.ready or self.stopped or not self._watched:
            return
        axes = self.setup.axes(model.project)
        try:
            check_count(axes)
        except TooManyCombinationsError as error:
            self._cancel()
            self.overflow, self._edited, self.reach = error, None, None
            self._publish()
            return
        self.overflow = None
        # A frozen snapshot would hide what the files say.
        selection = replace(base_selection(model.project, model.selection, axes), snapshot=None)
        earlier, depth = self._edited, Depth.DETAILED
        if earlier and earlier.covers(model.tree(), selection, axes, depth):
            if earlier.finished:
                self._after_edited()
            elif not self.running:
                self._run(_EDITED, earlier, self._after_edited)
            return
        self._cancel()
        self._edited = MatrixPass(model.tree(), selection, axes, depth, earlier)
        self._run(_EDITED, self._edited, self._after_edited)
        if earlier is None or earlier.axes != axes:
            self.reach = None
            self._publish()

    def _cancel(self) -> None:
        for key in (_EDITED, _SAVED, _COVERAGE):
            self._model.lanes.background.cancel(key)

    def _run(self, key: str, sweep: MatrixPass, then: Callable[[], None]) -> None:
        """Batch by batch: a stream would have to wait until the checks are through all their combinations."""

        def go_on() -> None:
            if sweep.finished:
                then()
            else:
                self._run(key, sweep, then)
                if not self._paint.isActive():
                    self._paint.start()

        def take(batch: Batch) -> None:
            sweep.take(batch)
            go_on()

        def fail(error: WorkbenchError) -> None:
            sweep.fail(error)
            go_on()

        self._model.lanes.background.run(key, jobs.render_cells, sweep.order(), done=take, failed=fail)

    def _after_edited(self) -> None:
        edited, disk = self._edited, self._model.disk
        if edited is None:
            return
        if not self.has_edits or edited.tree.key == disk.key:
            self.reach = None
        elif not (self._saved and self._saved.finished and self._saved.covers(disk, edited.selection, edited.axes)):
            if not self._model.lanes.background.busy(_SAVED):
                self._saved = MatrixPass(disk, edited.selection, edited.axes, earlier=self._saved)
                self._run(_SAVED, self._saved, self._after_edited)
        else:
            self.reach = reach_of(self._saved.cells, edited.cells)
        self._measure(edited)
        self._publish()

    def _measure(self, sweep: MatrixPass) -> None:
        background = self._model.lanes.background
        if self._watched and self._covered is not sweep and not background.busy(_COVERAGE):
            found: list[Coverage | None] = [None]

            def take(*_: object) -> None:
                self.coverage, self._covered = found[-1], sweep
                self.changed.emit()

            asked = sweep.tree, sweep.selection
            background.stream(_COVERAGE, jobs.measure_coverage, *asked, item=found.append, done=take, failed=take)

    def _forget_reach(self) -> None:
        if self.reach is not None and not self.has_edits:
            self.reach = None
            self.changed.emit()

    def _publish(self) -> None:
        self._paint.stop()
        matrix = self._edited.matrix() if self._edited else None
        if matrix != self.matrix:
            self.matrix = matrix
        self.changed.emit()
