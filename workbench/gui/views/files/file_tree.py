"""The folder as a tree. A folder's rows are made when it is opened, so that 50,000 files cost nothing."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterator

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QDropEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTreeWidget, QTreeWidgetItem

from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.panes.editor.file_tabs import UNSAVED
from workbench.gui.widgets.labels import tooltip
from workbench.gui.widgets.styling import styled
from workbench.i18n import mark, tr

_PATH = Qt.ItemDataRole.UserRole
_MOST_MATCHES = 500
_KINDS = {"entry": mark("entry"), "persona": mark("persona"), "skill": mark("skill"), "rule": mark("rule")}
_OWN_KEYS = (Qt.Key.Key_F2, Qt.Key.Key_Delete)


class FileTree(QTreeWidget):
    """A folder's path ends in `/`, except in the signals."""

    rename_asked = Signal(str)
    delete_asked = Signal(str)
    move_asked = Signal(str, str)

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._paths: tuple[str, ...] = ()
        self._filter = ""
        self._expanded: set[str] = set()
        self.rows: dict[str, QTreeWidgetItem] = {}
        styled(self, surface="window")
        self.setObjectName("files")
        self.setAccessibleName(tr("Files"))
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setExpandsOnDoubleClick(False)
        self.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(0)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.itemExpanded.connect(self._open_folder)
        self.itemCollapsed.connect(lambda item: self._expanded.discard(self.path_of(item)))
        model.project_changed.connect(self._decorate_all)
        model.documents.state_changed.connect(self._decorate)
        theme.signals.changed.connect(self._decorate_all)

    def path_of(self, item: QTreeWidgetItem | None) -> str:
        return item.data(0, _PATH) if item else ""

    def set_files(self, paths: tuple[str, ...], filter: str) -> None:
        """With a filter, the matching files are listed flat."""
        if (paths, filter) == (self._paths, self._filter):
            return
        self._paths, self._filter = paths, filter
        current, top = self.path_of(self.currentItem()), self.verticalScrollBar().value()
        self.rows = {}
        self.clear()
        if words := filter.casefold().split():
            files = (path for path in paths if not path.endswith("/"))
            for path in [path for path in files if all(word in path.casefold() for word in words)][:_MOST_MATCHES]:
                self._add(self.invisibleRootItem(), path, path)
        else:
            self._fill(self.invisibleRootItem(), "")
        if current in self.rows:
            self.setCurrentItem(self.rows[current])
        self.doItemsLayout()
        self.verticalScrollBar().setValue(top)

    def point_to(self, path: str) -> None:
        for index, character in enumerate(path):
            if character == "/" and path[: index + 1] in self.rows:
                self.rows[path[: index + 1]].setExpanded(True)
        if path in self.rows:
            self.setCurrentItem(self.rows[path])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and event.key() in _OWN_KEYS:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        path = self.path_of(self.currentItem()).rstrip("/")
        if path and event.key() in _OWN_KEYS:
            (self.rename_asked if event.key() == Qt.Key.Key_F2 else self.delete_asked).emit(path)
        else:
            super().keyPressEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        """The rows stay as they are: they follow the disk once the move is confirmed."""
        path = self.path_of(self.currentItem()).rstrip("/")
        folder = posixpath.dirname(self.path_of(self.itemAt(event.position().toPoint())))
        event.setDropAction(Qt.DropAction.IgnoreAction)
        event.accept()
        self.setState(QAbstractItemView.State.NoState)
        if path and folder not in (path, posixpath.dirname(path)):
            self.move_asked.emit(path, posixpath.join(folder, posixpath.basename(path)))

    def _children(self, folder: str) -> Iterator[str]:
        paths, index = self._paths, bisect_left(self._paths, folder)
        while index < len(paths) and paths[index].startswith(folder):
            name, slash, _ = paths[index][len(folder) :].partition("/")
            if name:
                yield folder + name + slash
            # "0" follows "/", so this skips all that the subfolder holds.
            index = bisect_left(paths, folder + name + "0") if slash else index + 1

    def _fill(self, parent: QTreeWidgetItem, folder: str) -> None:
        for path in sorted(self._children(folder), key=lambda path: (not path.endswith("/"), path.casefold())):
            item = self._add(parent, path, path[len(folder) :].rstrip("/"))
            if path.endswith("/"):
                item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
                if path in self._expanded:
                    self._open_folder(item)
                    item.setExpanded(True)

    def _open_folder(self, item: QTreeWidgetItem) -> None:
        self._expanded.add(self.path_of(item))
        if not item.childCount():
            self._fill(item, self.path_of(item))

    def _add(self, parent: QTreeWidgetItem, path: str, name: str) -> QTreeWidgetItem:
        item = self.rows[path] = QTreeWidgetItem(parent, [name])
        item.setData(0, _PATH, path)
        item.setToolTip(0, tooltip(path))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._decorate(path)
        return item

    def _decorate_all(self) -> None:
        for path in self.rows:
            self._decorate(path)

    def _decorate(self, path: str) -> None:
        if (item := self.rows.get(path)) is None:
            return
        project, document = self._model.project, self._model.documents.get(path)
        file, folder = project.files.get(path), path.endswith("/")
        item.setIcon(0, theme.icon("folder" if folder else "lock" if path in project.locked else "file"))
        item.setForeground(0, theme.colour("text" if file or folder else "muted"))
        kind = tr(_KINDS[file.kind]) if file and file.kind in _KINDS else ""
        item.setText(1, f"{kind} {UNSAVED if document and document.dirty else ''}".strip() + " ")
        item.setForeground(1, theme.colour("muted"))
        item.setFont(1, theme.small_font())
