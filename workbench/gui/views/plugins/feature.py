"""What skills and plugins add to the window."""

from workbench.deferred import Deferred
from workbench.gui.core.features import Command, Feature
from workbench.i18n import mark

_OWN = Deferred("workbench.gui.views.plugins")

FEATURE = Feature(
    layer_actions=(_OWN.remove.menu_items,),
    commands=(
        Command(
            "plugin.add", mark("Add a skill or plugin…"), "prompt", "Ctrl+Shift+I", _OWN.install.choose_package, 500
        ),
        Command("plugin.remove", mark("Remove a skill or plugin…"), "prompt", "", _OWN.remove.choose_installed, 510),
    ),
)
