"""The strip beside a diff that shows where all its changes lie."""

from bisect import bisect_left
from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.diff.text_diff import NEW, OLD
from workbench.gui import theme
from workbench.gui.panes.diff.canvas import DiffCanvas
from workbench.gui.panes.diff.strip_heights import Sheet
from workbench.i18n import tr

WIDTH = 12


def _marks(sheet: Sheet, side: int, scale: float) -> Iterator[tuple[int, int]]:
    """The top and height of each. Of the changes that share a pixel, only the last is looked at."""
    tops, changed, at = sheet.tops, sheet.strips.changed[side], 0
    while at < len(changed):
        top = int(tops[changed[at]] * scale)
        at = max(at + 1, bisect_left(changed, (top + 1) / scale, key=tops.__getitem__))
        yield top, max(2, int(tops[changed[at - 1] + 1] * scale) - top)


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
            self._marks_for = basis
            self._marks = {(side, *mark) for side in (OLD, NEW) for mark in _marks(sheet, side, scale)}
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
