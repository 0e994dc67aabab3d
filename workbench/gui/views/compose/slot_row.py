"""One slot in the Slots panel: its name, its control, and its menu."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QMenu,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QWidget,
)

from workbench.errors import FileError, WorkbenchError
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import Button, MoreButton, add_item
from workbench.gui.widgets.dialogs import choose_file
from workbench.gui.widgets.labels import ElidedLabel, tooltip
from workbench.gui.widgets.styling import row, styled
from workbench.i18n import mark, tr
from workbench.model.selection import FromFile
from workbench.model.slot_states import SlotState
from workbench.model.values import parse_value
from workbench.why.answers import Question

_ORIGINS = {
    "user": mark("You set this value. It is kept for you, not in the folder."),
    "scenario": mark("This value comes from the scenario."),
    "default": mark("This is the slot's default."),
    "persona": mark("This is the chosen persona."),
    "sample": mark("This is a made-up sample, so that the template renders. Edit it to give your own."),
    "unset": mark("This slot has no value."),
}


class SlotRow(QWidget):
    def __init__(self, model: Model, state: SlotState, *, nested: bool = False) -> None:
        super().__init__()
        self._model, self.state = model, state
        self._name = name = state.slot.name
        self._shown: SlotState | None = None
        self.label = ElidedLabel(name.partition(".")[2] if nested else name)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.label.setContentsMargins(18 * nested, 0, 0, 0)
        self.more = MoreButton(tr("More for {name}", name=name), self._fill_menu)
        self.control = self._make_control()
        self._box = row(self, self.label, self.control, self.more, gap=4)
        self._box.setStretch(0, 1)
        self._box.setStretch(1, 1)

    def show_state(self, state: SlotState) -> None:
        if state == self._shown:
            return
        before, self.state, self._shown = self.state, state, state
        if (state.control, state.slot.choices) != (before.control, before.slot.choices):
            old, self.control = self.control, self._make_control()
            self._box.replaceWidget(old, self.control)
            old.hide()
            old.deleteLater()
        control = styled(self.control, sample=state.origin == "sample")
        # What is being typed stays as it is, even where it reads back differently, as `1.` does.
        typing = control.hasFocus() and state.origin == "user"
        field = control.lineEdit() if isinstance(control, QComboBox) else control
        if isinstance(control, QCheckBox):
            control.setChecked(state.is_on)
            control.setText(tr("sample") if state.origin == "sample" else "")
        elif isinstance(control, QComboBox) and not control.isEditable():
            control.setCurrentIndex(control.findText(state.text))
        elif isinstance(control, _FieldButton):
            styled(control, tone="muted" if state.value in (None, "") else "").set_text(state.summary)
        elif isinstance(field, QLineEdit):
            field.setPlaceholderText(tr("not set") if state.value is None else tr("empty"))
            if not (typing and field.isModified()) and field.text() != state.text:
                field.setText(state.text)
                field.setCursorPosition(0)
                styled(field, invalid=False)
        self.label.set_tone("title" if state.origin == "user" else "")
        about = [self._name, state.slot.description, tr(_ORIGINS[state.origin]), state.file]
        self.setToolTip(tooltip("\n".join(filter(None, about))))
        control.setAccessibleDescription(tr(_ORIGINS[state.origin]))

    def _make_control(self) -> QWidget:
        kind = self.state.control
        control: QWidget
        if kind == "switch":
            control = QCheckBox()
            control.clicked.connect(self._switch)
        elif kind in ("choice", "suggest"):
            control = box = _Choices()
            box.addItems(self.state.slot.choices)
            box.setPlaceholderText(tr("not set"))
            box.textActivated.connect(self._type)
            if kind == "suggest":
                box.setLineEdit(field := QLineEdit())
                box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
                box.setCompleter(None)  # type: ignore[arg-type]
                field.textEdited.connect(self._type)
        elif kind == "line":
            control = QLineEdit()
            control.setMaxLength(2**30)
            control.textEdited.connect(self._type)
        else:
            control = styled(_FieldButton("", self._open_file if kind == "file" else self._edit), role="field")
        control.setAccessibleName(self._name)
        control.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return control

    def _set(self, value: Any) -> None:
        self._model.set_values({self._name: value})

    def _switch(self, on: bool) -> None:
        self._set(self.state.slot.on if on else self.state.slot.off)

    def _type(self, text: str) -> None:
        try:
            blank = not text.strip() and self.state.slot.type in ("number", "datetime")
            self._set(None if blank else parse_value(self._model.project, self._name, text))
        except WorkbenchError as error:
            self._model.notify(str(error))
            styled(self.control, invalid=True)
        else:
            styled(self.control, invalid=False)

    def _edit(self) -> None:
        from workbench.gui.views.compose.value_dialogs import edit_value

        edit_value(self._model, self.state)

    def _open_file(self) -> None:
        self._model.reveal(self.state.file)

    def _take_file(self, path: Path) -> None:
        model = self._model
        place = path.parent.resolve() / path.name
        if place.is_relative_to(model.folder):
            self._set(FromFile(place.relative_to(model.folder).as_posix()))
        else:
            remedy = tr("Copy it into the workspace, or paste its text.")
            model.report(FileError(tr("This file is outside the workspace."), remedy, file=str(path)))

    def _reset(self) -> None:
        self._forget_typing()
        self._model.select(self._model.chosen.without_value(self._name))

    def _put(self, value: Any) -> None:
        self._forget_typing()
        self._set(value)

    def _forget_typing(self) -> None:
        for field in self.findChildren(QLineEdit):
            field.setModified(False)

    def _fill_menu(self, menu: QMenu) -> None:
        model, state = self._model, self.state
        title = tr("Read {name} from a file", name=self._name)
        if state.control != "switch":
            add_item(menu, tr("Type a value instead…") if state.file else tr("Edit in a larger window…"), self._edit)
            add_item(menu, tr("From a file…"), partial(choose_file, model.window, title, model.folder, self._take_file))
            if state.slot.sample is not None and state.origin != "sample":
                add_item(menu, tr("Fill in a sample"), partial(self._put, state.slot.sample))
            menu.addSeparator()
        add_item(
            menu, tr("Unset"), partial(self._put, None), enabled=state.origin != "sample" and state.value is not None
        )
        add_item(menu, tr("Reset"), self._reset, enabled=self._name in model.chosen.values)
        menu.addSeparator()
        add_item(menu, tr("Why?"), partial(model.show, "why", Question(self._name)))


class _Choices(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the panel, and must not change a value on the way


class _FieldButton(Button):
    """Looks like a field, and opens what doesn't fit in one."""

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionButton()
        self.initStyleOption(option)
        option.text = self.fontMetrics().elidedText(option.text, Qt.TextElideMode.ElideRight, self.width() - 18)
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButton, option, painter, self)
