"""Drawing one row of the layer tree: a swatch, a name, and at the right its tokens or why it is out."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTreeView

from workbench.gui import theme
from workbench.gui.model import Model

KEY, DETAIL, COLOUR, TWIN = (Qt.ItemDataRole.UserRole + number for number in range(4))
Index = QModelIndex | QPersistentModelIndex

_INDENT = 11
_CHEVRON = 14


def chevron_area(index: Index, row: QRect) -> QRect:
    depth = 0
    while (index := index.parent()).isValid():
        depth += 1
    return QRect(row.left() + 2 + min(depth * _INDENT, row.width() // 3), row.top(), _CHEVRON, row.height())


class LayerDelegate(QStyledItemDelegate):
    """A filled swatch is in the prompt; a hollow one is not."""

    def __init__(self, model: Model, view: QTreeView) -> None:
        super().__init__(view)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + 10)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area, state, colour = option.rect, option.state, index.data(COLOUR)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(area, theme.colour("selected" if state & QStyle.StateFlag.State_Selected else "hover"))
        if state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(area.left(), area.top(), 2, area.height(), theme.colour("accent"))
        painter.setOpacity(0.55 if self._model.stale else 1)
        chevron, view = chevron_area(index, area), self.parent()
        if index.model().hasChildren(index) and isinstance(view, QTreeView):
            name = "chevron-down" if view.isExpanded(index) else "chevron-right"
            theme.icon(name).paint(painter, QRect(chevron.left() + 1, area.center().y() - 5, 12, 12))
        swatch = QRectF(chevron.right() + 3.5, area.center().y() - 3.5, 9, 9)
        painter.setPen(QPen(self._model.colour_of(colour) if colour else theme.colour("muted"), 1))
        painter.setBrush(self._model.colour_of(colour) if colour else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(swatch, 2.5, 2.5)

        room = QRect(area)
        room.setLeft(int(swatch.right()) + 8)
        room.setRight(area.right() - 10)
        small, label, detail = QFontMetrics(theme.small_font()), index.data(), index.data(DETAIL) or ""
        advance = option.fontMetrics.horizontalAdvance
        # A file gives up its folder first, unless a sibling has its name, and then keeps at least half of the row.
        crowded = advance(label) + small.horizontalAdvance(detail) + 8 > room.width()
        if crowded and "/" in label and not index.data(TWIN):
            label = label.rpartition("/")[2]
        spare = room.width() - min(advance(label), room.width() * 11 // 20) - 9
        # A count ends the detail; the point of a reason may be at either end.
        detail = small.elidedText(detail, Qt.TextElideMode.ElideLeft if colour else Qt.TextElideMode.ElideMiddle, spare)
        painter.setFont(theme.small_font())
        painter.setPen(theme.colour("muted"))
        painter.drawText(room, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, detail)
        painter.setFont(option.font)
        painter.setPen(theme.colour("text" if colour else "muted"))
        width = room.width() - small.horizontalAdvance(detail) - 6 * bool(detail)
        label = option.fontMetrics.elidedText(label, Qt.TextElideMode.ElideRight, width)
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, label)
        painter.restore()
