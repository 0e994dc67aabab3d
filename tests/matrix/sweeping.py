"""Running the matrix in the test's own process."""

from workbench.matrix.batches import Depth, Sweep, render_cells
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.sweep.axes import axes_of


def swept(tree, selection=None, detailed=False, earlier=None, extra=()):
    selection = selection or Selection()
    sweep = Sweep(
        tree,
        selection,
        axes_of(discover(tree, selection), selection, extra),
        Depth.DETAILED if detailed else Depth.PLAIN,
        earlier,
    )
    for batch in render_cells(sweep.order()):
        sweep.take(batch)
    return sweep
