"""The strip that says how many requests a run takes, starts it, and shows its progress."""

from PySide6.QtWidgets import QCheckBox, QProgressBar, QSpinBox, QWidget

from workbench.gui.views.trials.session import Session
from workbench.gui.widgets.buttons import Button, Handler
from workbench.gui.widgets.labels import ElidedLabel, Label, tooltip
from workbench.gui.widgets.styling import row, styled
from workbench.i18n import tr
from workbench.trials.run_plan import MOST_RUNS


class RunBar(QWidget):
    def __init__(self, session: Session, run: Handler, export: Handler) -> None:
        super().__init__()
        styled(self, role="header")
        self._session = session
        self._runs = QSpinBox(minimum=1, maximum=MOST_RUNS, value=session.runs)
        self._runs.setAccessibleName(tr("Runs of each trial"))
        self._runs.valueChanged.connect(self._set_runs)
        self.afresh = QCheckBox(tr("Run afresh"))
        self.afresh.setToolTip(tooltip(tr("Ignore the stored replies, and send every request again.")))
        self.afresh.toggled.connect(self.refresh)
        self._count = ElidedLabel("", "muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(tr("Progress"))
        self._bar.setFixedSize(120, 8)
        # A button for each, so that a late click on Stop cannot start a run.
        self._run, self._stop = Button(tr("Run"), run, primary=True), Button(tr("Stop"), session.stop)
        self._export = Button(tr("Export…"), export)
        parts = (self._run, self._stop, self._bar, self._count, Label(tr("Runs of each trial"), "muted"), self._runs)
        row(self, *parts, self.afresh, self._export, margins=(12, 6, 10, 7), gap=10).setStretch(3, 1)

    def refresh(self) -> None:
        session, progress = self._session, self._session.progress
        results = None if session.error else session.results
        for widget in (self._runs, self.afresh):
            widget.setEnabled(progress is None)
        handed_over = self._run.hasFocus() and progress is not None
        self._stop.setVisible(progress is not None)
        if handed_over:
            self._stop.setFocus()
        self._run.setEnabled(progress is None and results is not None)
        self._bar.setVisible(progress is not None)
        self._export.setEnabled(progress is None and results is not None and bool(results.outcomes()))
        self._count.set_tone("warning" if session.waiting else "muted")
        if progress:
            self._bar.setRange(0, max(progress.total, 1))
            self._bar.setValue(progress.done)
            done = tr("{done} of {total} answered", done=progress.done, total=progress.total) if progress.total else ""
            self._count.setText(" · ".join(filter(None, (done, session.waiting))))
        else:
            self._count.setText(results.plan.describe(self.afresh.isChecked()) if results else "")

    def _set_runs(self, runs: int) -> None:
        self._session.runs = runs
        self._session.replan()
