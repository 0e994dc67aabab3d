"""The headers of the grid and of the table under it, which write users' names as plain text."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView, QWidget

from workbench.gui import theme
from workbench.matrix.arrangement import Grid
from workbench.matrix.presence import Row
from workbench.sweep.axes import Axis

Align = Qt.AlignmentFlag
_WIDEST = 200
# Qt paints the corners and the room beside the last section in the window's colour.
_TABLE_STYLE = """
QHeaderView, QTableCornerButton::section, QAbstractScrollArea::corner { border: none; background: palette(base); }
"""


def make_plain(table: QTableView) -> None:
    """For a table whose delegate paints everything. Its headers must be in place."""
    table.setFrameShape(QFrame.Shape.NoFrame)
    table.setShowGrid(False)
    table.setCornerButtonEnabled(False)
    table.setTabKeyNavigation(False)
    table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    table.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    table.setStyleSheet(_TABLE_STYLE)
    for header in (table.horizontalHeader(), table.verticalHeader()):
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)


def widest_caption(widget: QWidget, axes: Sequence[Axis]) -> int:
    metrics = widget.fontMetrics()
    widths = (metrics.horizontalAdvance(axis.caption(value)) for axis in axes for value in axis.values)
    return min(_WIDEST, max(widths, default=0))


def _write_lines(painter: QPainter, area: QRect, lines: Sequence[str], token: str, align: Qt.AlignmentFlag) -> None:
    metrics = painter.fontMetrics()
    painter.setPen(theme.colour(token))
    shown = (metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, area.width()) for line in lines)
    painter.drawText(area, align | Align.AlignVCenter, "\n".join(shown))


class CaptionHeader(QHeaderView):
    """One line for each axis."""

    def __init__(self, orientation: Qt.Orientation, parent: QWidget) -> None:
        super().__init__(orientation, parent)
        self._axes: Sequence[Axis] = ()

    def set_axes(self, axes: Sequence[Axis]) -> None:
        self._axes = axes
        self.setVisible(bool(axes))

    def sizeHint(self) -> QSize:
        return QSize(widest_caption(self, self._axes) + 16, self.fontMetrics().height() * len(self._axes) + 8)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        lines = str(self.model().headerData(section, self.orientation())).split("\n")
        _write_lines(painter, rect.adjusted(6, 0, -4, 0), lines, "text", Align.AlignLeft)


class SortingHeader(QHeaderView):
    """The headings of the compact table, with an arrow on the one that it is sorted by."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.setSectionsClickable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height() + 10)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        title, token = str(self.model().headerData(section, self.orientation())), "muted"
        if section == self.sortIndicatorSection():
            title += " ▲" if self.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder else " ▼"
            token = "text"
        align = self.model().headerData(section, self.orientation(), Qt.ItemDataRole.TextAlignmentRole)
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, theme.colour("border"))
        _write_lines(painter, rect.adjusted(8, 0, -8, 0), [title], token, align)


class GroupedHeader(QHeaderView):
    """A column for each cell, in the grid's reading order, with the grid's row above each group."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.grid = Grid.of(())

    def _band(self, axes: Sequence[Axis]) -> int:
        return self.fontMetrics().height() * len(axes) + 8 if axes else 0

    def least_width(self) -> int:
        leaves = widest_caption(self, self.grid.across)
        return max(30, leaves + 6, (widest_caption(self, self.grid.down) + 8) // self.grid.columns + 1)

    def sizeHint(self) -> QSize:
        return QSize(100, self._band(self.grid.down) + self._band(self.grid.across))

    def paintEvent(self, event: QPaintEvent) -> None:
        grid, area, width = self.grid, self.viewport().rect(), self.defaultSectionSize()
        upper = self._band(grid.down)
        first = max(0, self.offset() // width)
        sections = range(first, min(self.count(), first + area.width() // width + 2))
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, theme.colour("base"))
            for section in sections:
                leaf = QRect(section * width - self.offset(), upper, width, area.height() - upper)
                _write_lines(painter, leaf, grid.column_captions(section % grid.columns), "muted", Align.AlignHCenter)
            for row in dict.fromkeys(section // grid.columns for section in sections):
                group = QRect(row * grid.columns * width - self.offset(), 0, grid.columns * width, upper)
                visible = group.intersected(area) if grid.columns > 1 else group
                _write_lines(painter, visible, grid.row_captions(row), "text", Align.AlignHCenter)
                painter.fillRect(group.left(), 0, 1, area.height(), theme.colour("border"))
            painter.fillRect(0, area.bottom(), area.width(), 1, theme.colour("border"))


class NameHeader(QHeaderView):
    """The name of each row, and the note of one that is empty. Long names take the `room` that the columns leave."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical, parent)
        self.rows: Sequence[Row] = ()
        self.room = 0
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        widest = max((metrics.horizontalAdvance(f"{row.label}  {row.note}") for row in self.rows), default=0)
        return QSize(min(widest + 22, max(metrics.averageCharWidth() * 28, self.room)), 20)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        row, metrics = self.rows[section], painter.fontMetrics()
        if self.selectionModel().currentIndex().row() == section:
            painter.fillRect(rect, theme.colour("hover"))
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, theme.colour("border"))
        area = rect.adjusted(12, 0, -6, 0)
        note = metrics.horizontalAdvance(f"  {row.note}") + 2 if row.note else 0
        _write_lines(painter, area.adjusted(0, 0, -note, 0), [row.label], "text", Align.AlignLeft)
        area.setLeft(min(area.left() + metrics.horizontalAdvance(f"{row.label}  "), area.right() - note + 6))
        _write_lines(painter, area, [row.note], "warning", Align.AlignLeft)
