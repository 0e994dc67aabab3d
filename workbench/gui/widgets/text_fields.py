"""Fields for one line and for a short message. Each has a name for screen readers."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from workbench.gui.widgets.positions import raw_text
from workbench.gui.widgets.styling import styled
from workbench.i18n import tr


def text_field(name: str, text: str = "", *, hint: str = "", clearable: bool = False) -> QLineEdit:
    field = QLineEdit(text, placeholderText=hint, clearButtonEnabled=clearable, maxLength=1_000_000)
    field.setAccessibleName(name)
    return field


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
