"""Runs the checks in the background whenever typing pauses, and holds their latest report."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench import jobs
from workbench.checks.report import Progress, Report
from workbench.checks.runaways import Runaways
from workbench.errors import WorkbenchError
from workbench.gui.core.window_model import Model
from workbench.model.selection import Selection
from workbench.sweep.axes import MAX_COMBINATIONS, count_of, mode_axes
from workbench.sweep.cases import live_selection

SOURCE = "checks"
TAB = "problems"


class Checker(QObject):
    """`report` also holds what others publish, such as the error of the latest render.

    `checked` says that a run has ended, `stopped` that the user cut the last one short, and `progress` is set
    while a long one is under way.
    """

    changed = Signal()
    progressed = Signal()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model
        self._own = self.report = Report()
        self._asked: object = None
        self.checked = self.stopped = False
        self.progress: Progress | None = None
        self._last: Progress | None = None
        model.settled.connect(self._start)
        model.tree_changed.connect(self._abandon)
        model.findings_changed.connect(self._gather)
        self._gather()

    def stop(self) -> None:
        """The next edit starts the checks again."""
        self._abandon()
        self.stopped = True
        self.changed.emit()

    def _abandon(self) -> None:
        self._model.lanes.background.cancel(SOURCE)
        self._asked = None
        self._set_progress(None)

    def _start(self) -> None:
        model = self._model
        selection = live_selection(model.project, model.selection)
        # The report of a run that was cut down to the previewed combination holds for that one alone.
        question = (
            model.tree().key,
            selection,
            model.selection if count_of(mode_axes(model.project)) > MAX_COMBINATIONS else None,
        )
        if question != self._asked:
            self._asked, self.stopped = question, False
            self._run(selection, Runaways())

    def _run(self, selection: Selection, runaways: Runaways) -> None:
        model, self._last = self._model, None
        arguments = model.tree(), selection, model.selection, runaways
        failed = partial(self._fail, selection, runaways)
        model.lanes.background.stream(SOURCE, jobs.check_live, *arguments, item=self._take, failed=failed, owner=self)

    def _take(self, item: Progress | Report) -> None:
        if isinstance(item, Progress):
            self._last = item
            self._set_progress(item if item.slow else None)
            return
        self._own, self.checked = item, True
        self._model.mute(item.silenced)
        self._model.publish(SOURCE, item.findings)
        self._set_progress(None)
        self._gather()

    def _fail(self, selection: Selection, runaways: Runaways, error: WorkbenchError) -> None:
        if more := runaways.after(self._last, error):
            self._run(selection, more)
        else:
            self._take(runaways.report(error))

    def _set_progress(self, progress: Progress | None) -> None:
        if progress != self.progress:
            self.progress = progress
            self.progressed.emit()

    def _gather(self) -> None:
        self.report = self._own.joined(self._model.findings())
        count = len(self.report.problems)
        self._model.set_badge(TAB, f"{count:,}" if count else "")
        self.changed.emit()


def checker_of(model: Model) -> Checker:
    """The window's one Checker, made on first use."""
    return model.findChild(Checker) or Checker(model)
