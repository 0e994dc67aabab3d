"""The strip beside the text: line numbers, a sign for each line with a finding, and a line along what is left out."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QLineF, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QTextCursor
from PySide6.QtWidgets import QWidget

from workbench.gui import theme

if TYPE_CHECKING:
    from workbench.gui.panes.editor.surface import Surface

_SIGN = 12
_LEFT, _RIGHT = 4, 8


class Gutter(QWidget):
    """`hovered` gives a point of the text and a point of the screen, for a tooltip."""

    hovered = Signal(QPoint, QPoint)

    def __init__(self, editor: "Surface") -> None:
        super().__init__(editor)
        self._editor = editor
        self._anchor = 0

    def wanted_width(self) -> int:
        digits = max(2, len(str(self._editor.blockCount())))
        return _LEFT + _SIGN + 2 + self._editor.fontMetrics().horizontalAdvance("9" * digits) + _RIGHT

    def paintEvent(self, event: QPaintEvent) -> None:
        editor = self._editor
        document, colouring = editor.shown, editor.colouring
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.colour("base"))
            if document is None or colouring is None:
                return
            painter.setFont(editor.font())
            current, height = editor.textCursor().blockNumber(), editor.fontMetrics().height()
            for block, area in editor.visible_blocks():
                if area.bottom() < event.rect().top() or area.top() > event.rect().bottom():
                    continue
                start = document.positions.from_qt(block.position())
                end = start + len(block.text())
                number = block.blockNumber()
                if number == current:
                    painter.fillRect(QRectF(0, area.top(), self.width(), area.height()), theme.colour("current_line"))
                painter.setPen(theme.colour("text" if number == current else "muted"))
                baseline = area.top() + block.layout().lineAt(0).ascent()
                label = str(number + 1)
                painter.drawText(
                    self.width() - _RIGHT - editor.fontMetrics().horizontalAdvance(label), round(baseline), label
                )
                if colouring.marks.cuts_in(start, end):
                    painter.fillRect(QRectF(self.width() - 4, area.top(), 2, area.height()), theme.colour("warning"))
                elif colouring.marks.left_out_in(start, end):
                    painter.setPen(QPen(theme.colour("faint"), 1, Qt.PenStyle.DotLine))
                    painter.drawLine(QLineF(self.width() - 3, area.top(), self.width() - 3, area.bottom()))
                if marks := [mark for mark in colouring.marks.marks_in(start, end) if mark.start >= start]:
                    severity = marks[-1].finding.severity
                    place = QRect(_LEFT, round(area.top()) + (height - _SIGN) // 2, _SIGN, _SIGN)
                    theme.icon("info" if severity == "hint" else severity, severity).paint(painter, place)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            self.hovered.emit(QPoint(0, event.pos().y()), event.globalPos())
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._anchor = self._line_at(event)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Clicking and dragging selects whole lines."""
        if event.buttons() & Qt.MouseButton.LeftButton:
            text = self._editor.document()
            first, last = map(text.findBlockByNumber, sorted((self._anchor, self._line_at(event))))
            cursor = QTextCursor(first)
            end = min(last.position() + last.length(), text.characterCount() - 1)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            self._editor.setTextCursor(cursor)
            self._editor.setFocus()

    def _line_at(self, event: QMouseEvent) -> int:
        return self._editor.cursorForPosition(QPoint(0, round(event.position().y()))).blockNumber()
