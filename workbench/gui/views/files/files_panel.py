"""The Files tab."""

import posixpath
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QTreeWidgetItem, QWidget

from workbench import jobs
from workbench.errors import WorkbenchError
from workbench.gui.core.live_query import LiveQuery
from workbench.gui.core.navigation import CompareRequest, RevealRequest
from workbench.gui.core.window_model import Model
from workbench.gui.services import file_actions, prompt_marks
from workbench.gui.views.files.file_tree import FileTree
from workbench.gui.widgets.buttons import IconButton, add_item, context_menu, on_context_menu
from workbench.gui.widgets.empty import EmptyState
from workbench.gui.widgets.styling import column, row
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import tr


class FilesPanel(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._paths: tuple[str, ...] = ()
        self._wanted = self._followed = model.cursor[0]
        self._problem = ""
        self.filter = text_field(tr("Filter files"), hint=tr("Filter files"))
        self.tree = FileTree(model)
        self.empty = EmptyState()
        self.empty.hide()
        new = IconButton("add", tr("New file…"), self._new_file)
        column(self, self.tree, self.empty).insertLayout(0, row(None, self.filter, new, margins=(10, 8, 8, 6), gap=4))
        self.setFocusProxy(self.tree)
        self.filter.textChanged.connect(self._show)
        self.filter.returnPressed.connect(lambda: self._open(self.tree.topLevelItem(0), focus=True))
        self.tree.itemClicked.connect(lambda item: self._open(item, focus=False))
        self.tree.itemActivated.connect(lambda item: self._open(item, focus=True))
        self.tree.rename_asked.connect(partial(file_actions.rename, model))
        self.tree.move_asked.connect(lambda old, new: file_actions.rename(model, old, new))
        self.tree.delete_asked.connect(partial(file_actions.delete, model))
        on_context_menu(self.tree, self._open_menu)
        self._query = LiveQuery(model, self, self._list, model.documents.disk_changed)
        model.cursor_changed.connect(self._follow_editor)

    def handle_request(self, request: RevealRequest) -> None:
        self.filter.clear()
        self._wanted = request.file
        self.tree.point_to(request.file)
        self.tree.setFocus()

    def _list(self) -> None:
        self._query.run(jobs.list_folder, self._model.disk, done=self._take, failed=self._fail)

    def _take(self, paths: tuple[str, ...], problem: str = "") -> None:
        newly_listed = self._wanted in paths and self._wanted not in self._paths
        self._paths, self._problem = paths, problem
        self._show()
        if newly_listed:
            self.tree.point_to(self._wanted)

    def _fail(self, error: WorkbenchError) -> None:
        self._take((), str(error))

    def _show(self) -> None:
        self.tree.set_files(self._paths, self.filter.text())
        if self._problem:
            self.empty.set_content(tr("The folder can't be listed"), self._problem)
        elif self._paths:
            self.empty.set_content(tr("No file matches"), "", [(tr("Clear the filter"), self.filter.clear)])
        else:
            self.empty.set_content(tr("This folder has no files yet"), "", [(tr("New file…"), self._new_file)])
        self.tree.setVisible(bool(self.tree.rows))
        self.empty.setVisible(not self.tree.rows)

    def _follow_editor(self) -> None:
        if self._model.cursor[0] != self._followed:
            self._wanted = self._followed = self._model.cursor[0]
            self.tree.point_to(self._wanted)

    def _new_file(self) -> None:
        file_actions.new_file(self._model, posixpath.dirname(self.tree.path_of(self.tree.currentItem())))

    def _open(self, item: QTreeWidgetItem | None, *, focus: bool) -> None:
        path = self.tree.path_of(item)
        if item and path.endswith("/"):
            # A double click is also a click, which has already turned the folder.
            if not (focus and QApplication.mouseButtons() & Qt.MouseButton.LeftButton):
                item.setExpanded(not item.isExpanded())
        elif path:
            self._model.reveal(path, focus=focus)

    def _open_menu(self, point: QPoint) -> None:
        model, menu = self._model, context_menu(self)
        place = self.tree.path_of(self.tree.itemAt(point))
        path = place.rstrip("/")
        add_item(menu, tr("New file…"), partial(file_actions.new_file, model, posixpath.dirname(place)))
        add_item(menu, tr("New folder…"), partial(file_actions.new_folder, model, posixpath.dirname(place)))
        if path and path == place:
            add_item(menu, tr("Duplicate…"), partial(file_actions.duplicate, model, path))
            add_item(menu, tr("History of this file"), partial(model.show, "compare", CompareRequest(history_of=path)))
            if prompt_marks.can_toggle(model, path):
                add_item(menu, prompt_marks.title(model, path), partial(prompt_marks.toggle, model, path))
        if path:
            menu.addSeparator()
            add_item(menu, tr("Rename…"), partial(file_actions.rename, model, path))
            add_item(menu, tr("Delete…"), partial(file_actions.delete, model, path))
            menu.addSeparator()
            add_item(menu, tr("Copy path"), partial(QApplication.clipboard().setText, path))
            add_item(menu, tr("Open containing folder"), partial(file_actions.open_containing, model.folder / path))
        menu.popup(self.tree.viewport().mapToGlobal(point))
