"""The main window: a top bar, a rail of views, and a status bar, around one folder's model."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from workbench.deferred import Deferred, load
from workbench.files.entry_names import file_of
from workbench.gui.core.features import Command, RequestHandler, all_features
from workbench.gui.core.window_model import Model
from workbench.gui.panes.feature_tabs import FeatureTabs
from workbench.gui.shell.host_bar import HostBar
from workbench.gui.shell.main_prompt_question import MainPromptQuestion
from workbench.gui.shell.menus import build_menus
from workbench.gui.shell.offer_banner import OfferBanner
from workbench.gui.shell.rail import Rail
from workbench.gui.shell.scan_progress import ScanProgress
from workbench.gui.shell.status_bar import NoticeBanner, StatusBar
from workbench.gui.shell.top_bar import TopBar
from workbench.gui.shell.welcome_strip import WelcomeStrip
from workbench.gui.widgets.styling import column, row, styled
from workbench.model import choices
from workbench.settings import remember_folder

HOME_VIEW = "compose"


class MainWindow(QMainWindow):
    """A window stays with its folder for life: opening another folder replaces the window."""

    closed = Signal()

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"{folder.name or folder} — Prompt Workbench")
        self.setAcceptDrops(True)
        self.model = model = Model(folder, self)
        self.current_view = ""
        self.first_file = ""
        self._closed = False
        self._views = {view.id: view for view in all_features().views}
        self._pages: dict[str, QWidget] = {}

        for number, view in enumerate(self._views.values(), 1):
            keys = f"Ctrl+{number}" if number < 10 else ""
            model.commands.add(Command(f"view.{view.id}", view.title, "view", keys, order=100 + number, show=view.id))
        model.commands.bind("quit", QApplication.closeAllWindows)
        self.top_bar = TopBar(model)
        self.host_bar = HostBar(model)
        self.rail = Rail(model, self._views.values())
        self.notices = NoticeBanner(model)
        self.offers = OfferBanner(model)
        self.question = MainPromptQuestion(model)
        self.scan = ScanProgress(model)
        self.status = StatusBar(model)
        self._stack = styled(QStackedWidget(), surface="base")
        body = row(None, self.rail, gap=0)
        views = column(None, WelcomeStrip(model), self.scan, self.notices, self.question, self.offers)
        views.addWidget(self._stack, 1)
        body.addLayout(views, 1)
        self.setCentralWidget(QWidget())
        column(self.centralWidget(), self.top_bar, self.host_bar).addLayout(body, 1)
        self.setStatusBar(self.status)
        build_menus(self, model)

        model.show_requested.connect(self._route)
        model.palette_requested.connect(partial(Deferred("workbench.gui.shell.palette.open_palette"), model))
        model.started.connect(self._start)
        last_view = model.state.get("view", HOME_VIEW)
        self.show_view(HOME_VIEW)
        if last_view in self._views:
            self.show_view(last_view)
        self._restore_geometry()
        remember_folder(model.settings, folder)

    def open_file(self, relative_path: str | os.PathLike[str]) -> None:
        """Show a file of the folder in the editor."""
        self.model.reveal(Path(relative_path).as_posix())

    def view(self, id: str) -> QWidget:
        """The page of a view, built if need be."""
        if id not in self._pages:
            self._pages[id] = self._views[id].create(self.model)
            self._stack.addWidget(self._pages[id])
        return self._pages[id]

    def show_view(self, id: str) -> QWidget:
        page = self.view(id)
        self.current_view = id
        self._stack.setCurrentWidget(page)
        self.rail.set_current(id)
        if id != self.model.state.get("view", HOME_VIEW):
            self.model.state.set("view", id)
        return page

    def _route(self, id: str, request: object) -> None:
        target = self.show_view(id) if id in self._views else self._show_tab(id)
        if request is not None and isinstance(target, RequestHandler):
            target.handle_request(request)

    def _show_tab(self, id: str) -> QWidget | None:
        for view in (self.current_view, HOME_VIEW):
            for pane in self.view(view).findChildren(FeatureTabs):
                if id in pane.ids:
                    self.show_view(view)
                    return pane.bring_up(id)
        return None

    def _start(self) -> None:
        """What the first preview didn't have to wait for. Each part starts alone, so a fault in one spares the rest."""
        model, features = self.model, all_features()
        first = next((entry for entry in model.project.entries if file_of(entry) == self.first_file), "")
        if first and self.first_file != file_of(model.assembly.entry):
            model.select(choices.with_entry(model.project, model.chosen, first))
        steps = [
            *(partial(self.top_bar.add_item, item) for item in features.top_items),
            *(partial(self.status.add_item, item) for item in features.status_items),
            *(partial(model.service, load(str(service))) for service in features.services),
        ]
        for step in steps:
            QTimer.singleShot(0, self, lambda step=step: self._closed or step())
        for error in filter(None, (model.settings.error, model.state.error)):
            model.report(error)

    def _restore_geometry(self) -> None:
        stored = QByteArray.fromBase64(self.model.settings.get("geometry", "").encode("ascii", "ignore"))
        if not self.restoreGeometry(stored):
            room = self.screen().availableGeometry()
            self.resize(min(1440, max(1100, room.width())), min(860, max(640, room.height() - 30)))

    def remember_geometry(self) -> None:
        self.model.settings.set("geometry", bytes(self.saveGeometry().toBase64().data()).decode())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closed:
            self._closed = True
            self.remember_geometry()
            self.model.close()
            self.closed.emit()
        super().closeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_path(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_path(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            # The window may be replaced, which has to wait until the drop is over.
            QTimer.singleShot(0, self, lambda: self.model.open_requested.emit(path))


def _dropped_path(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)
