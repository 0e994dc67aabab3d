"""The table under the grid: every fragment, slot and tool against every combination."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.views.matrix.grid import CellModel
from workbench.gui.views.matrix.table_headers import GroupedHeader, NameHeader, make_plain
from workbench.gui.widgets.item_list import Index
from workbench.gui.widgets.labels import tooltip
from workbench.i18n import tr
from workbench.matrix.presence import DEFERRED, IN, OUT, Row, mark_name

Role = Qt.ItemDataRole


class RowModel(QAbstractTableModel):
    """Columns follow the grid's reading order."""

    def __init__(self, cells: CellModel) -> None:
        super().__init__(cells)
        self.cells = cells
        self.grid = cells.grid
        self.rows: Sequence[Row] = ()

    def cell_index(self, column: int) -> int:
        return self.grid.index(*divmod(column, self.grid.columns))

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return self.grid.rows * self.grid.columns

    def _label(self, column: int) -> str:
        row, column = divmod(column, self.grid.columns)
        return " / ".join((*self.grid.row_captions(row), *self.grid.column_captions(column)))

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.AccessibleTextRole, Role.ToolTipRole) or not index.isValid():
            return None
        row = self.rows[index.row()]
        text = f"{row.label}\n{self._label(index.column())}: {mark_name(row.marks[self.cell_index(index.column())])}"
        return tooltip(f"{text}\n{tr('Double-click to see why.')}") if role == Role.ToolTipRole else text

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            text = tip = self._label(section)
        elif section < len(self.rows):
            text, tip = f"{self.rows[section].label} {self.rows[section].note}".strip(), self.rows[section].name
        else:
            return None
        return text if role == Role.DisplayRole else tooltip(tip) if role == Role.ToolTipRole else None


class _Dots(QStyledItemDelegate):
    def __init__(self, model: Model, rows: RowModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model, self._rows = model, rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rows, rect = self._rows, option.rect
        row, cell = rows.rows[index.row()], rows.cell_index(index.column())
        mark = row.marks[cell]
        focused = option.state & QStyle.StateFlag.State_HasFocus
        fill = "selected" if focused else "info_bg" if cell == rows.cells.previewed else "base"
        painter.save()
        painter.fillRect(rect, theme.colour(fill))
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, theme.colour("border"))
        if index.column() % rows.grid.columns == 0:
            painter.fillRect(rect.left(), rect.top(), 1, rect.height(), theme.colour("border"))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        centre, radius = QPointF(rect.center()) + QPointF(0.5, 0.5), rect.height() / 5
        colour = theme.colour("accent") if row.kind == "tool" else self._model.colour_of(row.hue)
        if mark == DEFERRED:
            painter.setPen(QPen(colour, 1.6))
            painter.drawEllipse(centre, radius - 0.8, radius - 0.8)
        elif mark in (IN, OUT):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour if mark == IN else theme.colour("faint"))
            painter.drawEllipse(centre, *[radius if mark == IN else 1.3] * 2)
        else:
            painter.setPen(theme.colour("faint"))
            painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, "?")
        painter.restore()


class WhereTable(QTableView):
    """A click gives `picked(cell)`. Enter or a double click gives `asked(row, cell)`, or `named(row)` on a name."""

    picked = Signal(int)
    asked = Signal(object, int)
    named = Signal(object)

    def __init__(self, model: Model, cells: CellModel) -> None:
        super().__init__()
        self.setObjectName("where")
        self.setAccessibleName(tr("What ends up where"))
        self.rows = RowModel(cells)
        self._groups, self._names = GroupedHeader(self), NameHeader(self)
        self.setHorizontalHeader(self._groups)
        self.setVerticalHeader(self._names)
        self.setModel(self.rows)
        self.setItemDelegate(_Dots(model, self.rows, self))
        make_plain(self)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        for header in (self._groups, self._names):
            header.setMinimumSectionSize(10)
        self.clicked.connect(lambda index: self.picked.emit(self.rows.cell_index(index.column())))
        self.doubleClicked.connect(self._ask)
        self._names.sectionDoubleClicked.connect(self._name)
        self.selectionModel().currentChanged.connect(lambda: self._names.viewport().update())
        self.horizontalScrollBar().valueChanged.connect(lambda: self._groups.viewport().update())
        theme.signals.changed.connect(self._fit)

    def show_rows(self, rows: Sequence[Row]) -> None:
        """Rows of the matrix that the grid shows."""
        model, grid = self.rows, self.rows.cells.grid
        reshaped = grid != model.grid or len(rows) != len(model.rows)
        if reshaped:
            model.beginResetModel()
        model.rows = self._names.rows = rows
        model.grid = self._groups.grid = grid
        if reshaped:
            model.endResetModel()
        self._fit()
        for widget in (self, self._names, self._groups):
            widget.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self._ask(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _ask(self, index: QModelIndex) -> None:
        self.asked.emit(self.rows.rows[index.row()], self.rows.cell_index(index.column()))

    def _name(self, row: int) -> None:
        # Below the last name, Qt gives -1.
        if 0 <= row < len(self.rows.rows):
            self.named.emit(self.rows.rows[row])

    def _fit(self) -> None:
        self._names.setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.updateGeometries()
        self._fit_columns()

    def _fit_columns(self) -> None:
        least, columns = self._groups.least_width(), self.rows.columnCount()
        room = self.width() - self.verticalScrollBar().sizeHint().width() - least * columns
        if room != self._names.room:
            self._names.room = room
            self.updateGeometries()
        self._groups.setDefaultSectionSize(max(least, min(self.viewport().width() // columns, 110)))
