"""A list whose rows have a title, a figure at the right, and wrapped lines of detail below."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workbench.gui import theme
from workbench.gui.widgets.labels import tooltip

Index = QModelIndex | QPersistentModelIndex

_LEFT, _RIGHT, _PAD, _BAR = 32, 10, 4, 6
_WRAP = Qt.TextFlag.TextWordWrap
_MOST_LINES = 4


@dataclass(frozen=True)
class Entry:
    """`icon` is drawn in the colour `tone`. `share` fills a bar under the title. A `heading` can't be chosen."""

    title: str
    figure: str = ""
    detail: str = ""
    icon: str = ""
    tone: str = "muted"
    share: float = 0
    dim: bool = False
    heading: bool = False
    subject: object = None


class EntryList(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setItemDelegate(_Delegate(self))

    @property
    def subject(self) -> object:
        """What the current row stands for."""
        return self.entries[self.currentRow()].subject if self.currentRow() >= 0 else None

    def show_entries(self, entries: Sequence[Entry]) -> None:
        if list(entries) == self.entries:
            return
        scroll = self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.clear()
            self.entries = list(entries)
            for entry in entries:
                item = QListWidgetItem(entry.title, self)
                item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, f"{entry.figure} {entry.detail}".strip())
                item.setToolTip(tooltip(f"{entry.title}\n{entry.detail}".strip()))
                if entry.heading:
                    item.setFlags(Qt.ItemFlag.NoItemFlags)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scroll)


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: EntryList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        entry, small = self._view.entries[index.row()], QFontMetrics(theme.small_font())
        # The heights decide whether there is a scroll bar, so they allow for one.
        width = self._view.width() - self._view.verticalScrollBar().sizeHint().width()
        room = QRect(0, 0, width - _LEFT - _RIGHT - 2, 0)
        detail = min(small.boundingRect(room, _WRAP, entry.detail).height(), _MOST_LINES * small.lineSpacing())
        extra = (detail if entry.detail else 0) + (_BAR if entry.share or entry.heading else 0)
        return QSize(0, option.fontMetrics.height() + extra + 2 * _PAD)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, area, height = self._view.entries[index.row()], option.rect, option.fontMetrics.height()
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, theme.colour("selected"))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(area.left(), area.top(), 2, area.height(), theme.colour("accent"))
        left, top = (12, area.top() + _PAD + _BAR) if entry.heading else (_LEFT, area.top() + _PAD)
        line = QRect(left, top, area.width() - left - _RIGHT, height)
        if entry.icon:
            theme.icon(entry.icon, entry.tone).paint(painter, QRect(12, line.center().y() - 6, 14, 14))
        font = QFont(option.font)
        font.setBold(entry.heading)
        painter.setFont(theme.small_font() if entry.heading else font)
        painter.setPen(theme.colour("muted" if entry.dim or entry.heading else "text"))
        figure = painter.drawText(line, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, entry.figure)
        painter.setFont(font)
        painter.setPen(theme.colour("muted" if entry.dim else "text"))
        title = QFontMetrics(font).elidedText(
            entry.title, Qt.TextElideMode.ElideMiddle, line.width() - figure.width() - 8
        )
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, title)
        top += height
        if entry.share:
            painter.fillRect(left, top + 1, line.width(), 3, theme.colour("border"))
            ink = theme.colour("faint" if entry.dim else "accent")
            painter.fillRect(left, top + 1, round(line.width() * entry.share), 3, ink)
            top += _BAR
        painter.setFont(theme.small_font())
        painter.setPen(theme.colour("muted"))
        painter.drawText(QRect(left, top, line.width(), area.bottom() - top - _PAD + 1), _WRAP, entry.detail)
        painter.restore()
