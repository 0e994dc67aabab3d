"""Compose's middle: the tabs of the open files over one editor."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from workbench.deferred import Deferred
from workbench.editing.workspace_paths import moved_path, within
from workbench.errors import WorkbenchError
from workbench.gui.core.navigation import Notice, RevealRequest
from workbench.gui.core.window_model import Model
from workbench.gui.panes.editor.feature import WRAP
from workbench.gui.panes.editor.file_tabs import FileTabs
from workbench.gui.widgets.buttons import MoreButton, add_item, context_menu, on_context_menu
from workbench.gui.widgets.dialogs import ask
from workbench.gui.widgets.empty import EmptyState
from workbench.gui.widgets.styling import column, stacked, styled, tab_after
from workbench.gui.widgets.tabbed_pane import PaneHeader
from workbench.gui.widgets.timers import timer
from workbench.i18n import tr

if TYPE_CHECKING:
    from workbench.gui.panes.editor.code_editor import CodeEditor
    from workbench.gui.panes.editor.source_view import SourceView

_MOST_RESTORED = 30
_LONGEST_WAIT_MS = 400  # for a first preview that is slow to come

_offer_conversion = Deferred("workbench.gui.services.convert_dialog.offer_conversion")


class EditorPane(QWidget):
    """A file that gets unsaved text anywhere in the window gets a tab, so that none is hidden.

    The editor and its libraries take longer to load than the preview, so it is built after the first one.
    """

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._closed: list[str] = []
        styled(self, surface="base")
        self.tabs = FileTabs(model)
        self._view: SourceView | None = None
        self.empty = EmptyState(
            tr("No file is open"),
            tr("Choose a layer or a file on the left, or click the preview."),
            [(tr("New file…"), partial(model.commands.trigger, "file.new"))],
        )
        self._pages = stacked(QWidget(), self.empty)
        self._listing = MoreButton(tr("Open files"), self._list_tabs)
        column(self, PaneHeader(self.tabs, self._listing), self._pages).setStretchFactor(self._pages, 1)
        self._restore_tabs()

        self.tabs.currentChanged.connect(self._show_current)
        self.tabs.tabBarClicked.connect(lambda: self.editor.setFocus())
        self.tabs.tabCloseRequested.connect(lambda index: self.close_file(self.tabs.paths[index]))
        on_context_menu(self.tabs, self._open_tab_menu)
        model.reveal_requested.connect(self.reveal)
        model.closing.connect(self._remember)
        # An edit that is saved at once, such as a rename's, needs no tab.
        model.documents.state_changed.connect(self._tab_if_unsaved, Qt.ConnectionType.QueuedConnection)
        model.documents.renamed.connect(self._rename)
        model.documents.removed.connect(self._remove)
        model.commands.bind("file.close", lambda: self.close_file(self.tabs.current))
        model.commands.bind("file.reopen", self._reopen)
        model.commands.bind("view.next_file", partial(self._step, 1))
        model.commands.bind("view.previous_file", partial(self._step, -1))
        model.commands.action("view.wrap").setChecked(model.settings.get(WRAP, True))
        for action in ("cut", "copy", "paste", "selectAll"):
            # The menu shows these keys, and each widget answers them in its own way.
            model.commands.action(f"edit.{action}").setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        model.assembly_changed.connect(self._built)
        waiting = timer(self, _LONGEST_WAIT_MS, self._built)
        waiting.start()
        model.closing.connect(waiting.stop)

    @property
    def editor(self) -> "CodeEditor":
        return self._built().editor

    def _built(self) -> "SourceView":
        if self._view is None:
            from workbench.gui.panes.editor.source_view import SourceView

            self._view = SourceView(self._model)
            self._view.editor.setObjectName("editor")
            self._pages.addWidget(self._view)
            self.setFocusProxy(self._view.editor)
            tab_after(self._listing, self._view)
            self._restore_file()
        return self._view

    def reveal(self, request: RevealRequest) -> None:
        self._built()
        try:
            self._model.documents.open(request.file)
        except WorkbenchError as error:
            convert = partial(_offer_conversion, self._model, request.file)
            actions = ((tr("Save as UTF-8…"), convert),) if error.rule == "not-text" else ()
            self._model.notify(Notice(str(error), "error", actions))
            return
        self.tabs.setCurrentIndex(self.tabs.add(request.file))
        self._show_current()
        if request.offset is not None:
            self.editor.select(request.offset, request.end)
        elif request.line:
            self.editor.go_to_line(request.line)
        self.editor.report_cursor()
        if request.focus:
            self.editor.setFocus()

    def close_file(self, path: str) -> None:
        documents = self._model.documents

        def save() -> None:
            if documents.save(path):
                self._close_tab(path)

        def discard() -> None:
            documents.revert(path)
            self._close_tab(path)

        if path in documents.edits():
            question = tr("{file} has unsaved changes.", file=path)
            ask(self, tr("Close tab"), question, [(tr("Save"), save), (tr("Discard changes"), discard)])
        elif path:
            self._close_tab(path)

    def _close_tab(self, path: str) -> None:
        self._closed.append(path)
        self._remove(path)

    def _close_saved(self, but: str = "") -> None:
        closing = [path for path in self.tabs.paths if path != but and path not in self._model.documents.edits()]
        for path in sorted(closing, key=lambda path: path == self.tabs.current):
            self._close_tab(path)

    def _remove(self, path: str) -> None:
        """Take away the tab of a file, or those of a folder."""
        self.tabs.blockSignals(True)
        for each in self.tabs.paths:
            if within(each, path):
                self.tabs.removeTab(self.tabs.paths.index(each))
        self.tabs.blockSignals(False)
        self._show_current()

    def _reopen(self) -> None:
        if self._closed:
            self.reveal(RevealRequest(self._closed.pop()))

    def _step(self, direction: int) -> None:
        if self.tabs.count():
            self.tabs.setCurrentIndex((self.tabs.currentIndex() + direction) % self.tabs.count())
            self.editor.setFocus()

    def _show_current(self) -> None:
        view = self._built()
        path, before = self.tabs.current, view.document
        try:
            view.show_file(path)
        except WorkbenchError as error:
            self._model.report(error)
            self._remove(path)
            return
        self._pages.setCurrentWidget(view if path else self.empty)
        if view.document is not before:
            self._model.set_cursor(path, *self.editor.selection())
            self._remember()

    def _tab_if_unsaved(self, path: str) -> None:
        document = self._model.documents.get(path)
        if document and document.dirty and path not in self.tabs.paths:
            self.tabs.add(path)
            self._show_current()

    def _rename(self, old: str, new: str) -> None:
        for index, path in enumerate(self.tabs.paths):
            self.tabs.setTabData(index, moved_path(path, old, new))
        self.tabs.retitle()
        self.editor.report_cursor()

    def _list_tabs(self, menu: QMenu) -> None:
        for path in self.tabs.paths:
            add_item(menu, path, partial(self.reveal, RevealRequest(path)), checked=path == self.tabs.current)
        menu.addSeparator()
        add_item(menu, tr("Close saved tabs"), self._close_saved, enabled=bool(self.tabs.count()))

    def _open_tab_menu(self, point: QPoint) -> None:
        if (index := self.tabs.tabAt(point)) >= 0:
            path, menu = self.tabs.paths[index], context_menu(self)
            add_item(menu, tr("Close tab"), partial(self.close_file, path))
            add_item(menu, tr("Close other saved tabs"), partial(self._close_saved, path))
            menu.addSeparator()
            add_item(menu, tr("Show in Files"), partial(self._model.show, "files", RevealRequest(path)))
            add_item(menu, tr("Copy path"), partial(QApplication.clipboard().setText, path))
            menu.popup(self.tabs.mapToGlobal(point))

    def _take_first_focus(self) -> None:
        if self.editor.isVisible():
            self.editor.setFocus()

    def _remember(self) -> None:
        if self._view is None:
            return
        state = self._model.state
        state.set("editor.tabs", self.tabs.paths)
        state.set("editor.current", self.tabs.current)
        state.set("editor.offset", self.editor.selection()[0])

    def _restore_tabs(self) -> None:
        model = self._model
        known = filter(model.disk.exists, model.state.texts("editor.tabs")[-_MOST_RESTORED:])
        for path in (*known, *model.documents.edits()):
            self.tabs.add(path)
        if (current := model.state.get("editor.current", "")) in self.tabs.paths:
            self.tabs.setCurrentIndex(self.tabs.paths.index(current))

    def _restore_file(self) -> None:
        """Only the current file is read now; the others wait until they are shown."""
        state, current = self._model.state, self.tabs.current
        if current and current == state.get("editor.current", ""):
            self.reveal(RevealRequest(current, state.get("editor.offset", 0), focus=False))
            QTimer.singleShot(0, self, self._take_first_focus)
        self._show_current()
