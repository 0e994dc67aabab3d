"""The grip that drags a row or card, and the line whose remove button shows under the pointer."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QEnterEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from workbench.gui import theme
from workbench.gui.widgets.buttons import Handler, IconButton, context_menu
from workbench.i18n import tr


class Grip(QWidget):
    """A drag reports global positions, and a click opens the menu. The keyboard has both in the box beside it."""

    dragged = Signal(QPoint)
    dropped = Signal(QPoint)

    def __init__(self, fill_menu: Callable[[QMenu], object], parent: QWidget) -> None:
        super().__init__(parent)
        self._fill_menu = fill_menu
        self._pressed: QPoint | None = None
        self._dragging = False
        self.setFixedSize(14, self.fontMetrics().height() + 12)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setAccessibleName(tr("Drag to move, or click for more"))
        self.setToolTip(self.accessibleName())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("accent" if self._dragging else "faint"))
            for x in (4.5, 9.0):
                for y in (-4.5, 0.0, 4.5):
                    painter.drawEllipse(QPointF(x, self.height() / 2 + y), 1.2, 1.2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.globalPosition().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.globalPosition().toPoint()
        if self._pressed is None:
            return
        if self._dragging or (point - self._pressed).manhattanLength() >= QApplication.startDragDistance():
            self._dragging = True
            self.update()
            self.dragged.emit(point)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragging, self._dragging, self._pressed = self._dragging, False, None
        self.update()
        if dragging:
            self.dropped.emit(event.globalPosition().toPoint())
        else:
            menu = context_menu(self)
            self._fill_menu(menu)
            menu.popup(event.globalPosition().toPoint())


class Removable(QWidget):
    """Leave `ROOM` free at its right: a remove button shows there while the pointer is over this widget."""

    ROOM = 24

    def __init__(self, name: str, remove: Handler, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._name, self._remove = name, remove
        self._remover: IconButton | None = None

    def enterEvent(self, event: QEnterEvent) -> None:
        # A long form has hundreds of rows, and the pointer visits few.
        if self._remover is None:
            self._remover = IconButton("close", self._name, self._remove)
            self._remover.setParent(self)
            self._remover.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._remover.setFixedSize(self.ROOM - 4, self.fontMetrics().height() + 12)
        self._remover.move(self.width() - self._remover.width(), 0)
        self._remover.show()

    def leaveEvent(self, event: QEvent) -> None:
        if self._remover:
            self._remover.hide()
