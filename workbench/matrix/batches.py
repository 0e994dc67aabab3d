"""One pass over all combinations: the job that the worker runs, and the state that its caller keeps.

A runaway template kills the worker. The caller then runs the rest again warily, one cell at a time and under a
short limit, and so learns which cells to mark.
"""

import json
import os
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum

from workbench.errors import WorkbenchError
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.matrix.arrangement import Grid
from workbench.matrix.table import Cell, Matrix
from workbench.model.selection import Selection
from workbench.sweep.axes import Axis, check_count, combination_at, count_of
from workbench.why.coverage import Coverage

_BATCH_SECONDS = 0.05
_MOST_RUNAWAYS = 6


class Depth(IntEnum):
    """How much a cell holds. An `UNCOUNTED` one isn't remembered, and its text is handed on to be counted."""

    UNCOUNTED = 0
    PLAIN = 1
    DETAILED = 2


@dataclass(frozen=True)
class Bar:
    """A file that has run away twice isn't run again in the cells that have the `modes` which those had in common."""

    runaway: Finding
    modes: frozenset[tuple[str, str]]


@dataclass(frozen=True)
class Order:
    """`known` are the stamps of the cells that the caller holds, which aren't sent again.

    A `wary` pass follows a runaway, and gives each render a short time limit.
    """

    tree: Tree
    selection: Selection
    axes: tuple[Axis, ...]
    depth: Depth = Depth.PLAIN
    start: int = 0
    known: frozenset[bytes] = frozenset()
    wary: bool = False
    bars: tuple[Bar, ...] = ()


@dataclass(frozen=True)
class Batch:
    """All cells before `done` are up to date. A cell that the caller holds already is given by its stamp.

    `texts` are those of uncounted cells, in UTF-8, by their `sha256`.
    """

    done: int
    cells: Mapping[int, Cell | bytes]
    texts: Mapping[str, bytes]


def render_cells(order: Order) -> Iterator[Batch]:
    """Yields at once, and then often enough for other jobs to get their turn. A wary pass yields before each render."""
    # The window imports this module to name the job, so only the worker imports the engine.
    from workbench.matrix.cells import CellMaker

    maker = CellMaker(order.tree, order.depth, order.wary)
    fresh: dict[int, Cell | bytes] = {}
    due = 0.0
    for index in range(order.start, count_of(order.axes)):
        combination = combination_at(order.axes, order.selection, index)
        selection = combination.selection
        maker.bar([bar.runaway for bar in order.bars if bar.modes <= combination.modes.items()])
        cell = maker.remembered(selection)
        if (cell is None and order.wary) or time.monotonic() > due:
            yield Batch(index, fresh, maker.take_texts())
            fresh, due = {}, time.monotonic() + _BATCH_SECONDS
        cell = cell or maker.make(selection)
        fresh[index] = cell.stamp if cell.stamp in order.known else cell
    yield Batch(count_of(order.axes), fresh, maker.take_texts())


def next_batch(order: Order, started: bool) -> Batch:
    """One batch as a call of its own, for a caller whose worker is busy with another's stream."""
    batches = render_cells(order)
    opening = next(batches)
    return next(batches) if started else opening


def export_matrix(format: str, name: str, tree: Tree, matrix: Matrix, grid: Grid, coverage: Coverage | None) -> str:
    """The matrix as `html`, `csv` or `json`. HTML holds the prompts themselves, so it is made in the worker."""
    from workbench.matrix import matrix_formats
    from workbench.matrix.cells import full_texts
    from workbench.project.discovery import discover

    if format == "html":
        project = discover(tree, matrix.selection)
        return matrix_formats.matrix_html(name, project, matrix, grid, coverage, full_texts(tree, matrix))
    if format == "csv":
        return matrix_formats.matrix_csv(matrix)
    return json.dumps(matrix_formats.matrix_json(matrix, coverage), ensure_ascii=False, indent=2) + "\n"


class Sweep:
    """Stream `render_cells(sweep.order())` into `take`; after `fail`, do so again until `finished`.

    The cells of an `earlier` pass over the same axes stay on show until they are replaced.
    """

    def __init__(
        self,
        tree: Tree,
        selection: Selection,
        axes: tuple[Axis, ...],
        depth: Depth = Depth.PLAIN,
        earlier: "Sweep | None" = None,
    ) -> None:
        check_count(axes)
        self.tree, self.selection, self.axes, self.depth = tree, selection, axes, depth
        self.done = 0
        self.runaways: dict[int, Finding] = {}
        self.wary: bool = bool(earlier and (earlier.runaways or (earlier.wary and not earlier.finished)))
        self._held: dict[bytes, Cell] = {cell.stamp: cell for cell in earlier.cells if cell} if earlier else {}
        self._known = frozenset(self._held)
        same = earlier is not None and earlier.axes == axes
        self.cells: list[Cell | None] = list(earlier.cells) if earlier and same else [None] * count_of(axes)
        self.started = False

    @property
    def finished(self) -> bool:
        return self.done == len(self.cells)

    def covers(self, tree: Tree, selection: Selection, axes: tuple[Axis, ...], depth: Depth = Depth.PLAIN) -> bool:
        """Whether this pass gives all that a new one would."""
        # In Python 1 == True, but they print differently.
        same = selection == self.selection and repr(selection.values) == repr(self.selection.values)
        return same and tree.key == self.tree.key and axes == self.axes and self.depth >= depth

    def matrix(self) -> Matrix:
        return Matrix(self.axes, self.selection, tuple(self.cells))

    def order(self) -> Order:
        struck: dict[str, list[int]] = {}
        for index, finding in self.runaways.items():
            struck.setdefault(finding.file, []).append(index)
        bars = tuple(self._bar(indexes) for indexes in struck.values() if len(indexes) > 1)
        return Order(self.tree, self.selection, self.axes, self.depth, self.done, self._known, self.wary, bars)

    def _bar(self, indexes: list[int]) -> Bar:
        modes = [frozenset(combination_at(self.axes, self.selection, index).key) for index in indexes]
        return Bar(self.runaways[indexes[0]], frozenset.intersection(*modes))

    def take(self, batch: Batch) -> None:
        self.started = True
        self.done = batch.done
        for index, cell in batch.cells.items():
            self.cells[index] = self._held[cell] if isinstance(cell, bytes) else cell

    def fail(self, error: WorkbenchError) -> None:
        """The worker died. If that was before any render, the fault is the folder's, and so every cell's."""
        finding, started, was_wary = error.finding, self.started, self.wary
        self.started, self.wary = False, True
        if started and not was_wary:
            return
        self.runaways[self.done] = finding
        hopeless = not started or len(self.runaways) >= _MOST_RUNAWAYS
        end = len(self.cells) if hopeless else min(self.done + 1, len(self.cells))
        for index in range(self.done, end):
            self.cells[index] = failed_cell(finding if index == self.done or not started else skipped(finding))
        self.done = end

    def cancel(self) -> None:
        """Forget the cells that this pass hasn't confirmed."""
        self.cells[self.done :] = [None] * (len(self.cells) - self.done)


def failed_cell(error: Finding) -> Cell:
    return Cell(new_stamp(), digest=f"{error.rule}:{error.file}:{error.message}", problems=(error,), error=error)


def skipped(runaway: Finding) -> Finding:
    return replace(runaway, message=tr("Not rendered, because this file ran away in other combinations."))


def new_stamp() -> bytes:
    return os.urandom(8)
