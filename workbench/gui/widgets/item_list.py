"""The one list: rows with a mark, a title, a figure at the right and detail below."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workbench.gui import theme
from workbench.gui.widgets.labels import tooltip

Index = QModelIndex | QPersistentModelIndex

_MARGIN, _MARK, _PAD, _BAR = 12, 20, 5, 6
_WRAP = Qt.TextFlag.TextWordWrap
_MOST_LINES = 4


@dataclass(frozen=True)
class Entry:
    title: str
    figure: str = ""
    detail: str = ""
    icon: str = ""  # the mark is an icon or a sign, in the colour `tone`, or else a swatch
    tone: str = "muted"
    share: float = 0  # fills a bar under the title
    dim: bool = False
    heading: bool = False  # it can't be chosen
    subject: Any = None
    key: str = ""  # the same for this row whenever the list is filled
    sign: str = ""
    swatch: int | None = None  # one of the theme's layer colours
    bold: bool = False
    detail_tone: str = "muted"
    tip: str = ""


class EntryList(QListWidget):
    """A list whose rows look different overrides `row_height` and `paint_row`."""

    picked = Signal(str)  # a row's key, and only when the user chose it

    def __init__(self, name: str, *, wrap: bool = True) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self._wrap = wrap
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setMouseTracking(True)
        self.setItemDelegate(_Delegate(self))
        self.itemSelectionChanged.connect(self._pick)
        self.itemClicked.connect(lambda item: self._pick() if item.isSelected() else None)

    @property
    def subject(self) -> Any:
        return self.entries[self.currentRow()].subject if self.currentRow() >= 0 else None

    @property
    def key(self) -> str:
        return next((self.entries[index.row()].key for index in self.selectedIndexes()), "")

    def show_entries(self, entries: Sequence[Entry], current: str | None = None) -> None:
        """The scrolling stays, and so does the chosen row, unless `current` is the key of another."""
        current, scrolled = self.key if current is None else current, self.verticalScrollBar().value()
        if list(entries) != self.entries:
            with QSignalBlocker(self):
                self.setCurrentRow(-1)
                while self.count() > len(entries):
                    self.takeItem(self.count() - 1)
                before, self.entries = self.entries, list(entries)
                for row, entry in enumerate(entries):
                    if [entry] != before[row : row + 1]:
                        _describe(self.item(row) or QListWidgetItem(self), entry)
            self.doItemsLayout()
            self.choose(current)
            self.verticalScrollBar().setValue(scrolled)
        if current != self.key:
            self.choose(current)

    def choose(self, key: str) -> None:
        """Without `picked`. An unknown key chooses nothing."""
        with QSignalBlocker(self):
            self.setCurrentRow(next((row for row, entry in enumerate(self.entries) if key and entry.key == key), -1))

    def row_height(self, row: int) -> int:
        entry, small = self.entries[row], QFontMetrics(theme.small_font())
        detail = small.lineSpacing() if entry.detail else 0
        if entry.detail and self._wrap:
            # The heights decide whether there is a scroll bar, so they allow for one.
            width = self.width() - self.verticalScrollBar().sizeHint().width() - 2 * _MARGIN - _MARK - 2
            detail = min(small.boundingRect(QRect(0, 0, width, 0), _WRAP, entry.detail).height(), _MOST_LINES * detail)
        return self.fontMetrics().height() + detail + (_BAR if entry.share or entry.heading else 0) + 2 * _PAD

    def paint_row(self, painter: QPainter, area: QRect, row: int) -> None:
        entry, small = self.entries[row], theme.small_font()
        top = area.top() + _PAD + (_BAR if entry.heading else 0)
        line = QRect(_MARGIN, top, area.width() - 2 * _MARGIN, self.fontMetrics().height())
        if _paint_mark(painter, line, entry):
            line.setLeft(_MARGIN + _MARK)
        used = write(painter, line.adjusted(line.width() * 2 // 5, 0, 0, 0), entry.figure, small, "muted", right=True)
        font = QFont(self.font())
        font.setWeight(QFont.Weight.DemiBold if entry.bold or entry.heading else QFont.Weight.Normal)
        write(
            painter, line.adjusted(0, 0, -used - 8, 0), entry.title, font, "muted" if entry.dim else "text", middle=True
        )
        below = QRect(line.left(), line.bottom() + 1, line.width(), area.bottom() - line.bottom() - _PAD)
        if entry.share:
            painter.fillRect(below.left(), below.top() + 1, below.width(), 3, theme.colour("border"))
            ink = theme.colour("faint" if entry.dim else "accent")
            painter.fillRect(below.left(), below.top() + 1, round(below.width() * entry.share), 3, ink)
            below.setTop(below.top() + _BAR)
        if self._wrap:
            painter.setFont(small)
            painter.setPen(theme.colour(entry.detail_tone))
            painter.drawText(below, _WRAP, entry.detail)
        else:
            write(painter, below, entry.detail, small, entry.detail_tone)

    def _pick(self) -> None:
        if self.key:
            self.picked.emit(self.key)


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: EntryList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, self._view.row_height(index.row()))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area, state = option.rect, option.state
        painter.save()
        if state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, theme.colour("selected"))
        elif state & QStyle.StateFlag.State_MouseOver and state & QStyle.StateFlag.State_Enabled:
            painter.fillRect(area, theme.colour("hover"))
        if state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(area.left(), area.top(), 2, area.height(), theme.colour("accent"))
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self._view.paint_row(painter, area, index.row())
        painter.restore()


def write(
    painter: QPainter, area: QRect, text: str, font: QFont, tone: str, *, right: bool = False, middle: bool = False
) -> int:
    """One line, shortened at its end or in its `middle` to fit. Returns its width."""
    metrics, cut = QFontMetrics(font), Qt.TextElideMode.ElideMiddle if middle else Qt.TextElideMode.ElideRight
    text = metrics.elidedText(text.replace("\n", " "), cut, area.width())
    side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
    painter.setFont(font)
    painter.setPen(theme.colour(tone))
    painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)
    return metrics.horizontalAdvance(text)


def _paint_mark(painter: QPainter, line: QRect, entry: Entry) -> bool:
    box = QRect(line.left(), line.center().y() - 6, 14, 14)
    if entry.icon:
        theme.icon(entry.icon, entry.tone).paint(painter, box)
    elif entry.sign:
        painter.setPen(theme.colour(entry.tone))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, entry.sign)
    elif entry.swatch is not None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.layer_colour(entry.swatch))
        painter.drawRoundedRect(box.adjusted(2, 2, -2, -2), 3, 3)
    return bool(entry.icon or entry.sign) or entry.swatch is not None


def _describe(item: QListWidgetItem, entry: Entry) -> None:
    item.setText(entry.title)
    item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, f"{entry.figure} {entry.detail}".strip())
    item.setToolTip(tooltip(entry.tip or f"{entry.title}\n{entry.detail}".strip()))
    choosable = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
    item.setFlags(Qt.ItemFlag.NoItemFlags if entry.heading else choosable)
