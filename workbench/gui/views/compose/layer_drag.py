"""Dragging a layer through the tree, to another place among its neighbours."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QTreeWidget, QTreeWidgetItem, QWidget

from workbench.deferred import Deferred
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.views.compose.layer_rows import KEY
from workbench.model.assembly import Layer

_EDGE = 16
_drop = Deferred("workbench.gui.views.compose.layer_commands.drop")


class LayerDropLine(QWidget):
    """Follows the mouse in the tree, and shows where the held layer would land. Escape calls the move off."""

    def __init__(self, model: Model, tree: QTreeWidget) -> None:
        super().__init__(tree)
        self._model, self._tree = model, tree
        self._held: tuple[Layer, QPoint] | None = None
        self._dragging = False
        self.hide()
        tree.installEventFilter(self)
        tree.viewport().installEventFilter(self)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("accent"))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape and self._dragging:
            self._let_go()
            return True
        if not isinstance(event, QMouseEvent) or watched is self._tree:
            return False
        point = event.position().toPoint()
        if event.type() == QEvent.Type.MouseButtonPress:
            self._let_go()
            layer = self._layer(self._tree.itemAt(point))
            self._held = (layer, point) if layer and event.button() == Qt.MouseButton.LeftButton else None
        elif self._held and event.type() == QEvent.Type.MouseMove:
            self._dragging |= (point - self._held[1]).manhattanLength() >= QApplication.startDragDistance()
            if self._dragging:
                self._follow(self._held[0], point)
            return True
        elif self._held and event.type() == QEvent.Type.MouseButtonRelease:
            layer, landing = self._held[0], self._landing(self._held[0], point) if self._dragging else None
            self._let_go()
            if landing:
                _drop(self._model, layer, landing[0])
        return False

    def _let_go(self) -> None:
        self._held, self._dragging = None, False
        self._tree.viewport().unsetCursor()
        self.hide()

    def _follow(self, held: Layer, point: QPoint) -> None:
        view, bar = self._tree.viewport(), self._tree.verticalScrollBar()
        view.setCursor(Qt.CursorShape.ClosedHandCursor)
        bar.setValue(bar.value() + bar.singleStep() * ((point.y() > view.height() - _EDGE) - (point.y() < _EDGE)))
        if landing := self._landing(held, point):
            self.setGeometry(view.x() + 8, view.y() + max(landing[1] - 1, 0), view.width() - 16, 2)
            self.raise_()
        self.setVisible(landing is not None)

    def _landing(self, held: Layer, point: QPoint) -> tuple[Layer, int] | None:
        """The neighbour whose place the layer would take, and the height of the line. Beside the tree there is none."""
        tree, item = self._tree, self._tree.currentItem()
        if item is None or item.data(0, KEY) != held.id or not 0 <= point.x() <= tree.viewport().width():
            return None
        holder, own = item.parent() or tree.invisibleRootItem(), tree.visualItemRect(item)
        gaps: list[tuple[Layer | None, int]] = [(None, own.top()), (None, self._bottom(item))]
        for other in map(holder.child, range(holder.childCount())):
            if other and other is not item and (layer := self._layer(other)) and layer.place == held.place:
                top = tree.visualItemRect(other).top()
                gaps.append((layer, top if top < own.top() else self._bottom(other)))
        layer, height = min(gaps, key=lambda gap: abs(gap[1] - point.y()))
        return (layer, height) if layer else None

    def _bottom(self, item: QTreeWidgetItem) -> int:
        last = item.child(item.childCount() - 1) if item.isExpanded() else None
        return self._bottom(last) if last else self._tree.visualItemRect(item).bottom() + 1

    def _layer(self, item: QTreeWidgetItem | None) -> Layer | None:
        return next((layer for layer in self._model.good.layers if item and layer.id == item.data(0, KEY)), None)
