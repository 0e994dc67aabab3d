"""What the Outline tab adds to the window."""

from workbench.deferred import Deferred
from workbench.gui.core.features import Command, Feature, Tab
from workbench.i18n import mark

_OWN = Deferred("workbench.gui.views.outline")
_OUTLINE = Deferred("workbench.gui.services.outline")

FEATURE = Feature(
    side_tabs=(Tab("outline", mark("Outline"), _OWN.outline_list.OutlineList, 5),),
    commands=(
        Command("outline.show", mark("Go to the outline"), "view", order=210, show="outline"),
        Command("outline.fold_all", mark("Fold all sections"), "view", "", _OUTLINE.fold_all, 310),
        Command("outline.unfold_all", mark("Unfold all sections"), "view", "", _OUTLINE.unfold_all, 320),
    ),
)
