"""The dialog for the dialect and its settings. The preview follows each change; the folder only on request."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QGridLayout, QLineEdit

from workbench.errors import WorkbenchError
from workbench.gui.core.window_model import Model
from workbench.gui.shell.save_to_folder import save_dialect
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.buttons import Button
from workbench.gui.widgets.dialogs import FormDialog
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.segmented import Segmented
from workbench.gui.widgets.styling import row
from workbench.gui.widgets.text_fields import text_field
from workbench.hosts.registry import DIALECTS
from workbench.i18n import mark, tr
from workbench.model.choices import with_advice

_SWITCHES = {
    "trim_blocks": mark("Drop the line break after a tag"),
    "lstrip_blocks": mark("Drop the indentation before a tag"),
    "keep_trailing_newline": mark("Keep each file's last line break"),
    "strip_result": mark("Trim both ends of the prompt"),
    "strip_headers": mark("Remove the --- header of each file"),
    "strict_undefined": mark("Fail on a slot that has no value"),
    "do": mark("Allow the do tag"),
    "loopcontrols": mark("Allow break and continue"),
}
_DELIMITERS = {"block": mark("Tags"), "variable": mark("Variables"), "comment": mark("Comments")}


def open_dialect(model: Model) -> None:
    DialectDialog(model).open()


class DialectDialog(FormDialog):
    def __init__(self, model: Model) -> None:
        super().__init__(model.window, tr("Dialect and settings"))
        self._model = model
        self.names = Segmented(tr("Dialect"), list(DIALECTS))
        self.names.chosen.connect(self._choose)
        self._about = Label("", "muted", wrap=True)
        self._advice = Banner(narrow=True)
        self.switches = {name: QCheckBox(tr(title)) for name, title in _SWITCHES.items()}
        self.fields: dict[str, QLineEdit] = {}

        grid = QGridLayout()
        grid.setHorizontalSpacing(14)
        for line, (name, box) in enumerate(self.switches.items()):
            box.clicked.connect(partial(self._switch, name))
            grid.addWidget(box, line, 0, 1, 2)
            grid.addWidget(Label(name, "muted"), line, 2)
        for line, (kind, title) in enumerate(_DELIMITERS.items(), len(self.switches)):
            grid.addWidget(Label(tr(title)), line, 0)
            grid.addWidget(self._field(f"{kind}_start_string"), line, 1)
            grid.addWidget(self._field(f"{kind}_end_string"), line, 2)
        line = grid.rowCount()
        grid.addWidget(Label(tr("Include roots")), line, 0)
        grid.addWidget(self._field("roots"), line, 1, 1, 2)
        self.fields["roots"].setPlaceholderText(tr("Found automatically. Or list folders, with commas."))
        self.body.addLayout(row(None, self.names, None))
        self.body.addWidget(self._about)
        self.body.addWidget(self._advice)
        self.body.addLayout(grid)
        self.buttons.addButton(Button(tr("Reset"), self._reset), QDialogButtonBox.ButtonRole.ResetRole)
        self.buttons.addButton(Button(tr("Save to folder"), self._save), QDialogButtonBox.ButtonRole.ActionRole)
        self.setMinimumWidth(540)
        model.project_changed.connect(self._show)
        self._show()

    def _field(self, name: str) -> QLineEdit:
        field = self.fields[name] = text_field(name)
        field.setToolTip(name)
        field.textEdited.connect(partial(self._set, name))
        return field

    def _show(self) -> None:
        model = self._model
        dialect = model.project.dialect
        self.names.set_value(dialect.name)
        self._about.setText(tr(dialect.about))
        for name, box in self.switches.items():
            box.setChecked(getattr(dialect, name))
        for name, field in self.fields.items():
            if not field.hasFocus():
                value = getattr(dialect, name)
                field.setText(value if isinstance(value, str) else ", ".join(value))
        self._advice.hide()
        for advice in model.project.advice[:1]:
            apply = partial(model.select, with_advice(model.chosen, advice))
            self._advice.show_message(advice.reason, "info", [(tr("Use these settings"), apply)])

    def _choose(self, name: str) -> None:
        self._model.select(replace(self._model.chosen, dialect=name, jinja={}))

    def _switch(self, name: str, _checked: bool = False) -> None:
        self._set(name, self.switches[name].isChecked())

    def _set(self, name: str, value: Any) -> None:
        chosen = self._model.chosen
        options = {**chosen.jinja, name: value}
        try:
            self._model.project.dialect.with_options(options)
        except WorkbenchError as error:
            self.error.show_text(str(error))
            return
        self.error.hide()
        self._model.select(replace(chosen, jinja=options))

    def _reset(self) -> None:
        self.error.hide()
        self.names.setFocus()
        self._model.select(replace(self._model.chosen, dialect=None, jinja={}))
        self._show()

    def _save(self) -> None:
        save_dialect(self._model)
        self.accept()
