"""The status bar's word on how many combinations the unsaved edits change."""

from workbench.gui.core.window_model import Model
from workbench.gui.views.matrix.live_matrix import LiveMatrix
from workbench.gui.widgets.buttons import LinkButton
from workbench.gui.widgets.labels import tooltip
from workbench.gui.widgets.styling import styled
from workbench.i18n import tr

_LISTED = 12


class ReachButton(LinkButton):
    def __init__(self, model: Model) -> None:
        super().__init__("", lambda: model.commands.trigger("matrix.changed"))
        self.setObjectName("reach")
        self._live = model.service(LiveMatrix)
        self._live.changed.connect(self._show)
        model.tree_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        live, reach = self._live, self._live.reach
        tone, lines = "muted", [tr("Open the matrix")]
        if not live.has_edits:
            text = tr("No unsaved edits")
        elif live.overflow:
            text = tr("Unsaved edits · pin an axis to see what they change")
        elif live.stopped:
            text = tr("Unsaved edits · the matrix is stopped")
        elif reach is None or live.matrix is None:
            text = tr("Unsaved edits · finding what they change…")
        else:
            text = reach.summary()
            tone = "error" if reach.broken else "" if reach.changed else "muted"
            lines = [live.matrix.combination(index).label for index in list(reach.changed)[:_LISTED]]
            lines += ["…"] if len(reach.changed) > _LISTED else []
            lines = lines or [tr("With the slots as they are set now. Add a switch in the matrix to try it both ways.")]
        self.set_text(text)
        self.setToolTip(tooltip("\n".join(lines)))
        styled(self, tone=tone)
