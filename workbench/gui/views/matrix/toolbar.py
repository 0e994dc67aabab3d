"""The strip above the grid: the axes, the pins, progress and branch coverage."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from workbench.gui.core.window_model import Model
from workbench.gui.views.matrix.live_matrix import LiveMatrix
from workbench.gui.widgets.buttons import MenuButton, add_item
from workbench.gui.widgets.flow import FlowLayout
from workbench.gui.widgets.labels import caption
from workbench.gui.widgets.styling import styled
from workbench.i18n import tr
from workbench.matrix.arrangement import Grid
from workbench.shortening import shortened
from workbench.sweep.axes import Axis, optional_axes

_LONGEST = 28
_LISTED = 200


def _names(names: Sequence[str]) -> str:
    text = ", ".join(names) or "–"
    return shortened(text, _LONGEST)


class AxisBar(QWidget):
    def __init__(self, model: Model, live: LiveMatrix) -> None:
        super().__init__()
        self._model, self._live = model, live
        self.rows = MenuButton(tr("Rows"), partial(self._fill_side, False))
        self.columns = MenuButton(tr("Columns"), partial(self._fill_side, True))
        self.add = MenuButton(tr("Add an axis"), self._fill_extra)
        self.pin = MenuButton(tr("Pin"), self._fill_pins)
        self.branches = MenuButton(tr("Branches reached"), self._fill_branches, flat=True)
        styled(self.branches, tone="muted")
        box = FlowLayout(self, gap=8)
        box.setContentsMargins(12, 8, 12, 2)
        for button in (self.rows, self.columns, self.add, self.pin, self.branches):
            box.addWidget(button)

    def refresh(self) -> None:
        live, project = self._live, self._model.project
        axes = live.setup.axes(project)
        grid = Grid.of(axes, live.setup.columns)
        self.rows.set_text(tr("Rows: {axes}", axes=_names([axis.title for axis in grid.down])))
        self.columns.set_text(tr("Columns: {axes}", axes=_names([axis.title for axis in grid.across])))
        pinned = [axis.caption(axis.values[0]) for axis in axes if live.setup.pins.get(axis.name) in axis.values]
        self.pin.set_text(tr("Pinned: {values}", values=_names(pinned)) if pinned else tr("Pin"))
        for button in (self.rows, self.columns):
            button.setVisible(bool(grid.down or grid.across) and not grid.is_list)
        self.pin.setVisible(bool(axes))
        self.add.setVisible(bool(optional_axes(project)))
        coverage = live.coverage
        self.branches.setVisible(bool(coverage and coverage.total and not live.overflow))
        if coverage:
            self.branches.set_text(coverage.summary())
            styled(self.branches, tone="warning" if coverage.findings else "muted")

    def _fill_side(self, across: bool, menu: QMenu) -> None:
        setup = self._live.setup
        axes = setup.axes(self._model.project)
        grid = Grid.of(axes, setup.columns)
        for axis in axes:
            if len(axis.values) > 1:
                move = partial(self._live.arrange, setup.moved(axes, axis.name))
                add_item(menu, axis.title, move, checked=(axis in grid.across) == across)
        menu.addSeparator()
        add_item(menu, tr("Swap rows and columns"), partial(self._live.arrange, setup.swapped(axes)))

    def _fill_extra(self, menu: QMenu) -> None:
        setup, kind = self._live.setup, ""
        for axis in sorted(optional_axes(self._model.project), key=_group):
            if kind and kind != _group(axis):
                menu.addSeparator()
            kind = _group(axis)
            toggle = partial(self._live.arrange, setup.toggled(axis.name))
            add_item(menu, f"{axis.title}  ×{len(axis.values)}", toggle, checked=axis.name in setup.extra)

    def _fill_pins(self, menu: QMenu) -> None:
        setup = self._live.setup
        for axis in setup.all_axes(self._model.project):
            values, pinned = menu.addMenu(caption(axis.title)), setup.pins.get(axis.name)
            free = partial(self._live.arrange, setup.pinned(axis.name, None))
            add_item(values, tr("All {n} values", n=len(axis.values)), free, checked=pinned not in axis.values)
            values.addSeparator()
            for value in axis.values:
                pin = partial(self._live.arrange, setup.pinned(axis.name, value))
                add_item(values, value, pin, checked=value == pinned)

    def _fill_branches(self, menu: QMenu) -> None:
        unreached = self._live.coverage.unreached if self._live.coverage else ()
        for arm in unreached[:_LISTED]:
            text = f"{self._model.project.label(arm.file)}:{arm.line}  {arm.describe()}"
            add_item(menu, text, partial(self._model.reveal, arm.file, arm.start, arm.end))
        if not unreached:
            menu.addAction(tr("Every branch is reached by some values")).setEnabled(False)


def _group(axis: Axis) -> str:
    return {"switch": "1", "capability": "2", "choice": "3"}.get(axis.kind, "4")
