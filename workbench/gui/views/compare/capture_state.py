"""The capture that Compare holds, and the jobs that read and match it. Nothing of it is stored."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from workbench import jobs
from workbench.captures.capture import Capture
from workbench.captures.outcome import Match
from workbench.errors import WorkbenchError
from workbench.files.tree import Tree
from workbench.gui.core.live_query import LiveQuery
from workbench.gui.core.navigation import WORKING_COPY
from workbench.gui.core.window_model import Model
from workbench.gui.panes.diff.tree_picker import tree_of
from workbench.model.selection import Selection
from workbench.worker.progress import JobProgress


class CaptureState(QObject):
    """`rev` is the tree that the chosen capture is matched to. `match` is None until there is one for both."""

    changed = Signal()
    progressed = Signal(int)  # in percent

    def __init__(self, model: Model, query: LiveQuery) -> None:
        super().__init__(query)
        self._model, self._query = model, query
        self.captures: list[Capture] = []
        self.index = 0
        self.name = ""  # of the file, if they came from one
        self.rev = WORKING_COPY
        self.tree: Tree = model.disk
        self.match: Match | None = None
        self.error: WorkbenchError | None = None
        self.busy = self.cancelled = False
        self._basis: object = None

    @property
    def capture(self) -> Capture | None:
        return self.captures[self.index] if self.captures else None

    def read(self, source: Path | str) -> None:
        self.forget()
        self.name, self.busy = source.name if isinstance(source, Path) else "", True
        if isinstance(source, Path):
            self._query.run(jobs.load_captures, source, done=self._take_captures, failed=self._fail)
        else:
            self._query.run(jobs.read_captures, source, done=self._take_captures, failed=self._fail)
        self.changed.emit()

    def forget(self) -> None:
        self.captures, self.index, self.name, self.rev = [], 0, "", WORKING_COPY
        self.restart()

    def choose(self, index: int) -> None:
        if index != self.index:
            self.index = index
            self.restart()

    def set_rev(self, rev: str) -> None:
        self.rev = rev
        self.restart()

    def restart(self) -> None:
        self._query.cancel()
        self.match = self.error = self._basis = None
        self.busy = self.cancelled = False
        self.refresh()
        self.changed.emit()

    def cancel(self) -> None:
        """A fit that has arrived stays, though the history hasn't been looked through."""
        self._query.cancel()
        self.busy, self.cancelled = False, True
        self.changed.emit()

    def refresh(self) -> None:
        """Match again if the files have changed."""
        model, capture = self._model, self.capture
        if capture is None or (self.cancelled and self.match is None):
            return
        chosen = model.chosen
        given = Selection(dialect=chosen.dialect, jinja=chosen.jinja, tokenizer=chosen.tokenizer)
        try:
            tree = tree_of(model, self.rev) if self.rev == WORKING_COPY or self._basis is None else self.tree
        except WorkbenchError as error:
            self._fail(error)
            return
        if self._basis != (basis := (tree.key, given.key)):
            self._basis, self.busy, self.cancelled = basis, True, False
            self._query.cancel()
            asked = tree, capture, given, model.folder, model.allowed
            self._query.stream(
                jobs.match_capture, *asked, item=partial(self._take, tree), done=self._finish, failed=self._fail
            )
            self.changed.emit()

    def _take_captures(self, captures: list[Capture]) -> None:
        self.captures = captures
        self.restart()

    def _take(self, tree: Tree, item: Match | JobProgress) -> None:
        if isinstance(item, JobProgress):
            self.progressed.emit(item.done)
        else:
            self.tree, self.match, self.error = tree, item, None
            self.changed.emit()

    def _finish(self) -> None:
        self.busy = False
        self.changed.emit()

    def _fail(self, error: WorkbenchError) -> None:
        self.match, self.error = None, error
        self._finish()
