"""One pass over all combinations, batch by batch: what the worker is asked, and what its caller keeps."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

from workbench.errors import WorkbenchError
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.matrix.table import Cell, Matrix
from workbench.model.selection import Selection
from workbench.sweep.axes import Axis, check_count, count_of


class Depth(IntEnum):
    """How much a cell holds. An `UNCOUNTED` one isn't remembered, and its text is handed on to be counted."""

    UNCOUNTED = 0
    PLAIN = 1
    DETAILED = 2


@dataclass(frozen=True)
class Order:
    tree: Tree
    selection: Selection
    axes: tuple[Axis, ...]
    depth: Depth
    start: int
    known: frozenset[bytes]  # the stamps of the cells that the caller holds, which aren't sent again


@dataclass(frozen=True)
class Batch:
    done: int  # all cells before this one are up to date
    cells: Mapping[int, Cell | bytes]  # a cell that the caller holds already is given by its stamp
    texts: Mapping[str, bytes]  # those of uncounted cells, in UTF-8, by their hash


class MatrixPass:
    """Give `render_cells(order())` to `take`, until `finished`.

    The cells of an `earlier` pass over the same axes stay on show until they are replaced.
    """

    def __init__(
        self,
        tree: Tree,
        selection: Selection,
        axes: tuple[Axis, ...],
        depth: Depth = Depth.PLAIN,
        earlier: "MatrixPass | None" = None,
    ) -> None:
        check_count(axes)
        self.tree, self.selection, self.axes, self.depth = tree, selection, axes, depth
        self.done = 0
        self._held: dict[bytes, Cell] = {cell.stamp: cell for cell in earlier.cells if cell} if earlier else {}
        self._known = frozenset(self._held)
        same = earlier is not None and earlier.axes == axes
        self.cells: list[Cell | None] = list(earlier.cells) if earlier and same else [None] * count_of(axes)

    @property
    def finished(self) -> bool:
        return self.done == len(self.cells)

    def covers(self, tree: Tree, selection: Selection, axes: tuple[Axis, ...], depth: Depth = Depth.PLAIN) -> bool:
        """Whether this pass gives all that a new one would."""
        same = selection.key == self.selection.key
        return same and tree.key == self.tree.key and axes == self.axes and self.depth >= depth

    def matrix(self) -> Matrix:
        return Matrix(self.axes, self.selection, tuple(self.cells))

    def order(self) -> Order:
        return Order(self.tree, self.selection, self.axes, self.depth, self.done, self._known)

    def take(self, batch: Batch) -> None:
        self.done = batch.done
        for index, cell in batch.cells.items():
            self.cells[index] = self._held[cell] if isinstance(cell, bytes) else cell

    def fail(self, error: WorkbenchError) -> None:
        """A fault outside any one render is the folder's, and so that of every cell that is left."""
        self.cells[self.done :] = [failed_cell(error.finding)] * (len(self.cells) - self.done)
        self.done = len(self.cells)

    def cancel(self) -> None:
        """Forget the cells that this pass hasn't confirmed."""
        self.cells[self.done :] = [None] * (len(self.cells) - self.done)


def failed_cell(error: Finding) -> Cell:
    return Cell(new_stamp(), digest=f"{error.rule}:{error.file}:{error.message}", problems=(error,), error=error)


def new_stamp() -> bytes:
    return os.urandom(8)
