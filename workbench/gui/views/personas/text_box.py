"""A text field that grows with its text and keeps every character."""

import math
import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QResizeEvent, QTextCursor, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu, QSizePolicy, QTextEdit, QWidget

from workbench.files.text_changes import change_between
from workbench.gui.views.personas.form_link import undo_direction
from workbench.gui.widgets.buttons import add_item, context_menu
from workbench.gui.widgets.positions import from_qt, raw_text, to_qt
from workbench.gui.widgets.styling import styled
from workbench.i18n import tr

# Qt would take these for the end of a block or a byte order mark.
_UNSAFE = re.compile("[\u2029\ufdd0\ufdd1\ufeff\ufffe]")


class TextBox(QTextEdit):
    """`typed` comes from the user only. The box has no undo history: its document has the only one.

    `on_key` sees each key first, and `on_paste` each pasted text with the offsets that it would replace; they return
    True to keep it. `fill_menu` adds rows to the context menu.
    """

    typed = Signal(str)

    def __init__(self, name: str = "", parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.value = ""
        self.on_key: Callable[[QKeyEvent], bool] = lambda _event: False
        self.on_paste: Callable[[int, int, str], bool] = lambda _start, _end, _text: False
        self.fill_menu: Callable[[QMenu], object] = lambda _menu: None
        self._showing = False
        styled(self, role="field")
        self.setAccessibleName(name)
        self.setAcceptRichText(False)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.document().setDocumentMargin(2)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.textChanged.connect(self._read_back)

    @property
    def offset(self) -> int:
        return from_qt(self.value, self.textCursor().position())

    def set_value(self, value: str) -> None:
        if value != self.value:
            offset = change_between(self.value, value).new_end if self.hasFocus() else 0
            self.value, self._showing = value, True
            self.setPlainText(_UNSAFE.sub("\ufffd", value))
            self._showing = False
            self.place(offset)

    def place(self, offset: int) -> None:
        cursor = self.textCursor()
        cursor.setPosition(to_qt(self.value, offset))
        self.setTextCursor(cursor)

    def undo(self) -> None:
        """The Edit menu calls this. The key travels up to the form that has the document."""
        self._press(Qt.Key.Key_Z)

    def redo(self) -> None:
        self._press(Qt.Key.Key_Y)

    def _press(self, key: Qt.Key) -> None:
        QApplication.sendEvent(self, QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.ControlModifier))

    def sizeHint(self) -> QSize:
        return QSize(120, self.fontMetrics().height() + 12)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.sizeHint().height())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and bracket_direction(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if undo_direction(event) is not None:
            event.ignore()
        elif not self.isReadOnly() and self.on_key(event):
            event.accept()
        elif is_enter(event) and not self.isReadOnly():
            # Shift+Enter would insert U+2028.
            self.textCursor().insertText("\n")
        elif not self._leave(event):
            super().keyPressEvent(event)

    def _leave(self, event: QKeyEvent) -> bool:
        """Up on the first line and Down on the last go on to the next box."""
        moves = {Qt.Key.Key_Up: QTextCursor.MoveOperation.Up, Qt.Key.Key_Down: QTextCursor.MoveOperation.Down}
        move = moves.get(Qt.Key(event.key()))
        if move is None or event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            return False
        if self.textCursor().movePosition(move):
            return False
        widget = self.nextInFocusChain() if event.key() == Qt.Key.Key_Down else self.previousInFocusChain()
        while widget is not None and not (isinstance(widget, TextBox) and widget.isVisible()):
            widget = widget.nextInFocusChain() if event.key() == Qt.Key.Key_Down else widget.previousInFocusChain()
        if widget is not None:
            rise = widget.mapToGlobal(widget.rect().topLeft()).y() - self.mapToGlobal(self.rect().topLeft()).y()
            if rise == 0 or (rise > 0) == (event.key() == Qt.Key.Key_Down):
                widget.setFocus()
        return True

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu, selected, writable = context_menu(self), self.textCursor().hasSelection(), not self.isReadOnly()
        add_item(menu, tr("Cut"), self.cut, enabled=selected and writable)
        add_item(menu, tr("Copy"), self.copy, enabled=selected)
        add_item(menu, tr("Paste"), self.paste, enabled=writable and self.canPaste())
        menu.addSeparator()
        if writable:
            self.fill_menu(menu)
        menu.popup(event.globalPos())

    def createMimeDataFromSelection(self) -> QMimeData:
        data, (start, end) = QMimeData(), self._selected()
        data.setText(self.value[start:end])
        return data

    def insertFromMimeData(self, source: QMimeData) -> None:
        text = re.sub(r"\r\n?", "\n", source.text()).replace("\0", "")
        if not self.on_paste(*self._selected(), text):
            self.textCursor().insertText(text)

    def _selected(self) -> tuple[int, int]:
        cursor = self.textCursor()
        return from_qt(self.value, cursor.selectionStart()), from_qt(self.value, cursor.selectionEnd())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        frame = self.contentsMargins().top() + self.contentsMargins().bottom()
        height = max(math.ceil(self.document().size().height()) + frame, self.sizeHint().height())
        if height != self.maximumHeight():
            self.setFixedHeight(height)

    def _read_back(self) -> None:
        if self._showing:
            return
        shown, now = _UNSAFE.sub("\ufffd", self.value), raw_text(self.document())
        if now != shown:
            start, old_end, new_end = change_between(shown, now)
            self.value = self.value[:start] + now[start:new_end] + self.value[old_end:]
            self.typed.emit(self.value)


def is_enter(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def holds(event: QKeyEvent, modifier: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier) -> bool:
    """Whether exactly this modifier is down."""
    return event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier == modifier


def alt_direction(event: QKeyEvent) -> int:
    """-1 for Alt+Up, 1 for Alt+Down, else 0."""
    steps = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
    return steps.get(Qt.Key(event.key()), 0) if holds(event, Qt.KeyboardModifier.AltModifier) else 0


def bracket_direction(event: QKeyEvent) -> int:
    """-1 for Ctrl+[, 1 for Ctrl+], else 0."""
    steps = {Qt.Key.Key_BracketLeft: -1, Qt.Key.Key_BracketRight: 1}
    return steps.get(Qt.Key(event.key()), 0) if holds(event, Qt.KeyboardModifier.ControlModifier) else 0


def is_alt_delete(event: QKeyEvent) -> bool:
    return event.key() == Qt.Key.Key_Delete and holds(event, Qt.KeyboardModifier.AltModifier)
