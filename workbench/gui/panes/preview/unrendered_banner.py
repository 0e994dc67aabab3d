"""The banner over a prompt whose syntax is recognised, but not rendered."""

from workbench.gui.core.window_model import Model
from workbench.gui.widgets.banner import Banner
from workbench.i18n import tr


class UnrenderedBanner(Banner):
    def __init__(self, model: Model) -> None:
        super().__init__(narrow=True)
        self.setObjectName("unrendered")
        self._model = model
        model.assembly_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        finding = self._model.good.unrendered
        if finding is None:
            self.hide()
        elif self.isHidden() or self.text() != finding.message:
            choose = tr("Choose another dialect…"), lambda: self._model.commands.action("dialect").trigger()
            self.show_message(finding.message, "warning", [choose])
