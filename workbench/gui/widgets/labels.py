"""Labels, tooltips and captions that show every character of users' text."""

import html

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from workbench.gui.widgets.styling import styled
from workbench.shortening import shortened

_TOOLTIP_CHARS = 1200


def tooltip(text: str) -> str:
    """Text for `setToolTip`, which would otherwise read `<b>` and `<img>` as markup."""
    text = shortened(text, _TOOLTIP_CHARS)
    wrapping = "pre" if max(map(len, text.split("\n"))) < 70 else "pre-wrap"
    return f'<p style="white-space: {wrapping}">{html.escape(text)}</p>' if text else ""


def caption(text: str) -> str:
    """Text for a button, tab or menu row, which would otherwise read `&` as a mnemonic."""
    return text.replace("&", "&&")


class Label(QLabel):
    """`tone` is muted, accent, warning, error, success or title."""

    def __init__(self, text: str = "", tone: str = "", *, wrap: bool = False, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setText(text)
        self.set_tone(tone)

    def show_text(self, text: str) -> None:
        self.setText(text)
        self.show()

    def set_tone(self, tone: str) -> None:
        styled(self, tone=tone)


class ElidedLabel(Label):
    """One line that shrinks with an ellipsis, and then shows its whole text as a tooltip."""

    elide = Qt.TextElideMode.ElideRight

    def minimumSizeHint(self) -> QSize:
        return QSize(min(24, self.sizeHint().width()), super().minimumSizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and not self.toolTip() and self.sizeHint().width() > self.width():
            self.setToolTip(tooltip(self.text()))
            handled = super().event(event)
            self.setToolTip("")
            return handled
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text().replace("\n", " "), self.elide, area.width() + 1)
        with QPainter(self) as painter:
            painter.setPen(self.palette().color(self.foregroundRole()))
            painter.drawText(area, self.alignment(), text)
