"""Marks, in a list's first column, the letters that matched what was typed."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget

from workbench.editing.name_ranking import matched_ranges
from workbench.gui import theme


class MatchMarks(QStyledItemDelegate):
    def __init__(self, view: QTreeWidget) -> None:
        super().__init__(view)
        self._view = view
        self.query = ""
        view.setItemDelegateForColumn(0, self)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        filled, style = QStyleOptionViewItem(option), self._view.style()
        self.initStyleOption(filled, index)
        margin = style.pixelMetric(QStyle.PixelMetric.PM_FocusFrameHMargin, None, self._view) + 1
        area = style.subElementRect(QStyle.SubElement.SE_ItemViewItemText, filled, self._view)
        metrics = QFontMetricsF(filled.font)
        text = metrics.elidedText(filled.text, filled.textElideMode, area.width() - 2 * margin)
        top = area.center().y() + 1 - metrics.height() / 2
        for start, end in matched_ranges(self.query, text):
            left, right = (area.left() + margin + metrics.horizontalAdvance(text[:at]) for at in (start, end))
            painter.fillRect(
                QRectF(left, top, right - left, metrics.height()), theme.tint(theme.colour("accent"), 0.28)
            )
