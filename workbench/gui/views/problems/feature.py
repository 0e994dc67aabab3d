"""What the Problems panel adds to the window."""

from workbench.deferred import Deferred
from workbench.gui.core.features import BarItem, Command, Feature, Tab
from workbench.i18n import mark

_OWN = Deferred("workbench.gui.views.problems")

FEATURE = Feature(
    bottom_tabs=(Tab("problems", mark("Problems"), _OWN.problems_panel.ProblemsPanel, 10),),
    status_items=(BarItem(_OWN.problem_count.ProblemCount, 20),),
    layer_actions=(_OWN.add_check.layer_actions,),
    services=(Deferred("workbench.gui.services.checker.Checker"),),
    commands=(
        Command("problems.show", mark("Problems"), "checks", "Ctrl+Shift+M", order=200, show="problems"),
        Command("problems.next", mark("Next problem"), "checks", "F8", order=210, show="problems"),
        Command("problems.previous", mark("Previous problem"), "checks", "Shift+F8", order=220, show="problems"),
        Command("problems.fix", mark("Fix problem"), "checks", "Ctrl+.", order=230, show="problems"),
        Command("problems.add", mark("Add check…"), "checks", run=_OWN.add_check.add_check, order=240),
    ),
)
