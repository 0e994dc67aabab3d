"""Brings changes on disk to the window, and says in the status bar how well they are being watched."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from workbench.files.watching import FolderWatcher
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.labels import Label, tooltip
from workbench.i18n import mark, tr
from workbench.model.project import MANIFEST

_STATES = {
    "starting": (mark("Watching for changes"), ""),
    "watching": (mark("Watching for changes"), mark("The preview follows what other programs save in this folder.")),
    "partial": (
        mark("Watching prompt files"),
        mark("This folder is too big to watch whole. New files elsewhere appear when you return to the window."),
    ),
    "failed": (
        mark("Not watching"),
        mark("The system refused to watch this folder. It is read again when you return to the window."),
    ),
    "gone": (mark("The folder is gone"), mark("Your open files are kept, and watching resumes when it is back.")),
}


class Watch(QObject):
    state_changed = Signal()
    _changed = Signal(object)
    _restated = Signal(str)

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model
        self.state = "starting"
        self._closed = False
        documents = model.documents
        self._watcher = FolderWatcher(model.folder, self._changed.emit, self._restated.emit, documents.opened_at)
        self._changed.connect(self._take_changes, Qt.ConnectionType.QueuedConnection)
        self._restated.connect(self._take_state, Qt.ConnectionType.QueuedConnection)
        model.settled.connect(self._follow)
        model.cursor_changed.connect(self._follow_if_new)
        documents.closed.connect(self._stop)
        if isinstance(app := QGuiApplication.instance(), QGuiApplication):
            app.applicationStateChanged.connect(self._catch_up)
        self._wanted: set[str] = set()
        self._follow()
        self._watcher.start()

    def _follow(self) -> None:
        model = self._model
        self._wanted = {MANIFEST, *model.project.files, *model.assembly.reads, *(each.path for each in model.documents)}
        self._watcher.follow(self._wanted)

    def _follow_if_new(self) -> None:
        if self._model.cursor[0] and self._model.cursor[0] not in self._wanted:
            self._follow()

    def _catch_up(self, state: Qt.ApplicationState) -> None:
        """Network drives, and folders that moved with their parents, change without an event."""
        if state != Qt.ApplicationState.ApplicationActive or self._closed or self.state == "starting":
            return
        if self.state == "partial":
            self._model.documents.refresh()
        elif self.state != "watching" or not self._model.folder.is_dir():
            self._watcher.restart()
        else:
            self._model.documents.recheck()
            self._watcher.recheck()

    def _take_changes(self, paths: frozenset[str]) -> None:
        if not self._closed:
            self._model.documents.refresh(paths)

    def _take_state(self, state: str) -> None:
        self.state = state
        self.state_changed.emit()

    def _stop(self) -> None:
        self._closed = True
        self._watcher.stop()


class WatchStatus(Label):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._watch = model.service(Watch)
        self._watch.state_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        state = self._watch.state
        text, hint = _STATES[state]
        self.setText(tr(text))
        self.setToolTip(tooltip(tr(hint) if hint else ""))
        self.set_tone("warning" if state in ("gone", "failed") else "muted")
