"""Runs the checks in the background whenever typing pauses, and holds their latest report."""

from PySide6.QtCore import QObject, Signal

from workbench import jobs
from workbench.checks.report import Report
from workbench.errors import WorkbenchError
from workbench.gui.core.window_model import Model
from workbench.sweep.axes import MAX_COMBINATIONS, count_of, mode_axes
from workbench.sweep.cases import live_selection
from workbench.worker.progress import JobProgress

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
        self.progress: JobProgress | None = None
        model.settled.connect(self._start)
        model.tree_changed.connect(self._abandon)
        model.findings.changed.connect(self._gather)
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
            asked = model.tree(), selection, model.selection
            model.lanes.background.stream(
                SOURCE, jobs.check_live, *asked, item=self._take, failed=self._fail, owner=self
            )

    def _fail(self, error: WorkbenchError) -> None:
        self._take(Report().joined([error.finding]))

    def _take(self, item: JobProgress | Report) -> None:
        if isinstance(item, JobProgress):
            self._set_progress(item if item.slow else None)
            return
        self._own, self.checked = item, True
        self._model.findings.mute(item.silenced)
        self._model.findings.publish(SOURCE, [problem.finding for problem in (*item.problems, *item.folded)])
        self._set_progress(None)
        self._gather()

    def _set_progress(self, progress: JobProgress | None) -> None:
        if progress != self.progress:
            self.progress = progress
            self.progressed.emit()

    def _gather(self) -> None:
        self.report = self._own.joined(self._model.findings.listed())
        count = len(self.report.problems)
        self._model.set_badge(TAB, f"{count:,}" if count else "")
        self.changed.emit()
