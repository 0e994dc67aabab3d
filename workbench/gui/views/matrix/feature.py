"""What the matrix adds to the window."""

from workbench.deferred import Deferred
from workbench.gui.core.features import BarItem, Command, Feature, View
from workbench.i18n import mark

_OWN = Deferred("workbench.gui.views.matrix")

FEATURE = Feature(
    views=(View("matrix", mark("Matrix"), "matrix", _OWN.matrix_view.MatrixView, 20),),
    status_items=(BarItem(_OWN.reach_button.ReachButton, 10),),
    commands=(
        Command(
            "matrix.changed", mark("Show the combinations that unsaved edits change"), "prompt", "", None, 610, "matrix"
        ),
        Command("matrix.compare", mark("Compare the two selected combinations"), show="matrix"),
        Command("matrix.export", mark("Export the matrix…"), "prompt", order=620, show="matrix"),
    ),
)
