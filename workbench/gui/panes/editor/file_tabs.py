"""The row of open files."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QTabBar

from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import IconButton
from workbench.gui.widgets.labels import caption, tooltip
from workbench.gui.widgets.tabbed_pane import FlatTabs
from workbench.i18n import tr

UNSAVED = "●"
_LONGEST = 36


class FileTabs(FlatTabs):
    """Each tab holds a path. Unsaved text shows as a dot, and a conflict as an exclamation mark."""

    def __init__(self, model: Model) -> None:
        super().__init__(tr("Open files"))
        self._model = model
        self.setObjectName("editor-tabs")
        self.setMovable(True)
        self.setUsesScrollButtons(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionBehaviorOnRemove(QTabBar.SelectionBehavior.SelectPreviousTab)
        model.documents.state_changed.connect(self.retitle)
        model.project_changed.connect(self.retitle)

    @property
    def paths(self) -> list[str]:
        return [self.tabData(index) for index in range(self.count())]

    @property
    def current(self) -> str:
        return self.tabData(self.currentIndex()) or ""

    def add(self, path: str) -> int:
        """The file's tab, which is new if it had none. The first tab becomes current without a signal."""
        if path not in self.paths:
            blocked = self.blockSignals(True)
            index = self.addTab("")
            self.setTabData(index, path)
            button = IconButton("close", tr("Close tab"))
            button.clicked.connect(partial(self._close_by, button))
            button.setIconSize(QSize(10, 10))
            button.setFixedSize(16, 16)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.setTabButton(index, QTabBar.ButtonPosition.RightSide, button)
            self.blockSignals(blocked)
            self.retitle()
        return self.paths.index(path)

    def retitle(self) -> None:
        for index, path in enumerate(self.paths):
            document, label = self._model.documents.get(path), self._model.project.label(path)
            label = label if len(label) <= _LONGEST else "…" + label[1 - _LONGEST :]
            sign = "!" if document and document.conflict else UNSAVED if document and document.dirty else ""
            title = caption(f"{label} {sign}".strip())
            if title != self.tabText(index):
                self.setTabText(index, title)
                self.setAccessibleTabName(index, tr("{file}, unsaved", file=label) if sign else label)
            self.setTabToolTip(index, tooltip(path))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        index = self.tabAt(event.position().toPoint())
        if event.button() == Qt.MouseButton.MiddleButton and index >= 0:
            self.tabCloseRequested.emit(index)
        else:
            super().mouseReleaseEvent(event)

    def _close_by(self, button: IconButton) -> None:
        buttons = [self.tabButton(index, QTabBar.ButtonPosition.RightSide) for index in range(self.count())]
        self.tabCloseRequested.emit(buttons.index(button))
