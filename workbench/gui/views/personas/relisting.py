"""Keeping a host's list of plugins in step with a plugin whose own listing is saved."""

from PySide6.QtCore import QObject

from workbench.errors import WorkbenchError
from workbench.gui.core.window_model import Model


class Relisting(QObject):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model
        model.documents.saved.connect(self._follow)

    def _follow(self, saved: frozenset[str]) -> None:
        model = self._model
        for listing in (path for path in sorted(saved) if path.endswith("/plugin.json")):
            # Few saves come here, and the hosts take time to import.
            from workbench.personas.creation import relisted

            try:
                for path, text in relisted(model.tree(), model.project, listing).items():
                    document = model.documents.open(path)
                    had_edits = document.dirty
                    document.set_text(text)
                    if not had_edits:
                        model.documents.save(path)
            except WorkbenchError as error:
                model.report(error)
