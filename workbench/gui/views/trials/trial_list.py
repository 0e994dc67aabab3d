"""The list of trials, each with its counts."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workbench.gui import theme
from workbench.gui.views.trials.reply_sheet import TONES
from workbench.gui.widgets.labels import tooltip
from workbench.gui.widgets.styling import styled
from workbench.i18n import tr
from workbench.trials.results import SIGNS, Results

_Index = QModelIndex | QPersistentModelIndex
_ROW = Qt.ItemDataRole.UserRole


class _Rows(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 16)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        status, counts, tone = index.data(_ROW)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme.colour("selected"))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(option.rect.x(), option.rect.y(), 2, option.rect.height(), theme.colour("accent"))
        line = option.fontMetrics.height()
        area = option.rect.adjusted(12, 7, -10, -7)
        painter.setPen(theme.colour(TONES.get(status, "faint")))
        painter.drawText(area.x(), area.y(), line, line, Qt.AlignmentFlag.AlignCenter, SIGNS.get(status, "○"))
        area.setLeft(area.left() + line + 6)
        for text, token, font, edge in (
            (index.data(), "text", option.font, Qt.AlignmentFlag.AlignTop),
            (counts, tone, theme.small_font(), Qt.AlignmentFlag.AlignBottom),
        ):
            painter.setFont(font)
            painter.setPen(theme.colour(token))
            shown = QFontMetrics(font).elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, edge, shown)
        painter.restore()


class TrialList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Trials"))
        styled(self, surface="window")
        self.setItemDelegate(_Rows(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_results(self, results: Results, wanted: str = "") -> None:
        """The selection moves to the trial named `wanted` if there is one, and otherwise stays."""
        names, place = [spec.name for spec in results.plan.trials], self.currentRow()
        current = self.item(place).text() if place >= 0 else ""
        with QSignalBlocker(self):
            while self.count() > len(names):
                self.takeItem(self.count() - 1)
            for index, name in enumerate(names):
                item = self.item(index) or QListWidgetItem(self)
                tone = {"regressed": "error", "improved": "success"}.get(results.change(index), "muted")
                counts = results.counts(index)
                item.setText(name)
                item.setToolTip(tooltip(name))
                item.setData(_ROW, [results.tally(-1, index).status or "", counts, tone])
                item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{name}: {counts}")
            fallback = min(max(place, 0), len(names) - 1)
            self.setCurrentRow(next((names.index(name) for name in (wanted, current) if name in names), fallback))
        self.viewport().update()
