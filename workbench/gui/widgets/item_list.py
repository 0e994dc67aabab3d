"""The lists of the Compare view: rows with a title, a second line or a figure, and a coloured dot."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workbench.gui import theme
from workbench.gui.widgets.labels import tooltip
from workbench.gui.widgets.styling import styled

Index = QModelIndex | QPersistentModelIndex

_TOP = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Entry:
    """`colour` indexes the theme's layer colours."""

    key: str
    title: str
    detail: str = ""
    figure: str = ""
    bold: bool = False
    colour: int | None = None
    tip: str = ""


class _Rows(QAbstractListModel):
    entries: Sequence[Entry] = ()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        entry = self.entries[index.row()]
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return ", ".join(filter(None, (entry.title, entry.detail, entry.figure)))
        return tooltip(entry.tip or entry.title) if role == Qt.ItemDataRole.ToolTipRole else None


class EntryList(QListView):
    """`picked(key)` comes from the user only."""

    picked = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._rows = _Rows(self)
        self.setModel(self._rows)
        self.setAccessibleName(name)
        styled(self, surface="window")
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Delegate(self))
        self.selectionModel().selectionChanged.connect(self._selected)
        self.clicked.connect(self._selected)

    @property
    def entries(self) -> Sequence[Entry]:
        return self._rows.entries

    @property
    def key(self) -> str:
        chosen = self.selectedIndexes()
        return self.entries[chosen[0].row()].key if chosen else ""

    def set_entries(self, entries: Sequence[Entry], current: str = "") -> None:
        with QSignalBlocker(self):
            if entries != self.entries:
                top = self.verticalScrollBar().value()
                self._rows.beginResetModel()
                self._rows.entries = entries
                self._rows.endResetModel()
                self.doItemsLayout()
                self.verticalScrollBar().setValue(top)
            row = next((row for row, entry in enumerate(entries) if entry.key == current), -1)
            if row < 0:
                self.clearSelection()
            elif current != self.key:
                self.setCurrentIndex(self._rows.index(row))

    def _selected(self) -> None:
        if self.key:
            self.picked.emit(self.key)


class _Delegate(QStyledItemDelegate):
    def __init__(self, owner: EntryList) -> None:
        super().__init__(owner)
        self._owner = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        line = self._owner.fontMetrics().height()
        return QSize(60, 2 * line + 18 if self._owner.entries[index.row()].detail else line + 10)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, small = self._owner.entries[index.row()], theme.small_font()
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme.colour("selected"))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(0, option.rect.top(), 2, option.rect.height(), theme.colour("accent"))
        area = option.rect.adjusted(12, 0, -12, 0)
        if entry.colour is not None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.layer_colour(entry.colour))
            painter.drawRoundedRect(QRect(area.left(), area.center().y() - 4, 10, 10), 3, 3)
            area.setLeft(area.left() + 18)
        if entry.figure:
            width = min(QFontMetrics(small).horizontalAdvance(entry.figure) + 2, area.width() * 3 // 5)
            _write(painter, area.adjusted(area.width() - width, 0, 0, 0), entry.figure, small, "muted", _RIGHT)
            area.setRight(area.right() - width - 8)
        if entry.detail:
            half = area.height() // 2
            _write(painter, area.adjusted(0, half + 1, 0, -7), entry.detail, small, "muted", _LEFT)
            area = area.adjusted(0, 7, 0, -half)
        font = QFont(self._owner.font())
        font.setWeight(QFont.Weight.DemiBold if entry.bold else QFont.Weight.Normal)
        _write(painter, area, entry.title, font, "text", _LEFT)
        painter.restore()


def _write(painter: QPainter, area: QRect, text: str, font: QFont, token: str, align: Qt.AlignmentFlag) -> None:
    painter.setFont(font)
    painter.setPen(theme.colour(token))
    painter.drawText(area, align, QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideMiddle, area.width()))
