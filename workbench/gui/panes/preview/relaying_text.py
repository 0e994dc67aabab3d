"""A text widget with a caret that reports what is typed, and never changes its own text."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence, QMouseEvent, QTextCursor

from workbench.gui.panes.preview.patched_text import PatchedText

_KEYS = QKeySequence.StandardKey
_HARMLESS = [keys for keys in _KEYS if keys.name.startswith(("MoveTo", "Select"))] + [_KEYS.Copy]
_ERASING = {_KEYS.Delete: (1, False), _KEYS.DeleteEndOfWord: (1, True), _KEYS.DeleteStartOfWord: (-1, True)}
_MODIFIERS = Qt.KeyboardModifier


class RelayingText(PatchedText):
    """Whoever can edit the text's sources connects to the signals. Each is about the present caret or selection."""

    typed = Signal(str)  # by a key, an input method or a paste; if empty, the selection is to go
    erased = Signal(int, bool)  # the direction, -1 or 1, and whether by a word
    undo_requested = Signal()
    redo_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(False)
        self.setTabChangesFocus(True)
        self.setCursorWidth(2)
        self.preedit = ""
        self._attributes: list[QInputMethodEvent.Attribute] = []

    def cut(self) -> None:
        if self.textCursor().hasSelection():
            self.copy()
            self.typed.emit("")

    def undo(self) -> None:
        self.undo_requested.emit()

    def redo(self) -> None:
        self.redo_requested.emit()

    def insertFromMimeData(self, source: QMimeData) -> None:
        if source.text():
            self.typed.emit(source.text())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        actions = {_KEYS.Cut: self.cut, _KEYS.Paste: self.paste, _KEYS.Undo: self.undo, _KEYS.Redo: self.redo}
        modifiers = event.modifiers() & ~(_MODIFIERS.ShiftModifier | _MODIFIERS.KeypadModifier)
        # AltGr is Ctrl with Alt on Windows.
        command = modifiers in (_MODIFIERS.ControlModifier, _MODIFIERS.MetaModifier)
        if event.text() >= " " and event.text() != "\x7f" and not command:
            self.typed.emit(event.text())
        elif any(map(event.matches, _HARMLESS)):
            before = self.textCursor().position()
            super().keyPressEvent(event)
            self._leave_marks(forwards=self.textCursor().position() >= before)
        elif action := next((action for keys, action in actions.items() if event.matches(keys)), None):
            action()
        elif erasing := next((how for keys, how in _ERASING.items() if event.matches(keys)), None):
            self.erased.emit(*erasing)
        elif event.key() == Qt.Key.Key_Backspace and not modifiers:
            self.erased.emit(-1, False)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not modifiers:
            self.typed.emit("\n")
        else:
            event.ignore()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        before = self.preedit
        self._draw_preedit("", [])
        self.preedit = ""
        if event.replacementLength():
            cursor, last = self.textCursor(), self.document().characterCount() - 1
            start = max(0, min(cursor.position() + event.replacementStart(), last))
            cursor.setPosition(start)
            cursor.setPosition(min(start + event.replacementLength(), last), QTextCursor.MoveMode.KeepAnchor)
            self.setTextCursor(cursor)
        replaces = event.replacementLength() or (event.preeditString() and not before)
        if event.commitString() or (replaces and self.textCursor().hasSelection()):
            self.typed.emit(event.commitString())
        selection = QInputMethodEvent.AttributeType.Selection
        self.preedit, self._attributes = event.preeditString(), [a for a in event.attributes() if a.type != selection]
        self._draw_preedit(self.preedit, self._attributes)

    @contextmanager
    def preedit_lifted(self) -> Iterator[None]:
        """Qt ties unfinished text to a place in a line, so it is put back after the text or the caret has moved."""
        self._draw_preedit("", [])
        yield
        self._draw_preedit(self.preedit, self._attributes)

    def _draw_preedit(self, text: str, attributes: list[QInputMethodEvent.Attribute]) -> None:
        # Qt would delete a selection.
        if self.preedit and not self.textCursor().hasSelection():
            super().inputMethodEvent(QInputMethodEvent(text, attributes))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # Qt would drag the selection, and delete it if it were dropped elsewhere.
        if event.button() == Qt.MouseButton.LeftButton and not event.modifiers() & _MODIFIERS.ShiftModifier:
            cursor = self.textCursor()
            cursor.clearSelection()
            self.setTextCursor(cursor)
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not self.textCursor().hasSelection():
            self._leave_marks(forwards=True)

    def _leave_marks(self, *, forwards: bool) -> None:
        """The caret steps over a mark, as it is no text."""
        cursor = self.textCursor()
        start = self.positions.from_qt(cursor.position())
        at = self.shown.outside_marks(start, forwards=forwards)
        if at != start:
            modes = QTextCursor.MoveMode
            cursor.setPosition(
                self.positions.to_qt(at), modes.KeepAnchor if cursor.hasSelection() else modes.MoveAnchor
            )
            self.setTextCursor(cursor)
