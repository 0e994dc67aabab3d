"""The form that adds or changes a trial."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QLineEdit, QScrollArea, QWidget

from workbench.errors import WorkbenchError
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import IconButton, LinkButton
from workbench.gui.widgets.dialogs import FormDialog
from workbench.gui.widgets.forms import choice_box, form_layout
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import column, row
from workbench.gui.widgets.text_fields import MessageField, text_field
from workbench.i18n import mark, tr
from workbench.model.persona_names import persona_names
from workbench.model.project import MANIFEST
from workbench.trials.edit_trials import expectation, put_trial
from workbench.trials.specs import KINDS, Expect, Spec

_PROMPTS = {
    "contains": mark("Text; upper and lower case differ"),
    "lacks": mark("Text; upper and lower case differ"),
    "matches": mark("A regular expression; (?i) ignores case"),
    "max_chars": mark("A number"),
    "calls": mark("The tool's name"),
    "no_recital": mark("Words in a row; 12 unless given"),
}


class _ExpectRow(QWidget):
    def __init__(self, expect: Expect) -> None:
        super().__init__()
        self.kind = choice_box(KINDS, expect.kind)
        self.kind.setAccessibleName(tr("Kind of expectation"))
        self.value = text_field(tr("Expected value"), "" if expect.value is True else str(expect.value))
        self.kind.currentIndexChanged.connect(self._follow_kind)
        row(self, self.kind, self.value, IconButton("close", tr("Remove this expectation"), self._leave))
        self._follow_kind()

    def read(self) -> Expect:
        return expectation(self.kind.currentData(), self.value.text())

    def _leave(self) -> None:
        self.hide()
        self.deleteLater()

    def _follow_kind(self) -> None:
        prompt = _PROMPTS.get(self.kind.currentData())
        self.value.setEnabled(prompt is not None)
        self.value.setPlaceholderText(tr(prompt) if prompt else "")


class TrialDialog(FormDialog):
    """`saved` is the trial's name, once it is in the manifest."""

    def __init__(self, parent: QWidget, model: Model, old: Spec | None = None) -> None:
        super().__init__(parent, tr("Edit the trial") if old else tr("Add a trial"), self._save, tr("Save"))
        self._model, self._old, self.saved = model, old, ""
        project = model.project
        spec = self._spec = old or Spec("", expect=(Expect("contains", ""),))
        content = QWidget()
        self._form = form_layout()
        self._form.setSpacing(8)
        self._name = QLineEdit(spec.name)
        self._message = MessageField(spec.message)
        self._add(tr("Name"), self._name)
        self._add(tr("Message"), self._message)
        self._scenario = self._choice(tr("Scenario"), {one.name: one.name for one in project.scenarios}, spec.scenario)
        self._persona = self._choice(tr("Persona"), persona_names(project), spec.persona)
        offered = {mode.name: (tr(mode.label) or mode.name, mode.values) for mode in project.modes}
        offered |= {name: (name, ()) for name in spec.modes if name not in offered}
        self._modes = {
            name: self._choice(title, {value: value for value in values}, spec.modes.get(name))
            for name, (title, values) in offered.items()
        }
        if others := [*filter(None, [spec.entry]), *spec.values, *spec.without]:
            text = tr("Also set in the manifest: {names}.", names=", ".join(others))
            self._form.addRow("", Label(text, "muted", wrap=True))
        self._rows = column(None, gap=6)
        self._more = LinkButton(tr("Add an expectation"), lambda: self._add_row(Expect("contains", "")).setFocus())
        title, adding = Label(tr("The reply"), "title"), row(None, self._more, None)
        column(content, self._form, title, self._rows, adding, None, margins=(0, 0, 4, 0), gap=8)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(content)
        self.body.addWidget(scroll)
        for expect in spec.expect:
            self._add_row(expect)
        self.resize(600, min(600, content.sizeHint().height() + 160))
        self._name.setFocus()

    def _add(self, title: str, field: QWidget) -> None:
        field.setAccessibleName(title)
        self._form.addRow(Label(title), field)

    def _choice(self, title: str, options: Mapping[str, str], value: str | None) -> QComboBox:
        box = QComboBox(self)
        box.addItem(tr("As chosen in the window"), None)
        for option, label in {**({value: value} if value and value not in options else {}), **options}.items():
            box.addItem(label, option)
        box.setCurrentIndex(box.findData(value) if value else 0)
        if box.count() > 1:
            self._add(title, box)
        else:
            box.hide()
        return box

    def _add_row(self, expect: Expect) -> QWidget:
        line = _ExpectRow(expect)
        self._rows.addWidget(line)
        before = self._more.previousInFocusChain()
        for widget in (line.kind, line.value, *line.findChildren(IconButton), self._more):
            if before:
                self.setTabOrder(before, widget)
            before = widget
        return line.kind

    def _save(self) -> None:
        spec = replace(
            self._spec,
            name=self._name.text().strip(),
            message=self._message.text(),
            scenario=self._scenario.currentData(),
            persona=self._persona.currentData(),
            modes={name: box.currentData() for name, box in self._modes.items() if box.currentIndex()},
            expect=tuple(line.read() for line in self.findChildren(_ExpectRow) if not line.isHidden()),
        )
        # A first try on a copy raises here, where the form can show the error and keep what was typed.
        put_trial(self._model.tree().text(MANIFEST) or "", spec, self._old)
        if not self._model.edit_manifest(lambda text: put_trial(text, spec, self._old)):
            raise WorkbenchError(tr("The manifest couldn't be changed."), tr("The window's banner says why."))
        self.saved = spec.name
