"""The card of an expert plugin: its picture and name, and the rest of its `plugin.json`, folded."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.errors import WorkbenchError
from workbench.files.yaml import yaml_edit
from workbench.files.yaml.loading import json_mapping
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.views.personas.avatar import AvatarButton
from workbench.gui.views.personas.field_controls import FieldList, Path
from workbench.gui.views.personas.form_link import Writer, takes_undo_key
from workbench.gui.views.personas.header_card import CARD_MARGINS
from workbench.gui.widgets.buttons import LinkButton
from workbench.gui.widgets.labels import ElidedLabel, tooltip
from workbench.gui.widgets.styling import column, row, styled
from workbench.i18n import tr
from workbench.personas.experts import plugin_folder

_ALWAYS_SHOWN = "displayName"


class ListingCard(QWidget):
    """`plugin.json` is a file of its own, so it has its own undo history. `toggled` says whether the details show."""

    toggled = Signal(bool)

    def __init__(self, model: Model, path: str) -> None:
        super().__init__()
        styled(self, role="card")
        self._model = model
        self.is_open = False
        self.writer = Writer(model.documents.open(path), self)
        self.avatar = AvatarButton(model, plugin_folder(path))
        self.avatar.picked.connect(lambda name: self._set(("avatar",), name, None))
        self.names, self.fields = FieldList(list), FieldList(list)
        for fields in (self.names, self.fields):
            fields.changed.connect(self._set)
            fields.removed.connect(lambda key: self._edit(partial(yaml_edit.remove, path=key), None))
        self._stand_in = ElidedLabel("", "title")
        self.details = LinkButton(tr("Plugin details"), lambda: self.set_open(not self.is_open), "muted")
        self.details.setToolTip(tooltip(path))
        top = row(None, gap=10)
        top.addWidget(self.avatar, 0, Qt.AlignmentFlag.AlignTop)
        top.addLayout(column(None, self._stand_in, self.names, row(None, self.details, None), gap=2), 1)
        column(self, top, self.fields, margins=CARD_MARGINS, gap=6)
        self.writer.changed.connect(self._refresh)
        self._refresh()

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        self._refresh()
        self.toggled.emit(is_open)

    def event(self, event: QEvent) -> bool:
        return takes_undo_key(event, self._travel) or super().event(event)

    def _travel(self, back: bool) -> None:
        self.writer.travel(back)

    def _refresh(self) -> None:
        values = json_mapping(self.writer.document.text)
        self.avatar.show_picture(values.get("avatar"))
        self._stand_in.setText(str(values.get("name", "")))
        self._stand_in.setVisible(_ALWAYS_SHOWN not in values)
        self.names.show_values({key: value for key, value in values.items() if key == _ALWAYS_SHOWN})
        self.fields.show_values({key: value for key, value in values.items() if key != _ALWAYS_SHOWN and self.is_open})
        self.details.setIcon(theme.icon("chevron-down" if self.is_open else "chevron-right"))

    def _set(self, path: Path, value: Any, box: object) -> None:
        self._edit(partial(yaml_edit.set_value, path=path, value=value), box)

    def _edit(self, change: Callable[..., str], box: object) -> None:
        document = self.writer.document
        try:
            self.writer.write(change(document.text, file=document.path, as_json=True), box)
        except WorkbenchError as error:
            self._model.report(error)
            box = None
        if box is None:
            self._refresh()
