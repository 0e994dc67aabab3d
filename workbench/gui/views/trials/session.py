"""The state of the trial set in one window: its plan, its results, and the run in progress."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench import jobs
from workbench.errors import WorkbenchError
from workbench.gui.core.live_query import LiveQuery
from workbench.gui.core.window_model import Model
from workbench.gui.views.trials.saved_endpoints import Endpoints
from workbench.gui.widgets.timers import timer
from workbench.providers.endpoints import Endpoint
from workbench.providers.replies import Waiting
from workbench.trials.reply_store import ReplyStore
from workbench.trials.results import Outcome, Results
from workbench.trials.run_plan import Plan, Side
from workbench.trials.runner import Progress, Runner, Step

_REDRAW_MS = 80


class Session(QObject):
    """Only `run` sends anything. `error` says why there is no plan; `progress` is set while a run goes on."""

    changed = Signal()

    def __init__(self, model: Model, sides: Callable[[], Sequence[Side]], query: LiveQuery) -> None:
        super().__init__(query)
        self._model, self._sides, self._query = model, sides, query
        self._runner = Runner()
        self._lane = model.lanes.new_lane()
        self._store = ReplyStore.of(model.folder)
        self._redraw = timer(self, _REDRAW_MS, self.changed)
        self.runs = 1
        self.results: Results | None = None
        self.error: WorkbenchError | None = None
        self.progress: Progress | None = None
        self.waiting = ""
        model.closing.connect(self._runner.close)

    def replan(self) -> None:
        """Count the requests, and show the replies that are stored for them."""
        if self.progress is None:
            self._plan(self._show_stored)

    def run(self, afresh: bool, only: str | None = None) -> None:
        """`only` is the name of one trial."""
        if self.progress is None:
            self.progress = Progress(0, 0)
            self._plan(partial(self._start, afresh, only))
            self.changed.emit()

    def stop(self) -> None:
        if self.progress is not None:
            self._runner.stop()
            if not self._lane.busy("run"):
                self._finish()

    def _plan(self, done: Callable[[Plan], None]) -> None:
        model = self._model
        endpoint = model.service(Endpoints).current or Endpoint("", "")
        try:
            arguments = (model.tree(), model.selection, self._sides(), endpoint, self._store, self.runs)
        except WorkbenchError as error:
            self._fail(error)
        else:
            self._query.cancel()  # more replies may have been stored since the same was asked
            self._query.run(jobs.plan_workspace, *arguments, done=done, failed=self._fail)

    def _adopt(self, plan: Plan) -> None:
        """Unless the plan asks for something new, the results stay, errors and all."""
        self.error = None
        if self.results and self.results.plan.asks_the_same(plan):
            self.results.plan = plan
        else:
            self.results = Results(plan)
        self._lane.cancel("stored")

    def _show_stored(self, plan: Plan) -> None:
        self._adopt(plan)
        steps = self._runner.stored(plan)
        self._lane.stream("stored", lambda: steps, item=self._take_stored, done=self.changed.emit, owner=self)
        self._redraw.start()

    def _take_stored(self, step: Step) -> None:
        if self.results and isinstance(step, Outcome):
            known = self.results.outcomes(step.side, step.trial)
            if all(outcome.run != step.run for outcome in known):
                self._take(step)

    def _start(self, afresh: bool, only: str | None, plan: Plan) -> None:
        self._adopt(plan)
        names = [spec.name for spec in plan.trials]
        if not self.results or (only is not None and only not in names):
            self._finish()
            return
        trial = None if only is None else names.index(only)
        self.results.forget(trial)
        self.progress = Progress(0, len(plan.to_send(afresh, trial)))
        steps = self._runner.run(plan, afresh, trial)
        self._lane.stream("run", lambda: steps, item=self._take, done=self._finish, failed=self._break, owner=self)
        self.changed.emit()

    def _take(self, step: Step) -> None:
        if isinstance(step, Outcome) and self.results:
            self.results.add(step)
        elif isinstance(step, Progress):
            self.progress, self.waiting = step, ""
        elif isinstance(step, Waiting):
            self.waiting = str(step)
        elif isinstance(step, WorkbenchError):
            self._model.report(step)
        if not self._redraw.isActive():
            self._redraw.start()

    def _finish(self) -> None:
        self.progress, self.waiting = None, ""
        self.changed.emit()
        self.replan()

    def _break(self, error: WorkbenchError) -> None:
        self._model.report(error)
        self._finish()

    def _fail(self, error: WorkbenchError) -> None:
        self.error, self.progress = error, None
        self.changed.emit()
