"""Drawing one row of the layer tree: a swatch, a name, and at the right its tokens or why it is out."""

from functools import lru_cache
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QPainter, QPixmap, QStaticText
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QTreeWidgetItem,
)

from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.item_list import Index
from workbench.gui.widgets.labels import tooltip
from workbench.gui.widgets.meter import paint_meter
from workbench.model.cap_gauges import Gauge, fullest
from workbench.model.layer_outline import Row

if TYPE_CHECKING:
    from workbench.gui.views.compose.layer_tree import LayerTree

KEY, DETAIL = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.AccessibleDescriptionRole

_INDENT = 11
_CHEVRON = 14
_SELECTED, _HOVERED, _FOCUSED = (
    QStyle.StateFlag[f"State_{name}"].value for name in ("Selected", "MouseOver", "HasFocus")
)


class RowItem(QTreeWidgetItem):
    """Keeps what is painted on the Python side, where it is quickest to read. A `twin` shares its file name."""

    def __init__(self, parent: QTreeWidgetItem, depth: int) -> None:
        super().__init__(parent)
        self.row, self.detail, self.depth, self.twin = Row("", "", ""), "", depth, False
        self.items: list[RowItem] = []

    def show_row(self, row: Row, *, twin: bool) -> None:
        old, self.row, self.twin = self.row, row, twin
        if row.label != old.label:
            self.setText(0, row.label)
        if row.key != old.key:
            self.setData(0, KEY, row.key)

    def chevron_area(self, area: QRect) -> QRect:
        left = area.left() + 2 + min(self.depth * _INDENT, area.width() // 3)
        return QRect(left, area.top(), _CHEVRON, area.height())


class LayerDelegate(QStyledItemDelegate):
    """A filled swatch is in the prompt; a hollow one is not. A file that has a cap has a meter under its name."""

    def __init__(self, model: Model, view: "LayerTree") -> None:
        super().__init__(view)
        self._model = model
        self._restyle()
        theme.signals.changed.connect(self._restyle)

    def _restyle(self) -> None:
        _fitted.cache_clear()
        self._font, self._small = QApplication.font(), theme.small_font()
        self._muted, self._ink = theme.colour("muted"), theme.colour("text")
        self._chevrons = theme.icon("chevron-right"), theme.icon("chevron-down")
        self._size = QSize(0, QFontMetrics(self._font).height() + 10)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._size

    def helpEvent(self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index) -> bool:
        row = self._view().rows[index.data(KEY)][0] if index.isValid() else Row("", "", "")
        gauge = self._gauge(row)
        text = f"{row.tooltip}\n{gauge.sentence}" if gauge else row.tooltip
        QToolTip.showText(event.globalPos(), tooltip(text), view.viewport(), option.rect)
        return True

    def _gauge(self, row: Row) -> Gauge | None:
        return fullest(cap for cap in self._model.good.caps if cap.file == row.file) if row.file else None

    def _view(self) -> "LayerTree":
        return cast("LayerTree", self.parent())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self._view()
        row, item = view.rows[index.data(KEY)]
        area, state = option.rect, option.state.value
        top, height, right = area.top(), area.height(), area.right() - 9
        if state & (_SELECTED | _HOVERED):
            painter.fillRect(area, theme.colour("selected" if state & _SELECTED else "hover"))
        if state & _FOCUSED:
            painter.fillRect(area.left(), top, 2, height, theme.colour("accent"))
        painter.save()
        if self._model.stale:
            painter.setOpacity(0.55)
        left, middle = item.chevron_area(area).left(), top + (height - 1) // 2
        if row.children:
            self._chevrons[item.isExpanded()].paint(painter, left + 1, middle - 5, 12, 12)
        hue = self._model.colour_of(row.colour) if row.included else self._muted
        painter.drawPixmap(left + _CHEVRON + 2, middle - 4, _swatch(hue.rgb(), row.included, view.devicePixelRatio()))

        left += _CHEVRON + 19
        label, detail = _fitted(row.label, item.detail, right - left, row.included, item.twin)
        if item.detail:
            size = detail.size()
            painter.setFont(self._small)
            painter.setPen(self._muted)
            painter.drawStaticText(right - round(size.width()), top + round((height - size.height()) / 2), detail)
        painter.setFont(self._font)
        painter.setPen(self._ink if row.included else self._muted)
        painter.drawStaticText(left, top + round((height - label.size().height()) / 2), label)
        if gauge := self._gauge(row):
            paint_meter(painter, QRectF(left, top + height - 3, right - left, 2), gauge.share, gauge.tone)
        painter.restore()


@lru_cache(maxsize=64)
def _swatch(rgb: int, filled: bool, scale: float) -> QPixmap:
    pixmap = QPixmap(round(10 * scale), round(10 * scale))
    pixmap.setDevicePixelRatio(pixmap.width() / 10)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(rgb))
        painter.setBrush(QColor(rgb) if filled else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(QRectF(0.5, 0.5, 9, 9), 2.5, 2.5)
    return pixmap


@lru_cache(maxsize=1024)
def _fitted(label: str, detail: str, room: int, included: bool, twin: bool) -> tuple[QStaticText, QStaticText]:
    """A row's two texts, cut to its width and shaped: that costs more than drawing them."""
    fonts = QApplication.font(), theme.small_font()
    normal, small = map(QFontMetrics, fonts)
    label, detail = label.replace("\n", " "), detail.replace("\n", " ")
    if normal.horizontalAdvance(label) + small.horizontalAdvance(detail) + 9 > room:
        # A file gives up its folder first, unless only that tells it apart, and then keeps at least half of the row.
        label = label if twin or label.startswith("~/") else label.rpartition("/")[2]
        spare = room - min(normal.horizontalAdvance(label), room * 11 // 20) - 9
        # A count ends the detail; the point of a reason may be at either end.
        if not included and small.horizontalAdvance(detail) > spare:
            detail = detail.removesuffix(f" {label}")  # the row has just said its name
        detail = small.elidedText(
            detail, Qt.TextElideMode.ElideLeft if included else Qt.TextElideMode.ElideMiddle, spare
        )
        width = room - small.horizontalAdvance(detail) - 6 * bool(detail)
        label = normal.elidedText(label, Qt.TextElideMode.ElideRight, width)
    texts = QStaticText(label), QStaticText(detail)
    for text, font in zip(texts, fonts, strict=True):
        text.setTextFormat(Qt.TextFormat.PlainText)
        text.prepare(font=font)
    return texts
