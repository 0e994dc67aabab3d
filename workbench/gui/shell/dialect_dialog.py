"""The dialog for the dialect and its settings. The preview follows each change; the folder only on request."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QGridLayout, QLineEdit, QWidget

from workbench.errors import WorkbenchError
from workbench.gui.core.window_model import Model
from workbench.gui.shell.save_to_folder import save_dialect
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.buttons import Button
from workbench.gui.widgets.dialogs import FormDialog
from workbench.gui.widgets.forms import choice_box
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import row
from workbench.gui.widgets.text_fields import text_field
from workbench.hosts.registry import DIALECTS
from workbench.i18n import mark, tr
from workbench.model.choices import with_advice
from workbench.model.dialect_choices import (
    evidence_for,
    has_own_dialect,
    with_dialect_named,
    with_option,
    without_dialect,
)
from workbench.model.project import Evidence
from workbench.templating.dialects import Dialect

_SWITCHES = {
    "trim_blocks": mark("Drop the line break after a tag"),
    "lstrip_blocks": mark("Drop the indentation before a tag"),
    "keep_trailing_newline": mark("Keep each file's last line break"),
    "strip_result": mark("Trim both ends of the prompt"),
    "strip_source": mark("Trim each file before it is filled"),
    "strip_headers": mark("Remove the --- header of each file"),
    "strict_undefined": mark("Fail on a slot that has no value"),
    "do": mark("Allow the do tag"),
    "loopcontrols": mark("Allow break and continue"),
}
_DELIMITERS = {"block": mark("Tags"), "variable": mark("Variables"), "comment": mark("Comments")}
_LISTS = {
    "roots": (mark("Include roots"), mark("Found automatically. Or list folders, with commas.")),
    "replaced": (mark("Replaced names"), mark("Any name. Or list them, with commas.")),
}
_MOST_EVIDENCE = 3


def open_dialect(model: Model) -> None:
    DialectDialog(model).open()


class DialectDialog(FormDialog):
    def __init__(self, model: Model) -> None:
        super().__init__(model.window, tr("Dialect and settings"))
        self._model = model
        self.names = choice_box({name: _title(dialect) for name, dialect in DIALECTS.items()})
        self.names.setAccessibleName(tr("Dialect"))
        self.names.setMaxVisibleItems(len(DIALECTS))
        self.names.activated.connect(lambda: self._choose(self.names.currentData()))
        self.alone = QCheckBox(tr("For this prompt only"))
        self.alone.setChecked(has_own_dialect(model.project, model.selection))
        self._about = Label("", "muted", wrap=True)
        self.evidence = [Banner(narrow=True) for _ in range(_MOST_EVIDENCE)]
        self._advice = Banner(narrow=True)
        self.switches = {name: QCheckBox(tr(title)) for name, title in _SWITCHES.items()}
        self.fields: dict[str, QLineEdit] = {}
        self._rows: dict[str, list[QWidget]] = {}

        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(14)
        for name, box in self.switches.items():
            box.clicked.connect(partial(self._switch, name))
            self._add_row(name, (box, 2), (Label(name, "muted"), 1))
        for kind, title in _DELIMITERS.items():
            start, end = self._field(f"{kind}_start_string"), self._field(f"{kind}_end_string")
            self._add_row(f"{kind}_start_string", (Label(tr(title)), 1), (start, 1), (end, 1))
        for name, (title, hint) in _LISTS.items():
            self._add_row(name, (Label(tr(title)), 1), (self._field(name), 2))
            self.fields[name].setPlaceholderText(tr(hint))
        self.body.addLayout(row(None, self.names, self.alone, None))
        for widget in (self._about, *self.evidence, self._advice):
            self.body.addWidget(widget)
        self.body.addLayout(self._grid)
        self.body.addStretch()
        self.buttons.addButton(Button(tr("Reset"), self._reset), QDialogButtonBox.ButtonRole.ResetRole)
        self.buttons.addButton(Button(tr("Save to folder"), self._save), QDialogButtonBox.ButtonRole.ActionRole)
        self.setMinimumWidth(540)
        model.project_changed.connect(self._show)
        self._show()

    def _add_row(self, option: str, *cells: tuple[QWidget, int]) -> None:
        line, column = self._grid.rowCount(), 0
        for widget, width in cells:
            self._grid.addWidget(widget, line, column, 1, width)
            column += width
        self._rows[option] = [widget for widget, _ in cells]

    def _field(self, name: str) -> QLineEdit:
        field = self.fields[name] = text_field(name)
        field.setToolTip(name)
        field.textEdited.connect(partial(self._set, name))
        return field

    def _show(self) -> None:
        model = self._model
        dialect = model.project.dialect
        self.names.setCurrentIndex(self.names.findData(dialect.name))
        self.alone.setVisible(self.alone.isChecked() or len(model.project.prompts) > 1)
        self._about.setText(tr(dialect.about))
        for option, widgets in self._rows.items():
            for widget in widgets:
                widget.setVisible(dialect.takes_option(option))
        for name, box in self.switches.items():
            box.setChecked(getattr(dialect, name))
        for name, field in self.fields.items():
            if not field.hasFocus():
                value = getattr(dialect, name)
                field.setText(value if isinstance(value, str) else ", ".join(value))
                field.setCursorPosition(0)
        for banner in (*self.evidence, self._advice):
            banner.hide()
        for banner, found in zip(self.evidence, evidence_for(model.project, model.selection), strict=False):
            banner.show_message(f"{found.reason}\n{found.code}", "info", [(found.place, partial(self._go_to, found))])
        for advice in model.project.advice[:1]:
            apply = partial(model.select, with_advice(model.chosen, advice))
            self._advice.show_message(advice.reason, "info", [(tr("Use these settings"), apply)])

    def _go_to(self, found: Evidence) -> None:
        self.accept()
        self._model.reveal(found.file, line=found.line)

    def _choose(self, name: str) -> None:
        model = self._model
        model.select(with_dialect_named(model.project, model.chosen, name, self.alone.isChecked()))

    def _switch(self, name: str, _checked: bool = False) -> None:
        self._set(name, self.switches[name].isChecked())

    def _set(self, name: str, value: Any) -> None:
        model = self._model
        try:
            chosen = with_option(model.project, model.chosen, name, value, self.alone.isChecked())
        except WorkbenchError as error:
            self.error.show_text(str(error))
            return
        self.error.hide()
        model.select(chosen)

    def _reset(self) -> None:
        self.error.hide()
        self.names.setFocus()
        self._model.select(without_dialect(self._model.project, self._model.chosen))
        self._show()

    def _save(self) -> None:
        save_dialect(self._model)
        self.accept()


def _title(dialect: Dialect) -> str:
    return dialect.name if dialect.is_rendered else tr("{name} (not rendered)", name=dialect.name)
