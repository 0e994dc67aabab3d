"""A list with a search field, which drops from a button."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from workbench.gui.widgets.item_list import Entry, EntryList
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import Item, column, styled
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import tr

_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def moves_list(event: QEvent, rows: QWidget) -> bool:
    """Hand an arrow or page key from a search field to its list. Tells whether the event was such a key."""
    if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _MOVES:
        QApplication.sendEvent(rows, event)
        return True
    return False


class SearchPopup(QWidget):
    """The focus stays in the field: the arrows move through the list, and Enter chooses."""

    def __init__(self, below: QWidget, field_name: str, list_name: str, footer: Item) -> None:
        super().__init__(below.window(), Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        styled(self, role="popup")
        self.field = text_field(field_name, hint=tr("Search by name or folder"))
        self.list = EntryList(list_name, wrap=False)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._nothing = Label(tr("Nothing matches. Try fewer letters."), "muted")
        column(self, self.field, self._nothing, self.list, footer, margins=(8, 8, 8, 8), gap=6)
        self.field.installEventFilter(self)
        self.field.textChanged.connect(lambda: self.search())
        self.list.itemClicked.connect(lambda: self.accept())

    def search(self) -> None:
        """Show the rows that fit the field's text."""
        raise NotImplementedError

    def accept(self) -> None:
        """Take the current row."""
        raise NotImplementedError

    def enter(self, focused: QObject) -> None:
        self.accept()

    def show_rows(self, rows: Sequence[Entry], current: str) -> None:
        self.list.show_entries(rows, current)
        self._nothing.setHidden(bool(rows))

    def place(self, below: QWidget) -> None:
        window, line = below.window(), self.fontMetrics().height()
        rows = sum(map(self.list.row_height, range(min(self.list.count(), 30))))
        corner = below.mapTo(window, QPoint(0, below.height() + 2))
        height = min(max(rows, 4 * line) + 6 * line, 32 * line, window.height() - corner.y() - 10)
        self.resize(min(34 * line, window.width() - 40), height)
        self.move(window.mapToGlobal(QPoint(min(corner.x(), window.width() - self.width() - 20), corner.y())))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if moves_list(event, self.list):
            if self.list.currentRow() == 1:
                self.list.scrollToTop()  # a heading in the first row can't be reached
        elif event.key() in _ENTER:
            self.enter(watched)
        else:
            return False
        return True
