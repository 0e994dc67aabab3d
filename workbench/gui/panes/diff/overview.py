"""The strip beside a diff that shows where all its changes lie."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.diff.text_diff import NEW, OLD
from workbench.gui import theme
from workbench.gui.panes.diff.canvas import DiffCanvas
from workbench.i18n import tr

WIDTH = 12


class Overview(QWidget):
    """Removed lines are marked on its left half and added ones on its right. A click goes there."""

    def __init__(self, canvas: DiffCanvas) -> None:
        super().__init__()
        self.setAccessibleName(tr("Overview of the changes"))
        self.setFixedWidth(WIDTH)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._canvas = canvas
        self._marks: set[tuple[int, int, int]] = set()
        self._marks_for: tuple[object, ...] = ()
        canvas.moved.connect(self.update)
        canvas.verticalScrollBar().valueChanged.connect(lambda: self.update())

    def paintEvent(self, event: QPaintEvent) -> None:
        sheet, scale = self._canvas.sheet, self._scale()
        if self._marks_for != (basis := (sheet, round(sheet.tops[-1] * scale), round(scale, 3))):
            self._marks_for, tops = basis, sheet.tops
            self._marks = {
                (side, int(tops[index] * scale), max(2, int(tops[index + 1] * scale) - int(tops[index] * scale)))
                for index, strip in enumerate(sheet.strips)
                if strip.kind == "change"
                for side in (OLD, NEW)
                if strip.cells[side]
            }
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("window"))
            if scale < 1:
                top = int(self._canvas.verticalScrollBar().value() * scale)
                painter.fillRect(0, top, WIDTH, max(4, int(self.height() * scale)), theme.colour("selected"))
            colours = theme.colour("error"), theme.colour("success")
            for side, top, height in self._marks:
                painter.fillRect(2 + 5 * side, top, 4, height, colours[side])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._canvas.verticalScrollBar().setValue(int(event.position().y() / self._scale()) - self.height() // 2)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _scale(self) -> float:
        return min(1.0, self.height() / max(1, self._canvas.sheet.tops[-1]))
