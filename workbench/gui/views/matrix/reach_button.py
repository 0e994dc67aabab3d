"""The status bar's word on what the unsaved edits change. It runs the job that Compare and `workbench diff` run."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from workbench import jobs
from workbench.errors import WorkbenchError
from workbench.gui.core.navigation import CompareRequest
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import LinkButton
from workbench.gui.widgets.labels import tooltip
from workbench.gui.widgets.styling import styled
from workbench.i18n import tr
from workbench.shortening import first_items

if TYPE_CHECKING:
    from workbench.diff.outcome import TreeDiff

_LISTED = 12
_JOB = "reach"


class ReachButton(LinkButton):
    def __init__(self, model: Model) -> None:
        super().__init__("", lambda: model.show("compare", CompareRequest()))
        self.setObjectName("reach")
        self._model = model
        self._asked: object = None
        model.tree_changed.connect(self._forget)
        model.settled.connect(self._ask)
        self._forget()

    def _forget(self) -> None:
        """What was found about other text must not stand for this."""
        model = self._model
        model.lanes.background.cancel(_JOB)
        self._asked = None
        if model.tree() is model.disk:
            self._say(tr("No unsaved edits"))
        else:
            self._say(tr("Unsaved edits · finding what they change…"))

    def _ask(self) -> None:
        model = self._model
        asked = model.disk.key, model.tree().key, model.selection.key
        if model.ready and model.tree() is not model.disk and asked != self._asked:
            # The start of the window does without the diff's modules.
            from workbench.diff.outcome import TreeDiff

            self._asked, found = asked, TreeDiff()
            call = model.disk, model.tree(), model.selection
            model.lanes.background.stream(
                _JOB,
                jobs.list_changes,
                *call,
                item=found.take,
                done=lambda: self._show(found),
                failed=self._fail,
                owner=self,
            )

    def _show(self, found: "TreeDiff") -> None:
        lines = [f"{each.label}: {each.summary}" for each in found if each.changed]
        lines += [f"{run[0].file}: {run[0].reason}" for run in found.account.unrendered_runs()]
        tone = "error" if found.broken else "" if found.changed else "muted"
        self._say(found.reach(), tone, first_items(lines, _LISTED))

    def _fail(self, error: WorkbenchError) -> None:
        self._say(tr("Unsaved edits · what they change isn't known"), "", [str(error)])

    def _say(self, text: str, tone: str = "muted", lines: Sequence[str] = ()) -> None:
        if text != self.text() or lines:
            self.set_text(text)
            self.setToolTip(tooltip("\n".join(lines) or tr("Show all changes")))
            styled(self, tone=tone)
