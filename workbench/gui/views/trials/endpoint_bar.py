"""The endpoint and the model that messages are sent to."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from workbench.gui.core.window_model import Model
from workbench.gui.panes.diff.tree_picker import ElidedMenuButton
from workbench.gui.views.trials.endpoint_dialog import EndpointDialog
from workbench.gui.views.trials.saved_endpoints import Endpoints
from workbench.gui.widgets.buttons import add_item
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import row, styled
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import tr
from workbench.providers.endpoints import Endpoint


class EndpointBar(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._endpoints = model.service(Endpoints)
        self._picker = ElidedMenuButton(tr("Endpoint"), self._fill)
        self._name = text_field(tr("Model"), hint=tr("The model's name"))
        self._name.setFixedWidth(self.fontMetrics().averageCharWidth() * 36)
        self._name.editingFinished.connect(self._take_name)
        row(self, Label(tr("Send to"), "muted"), self._picker, self._name)
        self._endpoints.changed.connect(self._refresh)
        self._refresh()

    def ready(self) -> Endpoint | None:
        """The endpoint, if it names a model. Otherwise the user is asked for what is missing."""
        self._take_name()
        endpoint = self._endpoints.current
        if endpoint is None:
            self.add()
        elif not endpoint.model:
            styled(self._name, invalid=True).setFocus()
            self._model.notify(tr("Type the model's name first."))
        return endpoint if endpoint and endpoint.model else None

    def add(self) -> None:
        EndpointDialog(self, self._endpoints).open()

    def edit(self) -> None:
        EndpointDialog(self, self._endpoints, self._endpoints.current).open()

    def _take_name(self) -> None:
        self._endpoints.set_model(self._name.text())

    def _fill(self, menu: QMenu) -> None:
        current = self._endpoints.current
        for endpoint in self._endpoints.all:
            choose = partial(self._endpoints.choose, endpoint.name)
            add_item(menu, f"{endpoint.name}\t{endpoint.url}", choose, checked=endpoint == current)
        menu.addSeparator()
        if current:
            add_item(menu, tr("Edit {name}…", name=current.name), self.edit)
        add_item(menu, tr("Add an endpoint…"), self.add)

    def _refresh(self) -> None:
        current = self._endpoints.current
        self._picker.set_title(current.name if current else tr("No endpoint yet"))
        self._name.setVisible(current is not None)
        self._name.setText(current.model if current else "")
        self._name.setCursorPosition(0)
        styled(self._name, invalid=False)
