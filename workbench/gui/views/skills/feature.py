"""What the Skills tab adds to the window."""

from workbench.deferred import Deferred
from workbench.gui.core.features import Command, Feature, Tab
from workbench.gui.core.window_model import Model
from workbench.i18n import mark
from workbench.model.collection_ranking import cut_layers


def _has_contests(model: Model) -> bool:
    return bool(model.good.candidates or cut_layers(model.good))


_OWN = Deferred("workbench.gui.views.skills")

FEATURE = Feature(
    side_tabs=(Tab("skills", mark("Skills"), _OWN.skills_tab.SkillsTab, 20, _has_contests),),
    commands=(
        Command("skills.try", mark("Try a message on the skills"), "view", "Ctrl+Shift+K", order=260, show="skills"),
    ),
)
