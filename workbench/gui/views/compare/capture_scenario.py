"""Saving a capture's values as a scenario, after showing what will be written."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit

from workbench import jobs
from workbench.errors import UsageError, WorkbenchError
from workbench.files.lines import line_end, line_start
from workbench.files.text_changes import change_between
from workbench.gui import theme
from workbench.gui.core.saved_notice import say_saved
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.dialogs import FormDialog
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import styled
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import tr
from workbench.model.project import MANIFEST, NEW_MANIFEST, Project
from workbench.model.selection import Selection
from workbench.project.manifest.edit_settings import with_new_scenario
from workbench.shortening import first_items

_WARNINGS_LISTED = 5


class ScenarioDialog(FormDialog):
    """`project` is that of the selection's entry. Nothing can be saved until the text has been looked through."""

    def __init__(self, model: Model, project: Project, selection: Selection) -> None:
        super().__init__(model.window, tr("Save as a scenario"), self._save, tr("Save"))
        self._model, self._project, self._selection = model, project, selection
        self._secrets: list[tuple[int, str]] | None = None
        self.name = text_field(tr("Name"), self._free_name())
        self.conversation = QCheckBox(tr("Keep the conversation too"))
        self.conversation.setVisible("history" in selection.values and "history" not in project.shapes)
        self.written = styled(QPlainTextEdit(readOnly=True, tabChangesFocus=True), role="field")
        self.written.setAccessibleName(tr("What will be written"))
        self.written.setFont(theme.mono_font())
        self.warning = Label("", "warning", wrap=True)
        self.consent = QCheckBox(tr("Save it all the same"))
        caption = Label(tr("This goes into {file}, which others may read:", file=MANIFEST), "muted", wrap=True)
        for widget in (Label(tr("Name")), self.name, self.conversation, caption, self.written, self.warning):
            self.body.addWidget(widget)
        self.body.addWidget(self.consent)
        self.resize(620, 480)
        self.name.selectAll()
        self.name.textChanged.connect(self._preview)
        self.conversation.toggled.connect(self._preview)
        self.consent.toggled.connect(self._allow)
        self._take_secrets([])
        self._preview()

    def _free_name(self) -> str:
        taken = {scenario.name for scenario in self._project.scenarios}
        names = (f"{tr('captured')} {number}".removesuffix(" 1") for number in range(1, len(taken) + 2))
        return next(name for name in names if name not in taken)

    def _changed(self, text: str) -> str:
        selection = self._selection
        if self.conversation.isVisibleTo(self) and not self.conversation.isChecked():
            selection = selection.without_value("history")
        return with_new_scenario(text, self.name.text().strip(), self._project, selection)

    def _preview(self) -> None:
        before = self._model.tree().text(MANIFEST) or ""
        self._secrets = None
        self._allow()
        try:
            after = self._changed(before if before.strip() else NEW_MANIFEST)
        except WorkbenchError as error:
            self.error.show_text(str(error))
            return
        start, _, end = change_between(before, after)
        added = after[line_start(after, start) : line_end(after, max(start, end - 1))]
        self.error.hide()
        self.written.setPlainText(added)
        self._model.lanes.background.run(self, jobs.secrets_in, added, done=self._take_secrets, owner=self)

    def _take_secrets(self, found: list[tuple[int, str]]) -> None:
        self._secrets = found
        lines = [tr("Line {line}: {warning}", line=line, warning=warning) for line, warning in found]
        self.warning.setText("\n".join(first_items(lines, _WARNINGS_LISTED)))
        self.warning.setVisible(bool(found))
        self.consent.setVisible(bool(found))
        self._allow()

    def _allow(self) -> None:
        is_cleared = self._secrets is not None and (not self._secrets or self.consent.isChecked())
        if self.ok:
            self.ok.setEnabled(is_cleared and bool(self.name.text().strip()))

    def _save(self) -> None:
        model, name = self._model, self.name.text().strip()
        if any(scenario.name == name for scenario in model.project.scenarios):
            raise UsageError(tr("There is already a scenario named {name}.", name=name), tr("Choose another name."))
        if model.edit_manifest(self._changed):
            model.select(replace(model.chosen, scenario=name, entry=None, values={}, persona=None, without=frozenset()))
            say_saved(model)
