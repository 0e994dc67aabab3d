"""Running the matrix in the test's own process."""

from workbench.matrix.batches import Depth, MatrixPass
from workbench.matrix.cells import render_cells
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.sweep.axes import axes_of


def swept(tree, selection=None, detailed=False, earlier=None, extra=()):
    selection = selection or Selection()
    sweep = MatrixPass(
        tree,
        selection,
        axes_of(discover(tree, selection), selection, extra),
        Depth.DETAILED if detailed else Depth.PLAIN,
        earlier,
    )
    while not sweep.finished:
        sweep.take(render_cells(sweep.order()))
    return sweep
