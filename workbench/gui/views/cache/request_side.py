"""Choosing one of the two requests of the Cache tab."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import MenuButton, add_item
from workbench.gui.widgets.labels import Label, caption, tooltip
from workbench.gui.widgets.styling import column, row
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import tr
from workbench.model import choices
from workbench.model.choices import message_of
from workbench.model.selection import Selection
from workbench.sweep.axes import Axis, mode_axes, optional_axes


class RequestSide(QWidget):
    """The window's selection, but for what is picked or typed here."""

    changed = Signal()

    def __init__(self, model: Model, title: str, message: str | None = None) -> None:
        super().__init__()
        self._model = model
        self._picked: dict[str, str] = {}
        self._typed = message
        self.picker = MenuButton(title, self._fill, flat=True)
        self.picker.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.picker.setMinimumWidth(60)
        self.message = text_field(tr("{side}: message", side=title), hint=tr("Type a user message"))
        column(self, self.message, gap=1).insertLayout(0, row(None, Label(title, "title"), self.picker, None, gap=4))
        self.message.textEdited.connect(self._type)

    def selection(self) -> Selection:
        project, selection = self._model.project, self._model.selection
        for axis, value in sorted(self._choices(), key=lambda choice: choice[0].kind != "scenario"):
            if axis.kind == "scenario":
                selection = choices.with_scenario(project, selection.without_value("message"), value)
            elif axis.kind == "mode":
                selection = choices.with_mode(project, selection, axis.name, value)
            else:
                selection = axis.applied(selection, value)
        if self._typed is not None:
            selection = replace(selection, values={**selection.values, "message": self._typed})
        return selection

    def refresh(self) -> None:
        title = " · ".join(axis.caption(value) for axis, value in self._choices()) or tr("as in the window")
        self.picker.set_text(title)
        self.picker.setToolTip(tooltip(tr("Pick another scenario, mode or switch for this request.")))
        if (text := message_of(self._model.project, self.selection())) != self.message.text():
            self.message.setText(text)
            self.message.setCursorPosition(0)

    def _axes(self) -> list[Axis]:
        axes = (*mode_axes(self._model.project), *optional_axes(self._model.project))
        return sorted(axes, key=lambda axis: axis.kind != "scenario")

    def _choices(self) -> list[tuple[Axis, str]]:
        """Those that the folder still offers."""
        return [(axis, self._picked[axis.name]) for axis in self._axes() if self._picked.get(axis.name) in axis.values]

    def _fill(self, menu: QMenu) -> None:
        add_item(menu, tr("As in the window"), self._reset, checked=not self._choices() and self._typed is None)
        menu.addSeparator()
        for axis in self._axes():
            submenu = menu.addMenu(caption(axis.title))
            for value in axis.values:
                add_item(submenu, value, partial(self._pick, axis, value), checked=self._picked.get(axis.name) == value)

    def _pick(self, axis: Axis, value: str) -> None:
        if self._picked.pop(axis.name, None) != value:
            self._picked[axis.name] = value
        if axis.kind == "scenario":
            self._typed = None
        self.changed.emit()

    def _reset(self) -> None:
        self._picked, self._typed = {}, None
        self.changed.emit()

    def _type(self, text: str) -> None:
        self._typed = text
        self.changed.emit()
