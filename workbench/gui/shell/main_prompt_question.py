"""Asking which prompt is the main one, where the ranking can't tell."""

from functools import partial

from PySide6.QtCore import Qt

from workbench.deferred import Deferred
from workbench.files.entry_names import split_entry
from workbench.gui.core.navigation import Notice
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.banner import Banner
from workbench.i18n import tr
from workbench.model.choices import with_picked_entry
from workbench.model.project import MANIFEST

_save_entry = Deferred("workbench.gui.shell.save_to_folder.save_entry")

_LINK_CHARS = 60


class MainPromptQuestion(Banner):
    """The answer is remembered with the rest of the selection. Dismissing the question keeps the first."""

    def __init__(self, model: Model) -> None:
        super().__init__(closable=True, narrow=True)
        self._model = model
        model.project_changed.connect(self._refresh)
        model.selection_changed.connect(self._refresh)
        model.documents.saved.connect(self._stay_with_string)
        self.dismissed.connect(self._keep_first)

    def _stay_with_string(self, paths: frozenset[str]) -> None:
        """A string that is saved half typed leaves the ranking, which would show another prompt in its place."""
        model, error = self._model, self._model.assembly.error
        if error and error.file in paths and split_entry(model.good.entry)[1] and not model.chosen.entry:
            model.select(with_picked_entry(model.project, model.chosen, model.good.entry))

    def _refresh(self) -> None:
        model, chosen = self._model, self._model.chosen
        is_open = not (model.selection.entry or chosen.host or model.state.get("main_prompt_settled", False))
        if not (is_open and model.project.contenders):
            self.hide()
            return
        links = [(self._title(entry), partial(self._pick, entry)) for entry in model.project.contenders]
        another = tr("Another…"), model.commands.action("entry.choose").trigger
        self.show_message(tr("Which is the main prompt?"), "info", [*links, another])

    def _title(self, entry: str) -> str:
        metrics = self.fontMetrics()
        room = metrics.averageCharWidth() * _LINK_CHARS
        return metrics.elidedText(self._model.project.label(entry), Qt.TextElideMode.ElideLeft, room)

    def _pick(self, entry: str) -> None:
        model = self._model
        model.select(with_picked_entry(model.project, model.chosen, entry))
        text = tr("This window will remember it. Commands and your team go by {file}.", file=MANIFEST)
        model.notify(Notice(text, actions=((tr("Save it there"), partial(_save_entry, model, entry)),)))

    def _keep_first(self) -> None:
        self._model.state.set("main_prompt_settled", True)
