"""Running the matrix in the test's own process."""

from workbench.analysis.combinations import axes_of
from workbench.analysis.matrix.sweep import Depth, Sweep, render_cells
from workbench.stack.discovery import discover
from workbench.stack.selection import Selection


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
