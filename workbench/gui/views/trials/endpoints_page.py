"""The page of Preferences that lists endpoints, and holds the smallest size that providers cache."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSpinBox, QTreeWidgetItem, QWidget

from workbench.gui.core.window_model import Model
from workbench.gui.views.trials.endpoint_dialog import EndpointDialog
from workbench.gui.views.trials.saved_endpoints import Endpoints
from workbench.gui.widgets.buttons import Button
from workbench.gui.widgets.column_list import column_list
from workbench.gui.widgets.labels import Label, tooltip
from workbench.gui.widgets.styling import column, row
from workbench.i18n import tr
from workbench.providers.endpoints import Endpoint
from workbench.providers.keys import describe_key
from workbench.providers.request_parts import CACHE_MINIMUM_SETTING, DEFAULT_CACHE_MINIMUM


class EndpointsPage(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._endpoints = model.service(Endpoints)
        self._list = column_list(tr("Endpoints"), [tr("Name"), tr("Base URL"), tr("Key")], wide=1)
        self._list.setStyleSheet("QTreeView::item { padding: 4px 10px 4px 4px; }")
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.itemActivated.connect(self._edit)
        self._buttons = [Button(tr("Edit…"), self._edit), Button(tr("Remove"), self._remove)]
        add = Button(tr("Add an endpoint…"), lambda: EndpointDialog(self, self._endpoints).open())
        note = tr("The servers that trials can be sent to. They are your own settings: no folder can name one.")
        title = tr("Smallest prefix that providers cache, in tokens")
        minimum = QSpinBox(minimum=0, maximum=1_000_000, singleStep=512)
        minimum.setAccessibleName(title)
        minimum.setValue(min(max(model.settings.get(CACHE_MINIMUM_SETTING, DEFAULT_CACHE_MINIMUM), 0), 1_000_000))
        minimum.valueChanged.connect(partial(model.settings.set, CACHE_MINIMUM_SETTING))
        box = column(self, Label(note, "muted", wrap=True), self._list, margins=(12, 14, 12, 0), gap=8)
        box.addLayout(row(None, add, *self._buttons, None))
        box.addLayout(row(None, Label(title), minimum, None, margins=(0, 6, 0, 0)))
        self._endpoints.changed.connect(self._refill)
        self._refill()

    def _refill(self) -> None:
        self._list.clear()
        for endpoint in self._endpoints.all:
            item = QTreeWidgetItem(self._list, [endpoint.name, endpoint.url, describe_key(endpoint)])
            item.setToolTip(1, tooltip(endpoint.url))
            if endpoint == self._endpoints.current:
                self._list.setCurrentItem(item)
        for button in self._buttons:
            button.setEnabled(bool(self._endpoints.all))

    def _selected(self) -> Endpoint:
        return self._endpoints.all[self._list.currentIndex().row()]

    def _edit(self) -> None:
        EndpointDialog(self, self._endpoints, self._selected()).open()

    def _remove(self) -> None:
        self._endpoints.remove(self._selected())
