"""Sees that no text is lost: writes drafts, and tells the user of each failed save and each conflict."""

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.deferred import Deferred
from workbench.errors import WorkbenchError
from workbench.gui.core.document import Document
from workbench.gui.core.navigation import Notice
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.timers import timer
from workbench.history.drafts import DraftBox, Unsaved
from workbench.i18n import tr

DRAFT_MS = 400

_explain_failures = Deferred("workbench.gui.panes.drafts.failed_saves.explain_failures")
_settle_conflict = Deferred("workbench.gui.panes.drafts.conflict.settle_conflict")


class Keeper(QObject):
    """`latest` is the document that got unsaved text last. `draft_settled`: an old draft was restored or discarded."""

    draft_settled = Signal()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model
        self.box = DraftBox(model.folder)
        self.latest: Document | None = None
        self._lane = model.lanes.new_lane()
        self._failures: list[tuple[str, WorkbenchError]] = []
        self._warned = False
        # The timer isn't restarted by each key, so drafts are written during steady typing too.
        self._due = timer(self, DRAFT_MS, self._write)
        documents = model.documents
        for signal in (documents.edited, documents.state_changed, documents.renamed, documents.removed):
            signal.connect(self._write_soon)
        documents.edited.connect(self._note_edit)
        documents.closed.connect(self._close)
        documents.save_failed.connect(self._note_failure)
        documents.save_conflicted.connect(self._settle)

    def unsaved(self) -> Unsaved:
        return {each.path: (each.text, each.base.text) for each in self._model.documents if each.dirty}

    def _note_edit(self, path: str) -> None:
        document = self._model.documents.get(path)
        if document and document.dirty:
            self.latest = document

    def _write_soon(self) -> None:
        if not self._due.isActive():
            self._due.start()

    def _write(self) -> None:
        self._lane.run("drafts", self.box.keep, self.unsaved(), failed=self._warn)

    def _warn(self, error: WorkbenchError) -> None:
        if not self._warned:
            self._warned = True
            text = tr("Drafts can't be kept, so save your edits before you close the window. {error}", error=error)
            self._model.notify(Notice(text, "warning"))

    def _close(self) -> None:
        self._due.stop()
        try:
            self.box.close(self.unsaved())
        except WorkbenchError as error:
            # The window is going, so the last resort has to stand without it.
            Deferred("workbench.gui.panes.drafts.failed_saves.offer_last_copy")(self.unsaved(), error)

    def _settle(self, path: str) -> None:
        _settle_conflict(self._model, self._model.documents.open(path))

    def _note_failure(self, path: str, error: WorkbenchError) -> None:
        """Saving all files on a full disk gives one message."""
        self._failures.append((path, error))
        QTimer.singleShot(0, self, self._explain)

    def _explain(self) -> None:
        failures, self._failures = self._failures, []
        if failures:
            _explain_failures(self._model, failures)
