"""The dialog that adds one of the user's own checks to the manifest."""

from collections.abc import Iterator

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter

from workbench.checks.fixes import EXPECTATIONS, modes_expression, new_check, with_check
from workbench.errors import FileError
from workbench.gui.core.features import MenuItem
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import LinkButton
from workbench.gui.widgets.dialogs import FormDialog
from workbench.gui.widgets.forms import choice_box, form_layout
from workbench.gui.widgets.labels import Label, tooltip
from workbench.gui.widgets.styling import row
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import tr
from workbench.model.assembly import Layer
from workbench.model.project import MANIFEST


class AddCheckDialog(FormDialog):
    def __init__(self, model: Model, key: str, value: str) -> None:
        super().__init__(model.window, tr("Add a check"), self._add, tr("Add"))
        self._model = model
        self.setMinimumWidth(540)
        self.kind = choice_box(EXPECTATIONS, key)
        self.kind.setAccessibleName(tr("The prompt"))
        self.value = text_field(tr("What to look for"), value)
        self._suggestions = QStringListModel(self)
        self.value.setCompleter(_completer(self._suggestions))
        self.whole_request = QCheckBox(tr("Look at every message, not only the system prompt"))
        self.when = text_field(tr("Only when"), hint=tr("Every combination, or a Jinja expression"))
        expression = modes_expression(model.project, model.selection, model.good.values)
        self.scenario = QComboBox()
        self.scenario.setAccessibleName(tr("Scenario"))
        self.scenario.addItem(tr("Every scenario"), "")
        for scenario in model.project.scenarios:
            self.scenario.addItem(scenario.name, scenario.name)
        shown, prompts = model.assembly.entry, model.project.prompts
        # With one prompt there is nothing to tell apart, and the check should hold for the next one too.
        has_choice = bool(shown) and prompts != (shown,)
        self.entry = text_field(tr("Applies to"), shown if has_choice else "", hint=tr("Every prompt"), clearable=True)
        self.entry.setToolTip(tooltip(tr("A prompt's path, or a pattern such as agents/*.md")))
        self.entry.setCompleter(_completer(QStringListModel(list(prompts), self)))
        self.name = text_field(tr("Name"), hint=tr("Shown when the check fails"))

        form = form_layout()
        form.addRow(tr("The prompt"), self.kind)
        form.addRow("", self.value)
        form.addRow("", self.whole_request)
        form.addRow(tr("Applies to"), self.entry)
        form.setRowVisible(self.entry, has_choice)
        form.addRow(tr("Only when"), when := row(None, self.when))
        if expression:
            when.addWidget(LinkButton(tr("Current modes"), lambda: self.when.setText(expression)))
        form.addRow(tr("Scenario"), self.scenario)
        form.setRowVisible(self.scenario, bool(model.project.scenarios))
        form.addRow(tr("Name"), self.name)
        self.body.addLayout(form)
        self.body.addWidget(
            Label(tr("It is kept in workbench.yaml, and runs as you type and in CI."), "muted", wrap=True)
        )
        self.kind.currentIndexChanged.connect(self._follow_kind)
        self._follow_kind()
        self.value.setFocus()

    def _follow_kind(self) -> None:
        key, assembly = self.kind.currentData(), self._model.good
        if key in ("includes", "excludes"):
            names = [layer.file or layer.name for layer in assembly.layers if layer.kind != "boundary"]
        else:
            names = [tool.name for tool in (*assembly.tools, *assembly.dropped_tools) if key.endswith("_tool")]
        self._suggestions.setStringList(list(dict.fromkeys(names)))
        self.value.setPlaceholderText(tr("For example, {value}", value=names[0]) if names else tr("What to look for"))
        self.whole_request.setEnabled(key in ("contains", "lacks", "matches", "max_tokens"))

    def _add(self) -> None:
        everywhere = self.whole_request.isEnabled() and self.whole_request.isChecked()
        key, scenario = self.kind.currentData(), self.scenario.currentData()
        check = new_check(self.name.text(), key, self.value.text(), self.when.text(), scenario, everywhere)
        if entry := self.entry.text().strip():
            check = {"name": check["name"], "entry": entry, **check}
        if not self._model.edit_manifest(lambda text: with_check(text, check)):
            raise FileError(tr("The check couldn't be added."), tr("Mend the manifest, then try again."), file=MANIFEST)
        self._model.notify(tr("Added the check “{name}” to workbench.yaml.", name=check["name"]))


def _completer(names: QStringListModel) -> QCompleter:
    completer = QCompleter(names, names.parent())
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    return completer


def add_check(model: Model, key: str = "contains", value: str | None = None) -> AddCheckDialog:
    """Without a value, the dialog starts from the line that is selected in the preview."""
    dialog = AddCheckDialog(model, key, model.selected_output.strip().partition("\n")[0] if value is None else value)
    dialog.open()
    return dialog


def layer_actions(model: Model, layer: Layer | None) -> Iterator[MenuItem]:
    if layer and layer.kind != "boundary":
        key = "includes" if layer.included else "excludes"
        yield MenuItem(tr("Add check…"), lambda: add_check(model, key, layer.file or layer.name))
