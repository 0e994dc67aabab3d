"""The Matrix view: the grid, the table of what ends up where, and the preview of the chosen cell."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QProgressBar, QWidget

from workbench.gui.core.navigation import DISK, CompareRequest, CompareSide
from workbench.gui.core.window_model import Model
from workbench.gui.panes.preview.preview_pane import PreviewPane
from workbench.gui.views.matrix.cell_table import CellTable
from workbench.gui.views.matrix.grid import CellGrid, CellView
from workbench.gui.views.matrix.live_matrix import LiveMatrix
from workbench.gui.views.matrix.matrix_export import choose_export
from workbench.gui.views.matrix.presence_table import WhereTable
from workbench.gui.views.matrix.toolbar import AxisBar
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.buttons import Button, LinkButton, MenuButton, add_item, context_menu, on_context_menu
from workbench.gui.widgets.empty import EmptyState
from workbench.gui.widgets.labels import ElidedLabel, Label, tooltip
from workbench.gui.widgets.styling import column, splitter, stacked, styled
from workbench.gui.widgets.tabbed_pane import PaneHeader
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import tr
from workbench.matrix.arrangement import Grid, base_selection, current_index
from workbench.matrix.presence import Row, presence
from workbench.matrix.table import Matrix
from workbench.sweep.axes import MAX_COMBINATIONS, optional_axes
from workbench.sweep.cases import case_at
from workbench.why.answers import Question


class MatrixView(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model, self._live = model, model.service(LiveMatrix)
        self._shown: Matrix | None = None
        self._rows: tuple[Row, ...] = ()
        self._wants_changed = self._dragged = False
        self.grid = CellGrid(model)
        self.list = CellTable(model, self.grid.cells)
        self._forms = stacked(self.grid, self.list)
        self.table = WhereTable(model, self.grid.cells)
        self.axis_bar = AxisBar(model, self._live)
        self.banner = Banner()
        self.empty = EmptyState()

        above = QWidget()
        column(above, self._forms, margins=(8, 4, 8, 6))
        below = QWidget()
        column(below, self._table_header(), self.table)
        self._halves = splitter(above, below, vertical=True)
        self._halves.setStretchFactor(1, 1)
        self._halves.splitterMoved.connect(self._keep_halves)
        self._pages = stacked(self._halves, self.empty)
        left = styled(QWidget(), surface="base")
        column(left, self._header(), self.banner, self.axis_bar, self._pages).setStretch(3, 1)
        panes = splitter(left, PreviewPane(model))
        panes.setCollapsible(1, True)
        panes.setStretchFactor(0, 7)
        panes.setStretchFactor(1, 3)
        panes.setSizes([850, 360])
        column(self, panes)
        self.setFocusProxy(self.grid)
        self._connect()
        self._refresh()

    @property
    def _cell_view(self) -> CellView:
        return self.list if self.grid.cells.grid.is_list else self.grid

    def _header(self) -> PaneHeader:
        self.title = ElidedLabel("", "title")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName(tr("Combinations rendered"))
        self.progress.setFixedSize(100, 8)
        self.counter = Label("", "muted")
        self.stop = LinkButton(tr("Stop"), self._live.stop)
        self.compare = Button(tr("Compare two"), self._compare_selected)
        self.compare.setToolTip(tooltip(tr("Select two cells with Ctrl+click, or with Ctrl+arrows and Space.")))
        self.export = MenuButton(tr("Export"), self._fill_export)
        return PaneHeader(self.title, self.counter, self.progress, self.stop, self.compare, self.export)

    def _table_header(self) -> PaneHeader:
        self.differing = QCheckBox(tr("Only rows that differ"))
        self.differing.setChecked(self._model.state.get("matrix_differing", False))
        self.filter = text_field(tr("Filter rows"), hint=tr("Filter rows"), clearable=True)
        self.filter.setMaximumWidth(180)
        legend = ElidedLabel(tr("● included   ○ deferred   · left out"), "muted")
        header = PaneHeader(tr("What ends up where"), legend, self.filter)
        header.box.setSpacing(12)
        header.box.insertWidget(1, self.differing)
        return header

    def _connect(self) -> None:
        model = self._model
        self._live.changed.connect(self._refresh)
        model.assembly_changed.connect(self._mark_previewed)
        for view in (self.grid, self.list):
            view.picked.connect(self._preview)
            view.opened.connect(self._open)
            view.selected_changed.connect(self._enable_compare)
            on_context_menu(view, self._cell_menu)
        self.table.picked.connect(self._preview)
        self.table.asked.connect(self._ask_why)
        self.table.named.connect(self._open_row)
        self.differing.toggled.connect(self._filter_rows)
        self.differing.toggled.connect(partial(model.state.set, "matrix_differing"))
        self.filter.textChanged.connect(self._filter_rows)
        model.commands.bind("matrix.changed", self._select_changed)
        model.commands.bind("matrix.compare", self._compare_selected)
        model.commands.bind("matrix.export", partial(choose_export, model))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._live.watch(True)
        self._refresh()
        if not event.spontaneous():
            self._cell_view.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._live.watch(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._balance()

    # Drawing

    def _refresh(self) -> None:
        live, matrix = self._live, self._live.matrix
        if not self.isVisible():
            return
        self.axis_bar.refresh()
        self._show_progress()
        self.title.setText(matrix.summary() if matrix else tr("Matrix"))
        self.export.setEnabled(bool(matrix and all(matrix.cells)))
        self._pages.setCurrentWidget(self.empty if live.overflow else self._halves)
        if matrix is None:
            self._ask_to_pin()
            self.compare.setEnabled(False)
            return
        grid = Grid.of(matrix.axes, live.setup.columns)
        rearranged = grid != self.grid.cells.grid
        self.grid.show_matrix(matrix, grid, live.reach)
        if grid.is_list:
            self.list.refresh()
        self._forms.setCurrentWidget(self._cell_view)
        self.setFocusProxy(self._cell_view)
        # The table takes a pass over every cell, so during a long run it waits for the end.
        if rearranged or (matrix is not self._shown and not live.running) or self._shown is None:
            self._shown, self._rows = matrix, presence(matrix, self._model.project)
            self._filter_rows()
            self._balance()
        self._mark_previewed()
        self._enable_compare()
        if self._wants_changed:
            self._select_changed()

    def _show_progress(self) -> None:
        live, project = self._live, self._model.project
        done, total = live.progress
        for widget in (self.counter, self.progress, self.stop):
            widget.setVisible(live.running and done < total)
        self.counter.setText(f"{done:,} / {total:,}")
        self.progress.setRange(0, total)
        self.progress.setValue(done)
        if live.stopped:
            text = tr("Stopped after {done} of {total} combinations.", done=f"{done:,}", total=f"{total:,}")
            self.banner.show_message(text, "warning", [(tr("Continue"), live.resume)])
        elif live.matrix and not live.matrix.axes:
            self.banner.show_message(
                tr("This prompt has no modes. Add an axis to see it under each of its values.")
                if optional_axes(project)
                else tr(
                    "This prompt has only one form. Test a variable in a template, or list modes in workbench.yaml."
                )
            )
        else:
            self.banner.hide()

    def _ask_to_pin(self) -> None:
        if overflow := self._live.overflow:
            self.empty.set_content(
                overflow.cause,
                tr(
                    "Which axes can stay at one value? Pin them until at most {limit} combinations are left: {axes}.",
                    limit=f"{MAX_COMBINATIONS:,}",
                    axes=", ".join(f"{axis.title} ×{len(axis.values)}" for axis in overflow.axes),
                ),
                [(tr("Pin an axis"), self.axis_bar.pin.showMenu)],
            )

    def _filter_rows(self) -> None:
        wanted, differing = self.filter.text().strip().casefold(), self.differing.isChecked()
        rows = [row for row in self._rows if wanted in f"{row.label}\n{row.name}".casefold()]
        self.table.show_rows([row for row in rows if row.differs or not differing])

    def _balance(self) -> None:
        """Give the grid the height that it needs, until the user drags the divider."""
        if not self._dragged:
            height = self._halves.height()
            needed = min(self._cell_view.full_height() + 24, height * 3 // 5)
            self._halves.setSizes([needed, height - needed])

    def _keep_halves(self) -> None:
        self._dragged = True

    def _mark_previewed(self) -> None:
        model = self._model
        if self.isVisible():
            axes = self.grid.cells.matrix.axes
            self._cell_view.mark_previewed(current_index(model.project, model.selection, model.assembly, axes))
            self.table.viewport().update()

    def _enable_compare(self) -> None:
        self.compare.setEnabled(len(self._cell_view.selected()) == 2)

    # Acting

    def _side(self, cell: int) -> CompareSide:
        return CompareSide(selection=self.grid.cells.matrix.combination(cell).selection)

    def _preview(self, cell: int) -> None:
        model, axes = self._model, self.grid.cells.matrix.axes
        model.select(case_at(axes, base_selection(model.project, model.chosen, axes), cell).selection)

    def _open(self, cell: int) -> None:
        self._preview(cell)
        shown = self.grid.cells.matrix.cells[cell]
        if shown and shown.error and shown.error.file:
            self._model.reveal_finding(shown.error)
        else:
            self._model.show("compose")

    def _open_row(self, row: Row) -> None:
        if row.kind == "file":
            self._model.reveal(row.name)
        else:
            self._model.show("why", Question(row.name))

    def _ask_why(self, row: Row, cell: int) -> None:
        self._preview(cell)
        self._model.show("why", Question(row.name))

    def _compare(self, left: CompareSide, right: CompareSide) -> None:
        self._model.show("compare", CompareRequest(left, right))

    def _compare_selected(self) -> None:
        if len(selected := self._cell_view.selected()) == 2:
            self._compare(*map(self._side, selected))
        else:
            self._model.notify(tr("Select two cells with Ctrl+click, or with Ctrl+arrows and Space."))

    def _select_changed(self) -> None:
        """Wait for the reach if it is still being found."""
        live = self._live
        self._wants_changed = live.has_edits and (live.reach is None or live.matrix is not self.grid.cells.matrix)
        if live.reach and not self._wants_changed:
            self._cell_view.select(live.reach.changed)
            self._cell_view.setFocus()

    def _fill_export(self, menu: QMenu) -> None:
        for format, title in (("html", tr("HTML report…")), ("csv", tr("CSV table…")), ("json", "JSON…")):
            add_item(menu, title, partial(choose_export, self._model, format))

    def _cell_menu(self, point: QPoint) -> None:
        index = self._cell_view.indexAt(point)
        if not index.isValid():
            return
        cells, menu = self.grid.cells, context_menu(self)
        cell = self._cell_view.cell_at(index)
        side, twins = self._side(cell), cells.matrix.twins_of(cell)
        add_item(menu, tr("Open in Compose"), partial(self._open, cell))
        add_item(menu, tr("Compare the two selected cells"), self._compare_selected, enabled=self.compare.isEnabled())
        saved = partial(self._compare, CompareSide(DISK, side.selection), side)
        add_item(
            menu, tr("Show what unsaved edits change"), saved, enabled=bool(cells.reach and cell in cells.reach.changed)
        )
        add_item(
            menu,
            tr("Select the cells with the same text"),
            lambda: self._cell_view.select([cell, *twins]),
            enabled=bool(twins),
        )
        shown = cells.matrix.cells[cell]
        if shown and shown.problems:
            menu.addSeparator()
            for finding in shown.problems[:10]:
                add_item(menu, f"▲ {finding.message[:90]}", partial(self._model.reveal_finding, finding))
        menu.popup(self._cell_view.viewport().mapToGlobal(point))
