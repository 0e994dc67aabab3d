"""What the matrix adds to the window."""

from workbench.deferred import Deferred
from workbench.gui.core.command import Command
from workbench.gui.core.features import BarItem, Feature, View
from workbench.i18n import mark

FEATURE = Feature(
    views=(
        View("matrix", mark("Matrix"), "matrix", Deferred("workbench.gui.views.matrix.matrix_view.MatrixView"), 20),
    ),
    status_items=(BarItem(Deferred("workbench.gui.views.matrix.reach_button.ReachButton"), 10),),
    commands=(
        Command(
            "matrix.changed", mark("Show the combinations that unsaved edits change"), "prompt", "", None, 610, "matrix"
        ),
        Command("matrix.compare", mark("Compare the two selected combinations"), show="matrix"),
        Command("matrix.export", mark("Export the matrix…"), "prompt", order=620, show="matrix"),
    ),
)
