"""The compact table that stands in for the grid where one axis is long."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.views.matrix.cell_card import paint_bar
from workbench.gui.views.matrix.grid import CellModel, CellView
from workbench.gui.views.matrix.table_headers import SortingHeader, make_plain
from workbench.gui.widgets.item_list import Index
from workbench.matrix.listing import Column, Listing

Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
_PADDING, _BAR_WIDTH, _BAR_HEIGHT, _WIDEST = 8, 110, 6, 340
_TONES = {"change": "warning", "error": "error", "tools": "muted", "twins": "muted"}


class ListModel(QAbstractTableModel):
    """`order` holds the cell of each row."""

    def __init__(self, cells: CellModel) -> None:
        super().__init__(cells)
        self.cells = cells
        self.listing = Listing(cells.matrix)
        self.columns: list[Column] = []
        self.order: list[int] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        cell = self.order[index.row()]
        if role == Role.DisplayRole:
            return self.listing.text(self.columns[index.column()], cell)
        return self.cells.describe(cell, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Role.TextAlignmentRole:
            return Align.AlignRight if column.is_number and column.kind != "tokens" else Align.AlignLeft
        return column.title if role == Role.DisplayRole else None


class _RowPainter(QStyledItemDelegate):
    def __init__(self, model: Model, rows: ListModel, view: QTableView) -> None:
        super().__init__(view)
        self._model, self._rows = model, rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rows, rect = self._rows, option.rect
        column, place, matrix = rows.columns[index.column()], rows.order[index.row()], rows.listing.matrix
        cell, selected = matrix.cells[place], option.state & QStyle.StateFlag.State_Selected
        painter.save()
        painter.fillRect(rect, theme.colour("info_bg" if selected else "error_bg" if cell and cell.error else "base"))
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, theme.colour("border"))
        if index.column() == 0 and place == rows.cells.previewed:
            painter.fillRect(rect.left(), rect.top(), 3, rect.height(), theme.colour("accent"))
        area = rect.adjusted(_PADDING, 0, -_PADDING, 0)
        if column.kind == "tokens":
            area.setRight(area.right() - _BAR_WIDTH - _PADDING)
            if cell and not cell.error:
                bar = QRectF(area.right() + _PADDING, area.center().y() - 2, _BAR_WIDTH, _BAR_HEIGHT)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_bar(painter, bar, cell, matrix.most_tokens, self._model)
        elide = Qt.TextElideMode.ElideMiddle if column.kind == "axis" else Qt.TextElideMode.ElideRight
        text = painter.fontMetrics().elidedText(" ".join(index.data().split()), elide, area.width())
        painter.setPen(theme.colour(_TONES.get(column.kind, "text")))
        painter.drawText(area, (Align.AlignRight if column.is_number else Align.AlignLeft) | Align.AlignVCenter, text)
        if option.state & QStyle.StateFlag.State_HasFocus and not selected:
            painter.setPen(Qt.PenStyle.DotLine)
            painter.drawRect(rect.adjusted(1, 1, -2, -2))
        painter.restore()


class CellTable(CellView):
    """A click on a heading sorts by it, a second reverses that, and a third gives the matrix's own order."""

    def __init__(self, model: Model, cells: CellModel) -> None:
        self.rows = ListModel(cells)
        super().__init__(cells, self.rows)
        self.setObjectName("matrix-table")
        self._sorted: tuple[Column | None, bool] = None, False
        self.setHorizontalHeader(SortingHeader(self))
        self.verticalHeader().hide()
        self.setItemDelegate(_RowPainter(model, self.rows, self))
        make_plain(self)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        # Qt counts a quick second click as a double click only.
        for signal in (self.horizontalHeader().sectionClicked, self.horizontalHeader().sectionDoubleClicked):
            signal.connect(self._sort_by)
        theme.signals.changed.connect(self._fit)

    def cell_at(self, index: Index) -> int:
        return self.rows.order[index.row()]

    def index_of(self, cell: int) -> QModelIndex:
        return self.rows.index(self.rows.order.index(cell), 0)

    def refresh(self) -> None:
        rows, listing = self.rows, Listing(self.cells.matrix, self.cells.reach)
        same_cells, columns = listing.matrix.axes == rows.listing.matrix.axes, listing.columns()
        column, descending = self._sorted if self._sorted[0] in columns else (None, False)
        order = listing.order(column, descending)
        if (columns, order) == (rows.columns, rows.order) and same_cells:
            rows.listing = listing
        else:
            selected, scrolled = self.selected() if same_cells else [], self.verticalScrollBar().value()
            rows.beginResetModel()
            rows.listing, rows.columns, rows.order = listing, columns, order
            rows.endResetModel()
            self.select(selected)
            self.verticalScrollBar().setValue(scrolled)
        direction = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(columns.index(column) if column else -1, direction)
        self._fit()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _sort_by(self, section: int) -> None:
        if section < 0:
            return
        column = self.rows.columns[section]
        # The largest number is the one that people look for.
        turns = [(column, column.is_number), (column, not column.is_number), (None, False)]
        self._sorted = turns[turns.index(self._sorted) + 1] if self._sorted in turns[:2] else turns[0]
        self.refresh()
        self.scrollToTop()

    def _fit(self) -> None:
        header, metrics, matrix = self.horizontalHeader(), self.fontMetrics(), self.rows.listing.matrix
        self.verticalHeader().setMinimumSectionSize(metrics.height())
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 8)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        widths = []
        for column in self.rows.columns:
            texts = matrix.axes[column.axis].values if column.kind == "axis" else ["000,000"]
            width = min(_WIDEST, max(map(metrics.horizontalAdvance, texts))) + 2
            width += _BAR_WIDTH + _PADDING if column.kind == "tokens" else 0
            widths.append(max(width, metrics.horizontalAdvance(f"{column.title} ▼")) + 2 * _PADDING)
        if widths:
            # The room that is left goes to the errors, or else to the names.
            has_errors = self.rows.columns[-1].kind == "error"
            widths[-1 if has_errors else 0] += max(0, self.viewport().width() - sum(widths))
        for section, width in enumerate(widths):
            header.resizeSection(section, width)
