"""Editing a long, structured or conversational value. The preview follows, and Cancel takes it back."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QPlainTextEdit, QScrollArea, QWidget

from workbench.errors import WorkbenchError
from workbench.files.yaml.loading import load_data
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import Button, IconButton, LinkButton
from workbench.gui.widgets.dialogs import FormDialog
from workbench.gui.widgets.forms import text_area
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.positions import raw_text
from workbench.gui.widgets.styling import clear, column, row, show_all
from workbench.i18n import tr, trn
from workbench.model.slot_states import SlotState
from workbench.model.values import parse_value

ROLES = ("system", "user", "assistant", "tool")


def edit_value(model: Model, state: SlotState) -> None:
    (ConversationDialog if state.control == "conversation" else TextDialog)(model, state).open()


class _ValueDialog(FormDialog):
    def __init__(self, model: Model, state: SlotState, read: Callable[[], Any]) -> None:
        super().__init__(model.window, state.slot.name, self._apply)
        self._model, self._state, self._read = model, state, read
        self._before = model.chosen
        self._edited = False
        self.resize(600, 440)
        if state.slot.description:
            self.body.addWidget(Label(state.slot.description, "muted", wrap=True))

    def _apply(self) -> None:
        if self._edited:
            self._model.set_values({self._state.slot.name: self._read()})

    def _changed(self) -> None:
        self._edited = True
        try:
            self._apply()
        except WorkbenchError as error:
            line = tr("Line {number}: ", number=error.line) if error.line else ""
            self.error.show_text(line + str(error))
        else:
            self.error.hide()

    def reject(self) -> None:
        self._model.select(self._before)
        super().reject()


class TextDialog(_ValueDialog):
    def __init__(self, model: Model, state: SlotState) -> None:
        super().__init__(model, state, self._value)
        self._structured = state.control in ("structured", "conversation")
        self.area = text_area(state.slot.name, state.text)
        self._size = Label("", "muted")
        if self._structured:
            self.area.setFont(theme.mono_font())
            self.area.setPlaceholderText(replace(state, value=state.slot.sample).text)
        self.body.addWidget(self.area, 1)
        self.body.addWidget(self._size)
        self.area.textChanged.connect(self._changed)
        self.area.textChanged.connect(self._measure)
        self._measure()
        self.area.setFocus()

    def _value(self) -> Any:
        text = raw_text(self.area.document())
        return load_data(text) if self._structured else parse_value(self._model.project, self._state.slot.name, text)

    def _measure(self) -> None:
        text = trn("{n} character", "{n} characters", len(raw_text(self.area.document())))
        budget = self._state.slot.budget
        if budget and budget.unit == "chars":
            text += " · " + tr("cut at {limit:,}", limit=budget.limit)
        self._size.setText(tr("JSON or YAML") if self._structured else text)


class ConversationDialog(_ValueDialog):
    """Keys other than the role and the text, such as tool calls, are kept, and can be edited as JSON."""

    def __init__(self, model: Model, state: SlotState) -> None:
        super().__init__(model, state, self._value)
        turns: list[Mapping[str, Any]] = state.value or state.slot.sample
        self._turns = [dict(turn) for turn in turns]
        self._key = "text" if any("text" in turn for turn in turns) else "content"
        self.areas: list[QPlainTextEdit] = []
        holder, scroll = QWidget(), QScrollArea(widgetResizable=True)
        self._box = column(holder, margins=(0, 0, 4, 0), gap=6)
        scroll.setWidget(holder)
        self.body.addWidget(scroll, 1)
        self.body.addLayout(row(None, LinkButton(tr("Add a message"), self._add), None))
        self.buttons.addButton(Button(tr("Edit as JSON"), self._as_json), QDialogButtonBox.ButtonRole.ResetRole)
        self._build()
        if state.value is None:
            self._changed()

    def _value(self) -> list[dict[str, Any]]:
        return [dict(turn) for turn in self._turns]

    def _build(self) -> None:
        clear(self._box)
        self.areas = []
        for index in range(len(self._turns)):
            self._add_row(index)
        self._box.addStretch(1)
        show_all(self._box)

    def _add_row(self, index: int) -> None:
        turn = self._turns[index]
        role = QComboBox()
        role.setAccessibleName(tr("Role of message {number}", number=index + 1))
        role.addItems(list(dict.fromkeys((*ROLES, turn["role"]))))
        role.setCurrentText(turn["role"])
        role.currentTextChanged.connect(lambda text: self._put(index, "role", text))
        area = text_area(tr("Message {number}", number=index + 1), turn.get(self._key) or "")
        area.setFixedHeight(area.fontMetrics().lineSpacing() * 3 + 14)
        area.textChanged.connect(lambda: self._put(index, self._key, raw_text(area.document())))
        up = IconButton("up", tr("Move up"), lambda: self._raise(index))
        up.setEnabled(index > 0)
        self.areas.append(area)
        self._box.addLayout(row(None, role, area, up, IconButton("trash", tr("Remove"), lambda: self._remove(index))))

    def _put(self, index: int, key: str, text: str) -> None:
        self._turns[index][key] = text
        self._changed()

    def _add(self) -> None:
        after_user = bool(self._turns) and self._turns[-1]["role"] == "user"
        self._turns.append({"role": "assistant" if after_user else "user", self._key: ""})
        self._rearranged()
        self.areas[-1].setFocus()

    def _raise(self, index: int) -> None:
        self._turns.insert(index - 1, self._turns.pop(index))
        self._rearranged()

    def _remove(self, index: int) -> None:
        del self._turns[index]
        self._rearranged()

    def _rearranged(self) -> None:
        self._build()
        self._changed()

    def _as_json(self) -> None:
        self.accept()
        TextDialog(self._model, replace(self._state, value=self._value())).open()
