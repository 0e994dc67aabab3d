"""A list of short values as chips, and tools as chips with a deferred toggle."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QRectF, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QCompleter, QLineEdit, QMenu, QWidget

from workbench.files.headers import as_list
from workbench.gui import theme
from workbench.gui.views.personas.form_link import undo_direction
from workbench.gui.views.personas.text_box import is_enter
from workbench.gui.widgets.buttons import add_item, context_menu
from workbench.gui.widgets.dialogs import ask_text
from workbench.gui.widgets.flow import FlowLayout
from workbench.gui.widgets.labels import caption, tooltip
from workbench.i18n import tr
from workbench.personas.fields import toggle_deferred, tool_parts

_CROSS = 20


class Chip(QAbstractButton):
    removed = Signal()

    def __init__(self, words: str, dashed: bool) -> None:
        super().__init__()
        self._words, self._dashed = words, dashed
        self.setText(caption(words))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self._words) + 13 + _CROSS, self.fontMetrics().height() + 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            line = Qt.PenStyle.DashLine if self._dashed else Qt.PenStyle.SolidLine
            edge = "accent" if self.hasFocus() else "border_strong" if self._dashed else "border"
            painter.setPen(QPen(theme.colour(edge), 1, line))
            painter.setBrush(theme.colour("base" if self._dashed else "window"))
            painter.drawRoundedRect(area, area.height() / 2, area.height() / 2)
            painter.setPen(theme.colour("text"))
            inside = self.rect().adjusted(10, 0, -_CROSS, 0)
            words = self.fontMetrics().elidedText(self._words, Qt.TextElideMode.ElideMiddle, inside.width())
            painter.drawText(inside, Qt.AlignmentFlag.AlignVCenter, words)
            painter.setPen(theme.colour("muted"))
            painter.drawText(self.rect().adjusted(inside.right(), 0, -4, 0), Qt.AlignmentFlag.AlignCenter, "×")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.rect().contains(event.position().toPoint()) and event.position().x() > self.width() - _CROSS:
            self.setDown(False)
            self.removed.emit()
        else:
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.removed.emit()
        elif is_enter(event):
            self.click()
        else:
            super().keyPressEvent(event)


class _Entry(QLineEdit):
    def sizeHint(self) -> QSize:
        width = max(self.fontMetrics().horizontalAdvance(self.text()) + 26, 90 if self.hasFocus() else 34)
        return QSize(width, self.fontMetrics().height() + 10)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.updateGeometry()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if undo_direction(event) is not None and not self.text():
            event.ignore()
        else:
            super().keyPressEvent(event)


class Chips(QWidget):
    """`changed` carries the new items; the owner answers with `set_items`."""

    changed = Signal(list)

    def __init__(self, name: str, tools: bool, suggestions: Sequence[str] = ()) -> None:
        super().__init__()
        self._tools = tools
        self._items: list[str] = []
        self.chips: list[Chip] = []
        self.entry = _Entry()
        self.entry.setPlaceholderText("+")
        self.entry.setAccessibleName(tr("Add to {name}", name=name))
        self.entry.setToolTip(tooltip(tr("Type a name, then press Enter.")))
        self.entry.setStyleSheet("QLineEdit:!focus { border-color: transparent; }")
        self.entry.textChanged.connect(self.entry.updateGeometry)
        self.entry.editingFinished.connect(self._add)
        if suggestions:
            completer = QCompleter(self)
            completer.setModel(QStringListModel(list(suggestions), completer))
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            self.entry.setCompleter(completer)
        self._flow = FlowLayout(self, gap=5)
        self._flow.setContentsMargins(0, 1, 0, 1)
        self._flow.addWidget(self.entry)

    def set_items(self, items: list[str]) -> None:
        if items == self._items:
            return
        focused = next((index for index, chip in enumerate(self.chips) if chip.hasFocus()), None)
        old, self._items = self.chips, items
        self.chips = [self._chip(index, item) for index, item in enumerate(items)]
        for widget in (*old, self.entry):
            self._flow.removeWidget(widget)
        for widget in (*self.chips, self.entry):
            self._flow.addWidget(widget)
            widget.show()
        if focused is not None:
            (self.chips[focused] if focused < len(self.chips) else self.entry).setFocus()
        for chip in old:
            chip.hide()
            chip.deleteLater()

    def _chip(self, index: int, item: str) -> Chip:
        name, deferred = tool_parts(item) if self._tools else (item, False)
        chip = Chip(tr("{name} · deferred", name=name) if deferred else name, deferred)
        hint = tr("Click to choose whether it loads on demand.") if self._tools else ""
        chip.setToolTip(tooltip(f"{item}\n{hint}".strip()))
        chip.removed.connect(partial(self._put, index))
        chip.clicked.connect(lambda: self.menu_for(index).popup(chip.mapToGlobal(chip.rect().bottomLeft())))
        return chip

    def menu_for(self, index: int) -> QMenu:
        menu, item = context_menu(self), self._items[index]
        if self._tools:
            toggle = partial(self._put, index, toggle_deferred(item))
            add_item(menu, tr("Deferred: load on demand"), toggle, checked=tool_parts(item)[1])
        add_item(menu, tr("Edit…"), lambda: ask_text(self, tr("Edit"), tr("Value"), partial(self._put, index), item))
        add_item(menu, tr("Remove"), partial(self._put, index))
        return menu

    def _put(self, index: int, *items: str) -> None:
        self.changed.emit([*self._items[:index], *items, *self._items[index + 1 :]])

    def _add(self) -> None:
        fresh = [item for item in as_list(self.entry.text()) if item not in self._items]
        self.entry.clear()
        if fresh:
            self.changed.emit([*self._items, *fresh])
