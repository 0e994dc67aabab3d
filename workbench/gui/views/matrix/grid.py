"""The grid of cells: its table model, its view, and the selecting that it shares with the compact table."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QTableView

from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.views.matrix.cell_card import CardPainter
from workbench.gui.views.matrix.table_headers import CaptionHeader, make_plain
from workbench.gui.widgets.item_list import Index
from workbench.gui.widgets.labels import tooltip
from workbench.i18n import tr
from workbench.matrix.arrangement import Grid
from workbench.matrix.table import Matrix, Reach, describe_cell
from workbench.model.selection import Selection

Role, Flag = Qt.ItemDataRole, QItemSelectionModel.SelectionFlag


class CellModel(QAbstractTableModel):
    """`previewed` is the cell that the window shows."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model
        self.matrix = Matrix((), Selection(), (None,))
        self.grid = Grid.of(())
        self.reach: Reach | None = None
        self.previewed: int | None = None

    def cell_index(self, index: Index) -> int:
        return self.grid.index(index.row(), index.column())

    def rowCount(self, parent: Index | None = None) -> int:
        return self.grid.rows

    def columnCount(self, parent: Index | None = None) -> int:
        return self.grid.columns

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        return self.describe(self.cell_index(index), role) if index.isValid() else None

    def describe(self, cell: int, role: int) -> str | None:
        if role not in (Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        text = describe_cell(self.matrix, cell, self.reach, self._model.project)
        return tooltip(text) if role == Role.ToolTipRole else text

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        text = "\n".join(self.grid.column_captions(section) if across else self.grid.row_captions(section))
        return text if role == Role.DisplayRole else tooltip(text) if role == Role.ToolTipRole else None


class CellView(QTableView):
    """`picked` comes when the user has chosen one cell, and `opened` on Enter or a double click."""

    picked = Signal(int)
    opened = Signal(int)
    selected_changed = Signal()

    def __init__(self, cells: CellModel, table: QAbstractTableModel) -> None:
        super().__init__()
        self.setAccessibleName(tr("Combinations"))
        self.cells = cells
        self._quiet = False
        self.setModel(table)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.selectionModel().selectionChanged.connect(self._selection_changed)
        self.doubleClicked.connect(lambda index: self.opened.emit(self.cell_at(index)))

    def cell_at(self, index: Index) -> int:
        raise NotImplementedError

    def index_of(self, cell: int) -> QModelIndex:
        raise NotImplementedError

    def mark_previewed(self, cell: int | None) -> None:
        """The selection follows the toggles, unless the user is choosing several cells."""
        if cell != self.cells.previewed:
            self.cells.previewed = cell
            if len(self.selected()) < 2:
                self.select([] if cell is None else [cell])
            self.viewport().update()

    def selected(self) -> list[int]:
        """In the order in which they were selected."""
        return list(dict.fromkeys(map(self.cell_at, self.selectionModel().selectedIndexes())))

    def select(self, cells: Iterable[int]) -> None:
        indexes = list(map(self.index_of, cells))
        selection = QItemSelection()
        for index in indexes:
            selection.select(index, index)
        self._quiet = True
        if indexes:
            self.selectionModel().setCurrentIndex(indexes[0], Flag.NoUpdate)
            self.scrollTo(indexes[0])
        self.selectionModel().select(selection, Flag.ClearAndSelect | self._extent())
        self._quiet = False

    def full_height(self) -> int:
        header = self.horizontalHeader()
        return header.sizeHint().height() * (not header.isHidden()) + self.verticalHeader().length()

    def sizeHint(self) -> QSize:
        return QSize(800, self.full_height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.opened.emit(self.cell_at(self.currentIndex()))
        elif event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            # Qt wants Ctrl+Space for this, which input methods and macOS keep for themselves.
            self.selectionModel().select(self.currentIndex(), Flag.Toggle | self._extent())
        else:
            super().keyPressEvent(event)

    def _extent(self) -> QItemSelectionModel.SelectionFlag:
        return Flag.Rows if self.selectionBehavior() == QTableView.SelectionBehavior.SelectRows else Flag.NoUpdate

    def _selection_changed(self) -> None:
        self.selected_changed.emit()
        if not self._quiet and len(selected := self.selected()) == 1:
            self.picked.emit(selected[0])


class CellGrid(CellView):
    def __init__(self, model: Model) -> None:
        cells = CellModel(model)
        super().__init__(cells, cells)
        self.setObjectName("matrix")
        self.setHorizontalHeader(CaptionHeader(Qt.Orientation.Horizontal, self))
        self.setVerticalHeader(CaptionHeader(Qt.Orientation.Vertical, self))
        self._painter = CardPainter(model, self.cells, self)
        self.setItemDelegate(self._painter)
        make_plain(self)
        self.setMouseTracking(True)
        theme.signals.changed.connect(self._fit)
        self._fit()

    def cell_at(self, index: Index) -> int:
        return self.cells.cell_index(index)

    def index_of(self, cell: int) -> QModelIndex:
        return self.cells.index(*self.cells.grid.position(cell))

    def show_matrix(self, matrix: Matrix, grid: Grid, reach: Reach | None) -> None:
        cells, rearranged = self.cells, grid != self.cells.grid
        if rearranged:
            cells.beginResetModel()
        cells.matrix, cells.grid, cells.reach = matrix, grid, reach
        if rearranged:
            cells.previewed = None
            cells.endResetModel()
            self._fit()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit(self) -> None:
        grid = self.cells.grid
        for header, axes in ((self.horizontalHeader(), grid.across), (self.verticalHeader(), grid.down)):
            assert isinstance(header, CaptionHeader)
            header.set_axes(axes)
        lines = self.fontMetrics().height() * len(grid.down) + 12
        self.verticalHeader().setDefaultSectionSize(max(self._painter.card_size().height(), lines))
        self.updateGeometries()
        self._fit_columns()

    def _fit_columns(self) -> None:
        least = self._painter.card_size().width()
        share = self.viewport().width() // self.cells.grid.columns
        self.horizontalHeader().setDefaultSectionSize(min(max(least, share), least * 3 // 2))
