"""A field for a message of a few lines."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit

from workbench.gui.widgets.raw_text import raw_text
from workbench.gui.widgets.styling import styled
from workbench.i18n import tr


class MessageField(QPlainTextEdit):
    """With `sends`, Enter submits the message and Shift+Enter starts a line."""

    submitted = Signal()

    def __init__(self, text: str = "", *, sends: bool = False) -> None:
        super().__init__(text)
        self._sends = sends
        styled(self, role="field")
        self.setAccessibleName(tr("Message"))
        self.setTabChangesFocus(True)
        self.setFixedHeight(self.fontMetrics().height() * 4 + 12)

    def text(self) -> str:
        return raw_text(self.document())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self._sends and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.submitted.emit()
        else:
            self.insertPlainText("\n")
