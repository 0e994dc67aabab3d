"""What the matrix adds to the window."""

from workbench.gui.commands.command import Command
from workbench.gui.features import BarItem, Feature, View, lazy
from workbench.i18n import mark

FEATURE = Feature(
    views=(View("matrix", mark("Matrix"), "matrix", lazy("workbench.gui.matrix.view:MatrixView"), 20),),
    status_items=(BarItem(lazy("workbench.gui.matrix.reach:ReachButton"), 10),),
    commands=(
        Command(
            "matrix.changed", mark("Show the combinations that unsaved edits change"), "prompt", "", None, 610, "matrix"
        ),
        Command("matrix.compare", mark("Compare the two selected combinations"), show="matrix"),
        Command("matrix.export", mark("Export the matrix…"), "prompt", order=620, show="matrix"),
    ),
)
