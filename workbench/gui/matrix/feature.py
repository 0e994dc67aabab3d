"""What the matrix adds to the window."""

from workbench.deferred import Deferred
from workbench.gui.commands.command import Command
from workbench.gui.features import BarItem, Feature, View
from workbench.i18n import mark

FEATURE = Feature(
    views=(View("matrix", mark("Matrix"), "matrix", Deferred("workbench.gui.matrix.view.MatrixView"), 20),),
    status_items=(BarItem(Deferred("workbench.gui.matrix.reach.ReachButton"), 10),),
    commands=(
        Command(
            "matrix.changed", mark("Show the combinations that unsaved edits change"), "prompt", "", None, 610, "matrix"
        ),
        Command("matrix.compare", mark("Compare the two selected combinations"), show="matrix"),
        Command("matrix.export", mark("Export the matrix…"), "prompt", order=620, show="matrix"),
    ),
)
