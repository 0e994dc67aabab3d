"""The count of problems in the status bar."""

from PySide6.QtGui import QIcon

from workbench.checks.report import SEVERITIES
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.services.checker import Checker
from workbench.gui.views.problems.problem_list import ICONS
from workbench.gui.widgets.buttons import LinkButton
from workbench.gui.widgets.labels import tooltip
from workbench.gui.widgets.styling import styled
from workbench.i18n import tr, trn


class ProblemCount(LinkButton):
    def __init__(self, model: Model) -> None:
        super().__init__("", lambda: model.show("problems"))
        self.setObjectName("problem-count")
        self._checker = model.service(Checker)
        self._checker.changed.connect(self._refresh)
        theme.signals.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        report = self._checker.report
        worst = next((severity for severity in SEVERITIES if report.count(severity)), None)
        if worst:
            self.set_text(trn("{n} problem", "{n} problems", len(report.problems)))
        elif self._checker.stopped:
            self.set_text(tr("Not checked"))
        else:
            self.set_text(report.all_clear() if self._checker.checked else tr("Checking…"))
        clean = self._checker.checked and not self._checker.stopped and not report.left_out
        self.setIcon(theme.icon(ICONS[worst], worst) if worst else theme.icon("check") if clean else QIcon())
        self.setToolTip(tooltip("\n".join([f"{report.summary()} · {report.scope()}", *report.caveats()])))
        styled(self, tone=worst if worst in ("error", "warning") else "muted")
