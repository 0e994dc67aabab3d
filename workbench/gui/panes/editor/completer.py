"""The list of completions under the cursor. It never takes the focus, so typing and input methods go on."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from workbench.editing.completion import Completion, complete_template
from workbench.editing.import_edits import complete_import
from workbench.editing.manifest_keys import complete_manifest
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.labels import tooltip
from workbench.gui.widgets.styling import styled
from workbench.i18n import tr
from workbench.model.project import MANIFEST

if TYPE_CHECKING:
    from workbench.gui.panes.editor.surface import Surface

_ROWS = 8
_STEPS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class Completer(QTreeWidget):
    def __init__(self, model: Model, editor: "Surface") -> None:
        super().__init__(editor)
        self._model, self._editor = model, editor
        self._completion = Completion()
        self.setObjectName("completions")
        self.setAccessibleName(tr("Completions"))
        styled(self, role="popup")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.itemClicked.connect(self.accept)
        self.hide()

    def offer(self, *, asked: bool = False) -> None:
        """Unless it is `asked` for, the list opens only once a name, a quoted path or an import has been begun."""
        editor = self._editor
        document, colouring = editor.shown, editor.colouring
        offset, end = editor.selection()
        found = Completion()
        if document and colouring and offset == end and not editor.isReadOnly():
            if document.path == MANIFEST:
                found = complete_manifest(document.text, offset, self._model.project)
            elif document.path in self._model.project.imports:
                found = complete_import(document.text, offset, document.path, self._model.project, self._model.tree())
            elif colouring.language.dialect and (state := colouring.state_at(editor.textCursor().blockNumber())):
                found = complete_template(document.text, offset, state, self._model.project, document.path)
            if not (asked or found.typed or document.text[offset - 1 : offset] in ('"', "'", "@")):
                found = Completion()
        self._completion = found
        if found.offers:
            self._fill()
        self.setVisible(bool(found.offers))

    def take_key(self, event: QKeyEvent) -> bool:
        if self.isHidden():
            return False
        if step := _STEPS.get(event.key()):
            self._choose((self.currentIndex().row() + step) % self.topLevelItemCount())
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab):
            return self.accept()
        elif event.key() == Qt.Key.Key_Escape:
            self.hide()
        else:
            return False
        return True

    def accept(self) -> bool:
        """False if the chosen text is there already, so that Enter still starts a new line."""
        found, editor = self._completion, self._editor
        offer, offset = found.offers[self.currentIndex().row()], editor.selection()[0]
        self.hide()
        if editor.shown is None or offer.text + offer.suffix == found.typed:
            return False
        start = offset - len(found.typed)
        editor.shown.replace(start, offset + found.trailing, offer.text + offer.suffix)
        editor.select(start + len(offer.text + offer.suffix))
        return True

    def _choose(self, row: int) -> None:
        self.setCurrentIndex(self.model().index(row, 0))

    def _fill(self) -> None:
        editor = self._editor
        self.clear()
        pitch = editor.fontMetrics().height() + 6
        for offer in self._completion.offers:
            item = QTreeWidgetItem(self, [offer.text + " ", offer.detail])
            item.setFont(0, editor.font())
            item.setSizeHint(1, QSize(QFontMetrics(theme.small_font()).horizontalAdvance(offer.detail) + 16, pitch))
            item.setFont(1, theme.small_font())
            item.setForeground(1, theme.colour("muted"))
            item.setToolTip(1, tooltip(offer.detail))
        self._choose(0)
        width = min(editor.width() - 8, self.sizeHintForColumn(0) + min(self.sizeHintForColumn(1), 360) + 28)
        height = self.sizeHintForRow(0) * min(_ROWS, self.topLevelItemCount()) + 2 * self.frameWidth()
        caret = editor.cursorRect().translated(editor.viewport().pos())
        left = caret.left() - editor.fontMetrics().horizontalAdvance(self._completion.typed) - 5
        below = caret.bottom() + 2 + height <= editor.height() or caret.top() < height
        top = caret.bottom() + 2 if below else caret.top() - height - 2
        self.setGeometry(max(4, min(left, editor.width() - width - 4)), top, width, height)
        self.raise_()
