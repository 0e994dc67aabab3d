"""What the Search tab adds to the window."""

from workbench.deferred import Deferred
from workbench.gui.core.features import Command, Feature, Tab
from workbench.i18n import mark

_OWN = Deferred("workbench.gui.views.search")

FEATURE = Feature(
    side_tabs=(Tab("search", mark("Search"), _OWN.search_panel.SearchPanel, 30),),
    commands=(Command("edit.search", mark("Search the folder…"), "edit", "Ctrl+Shift+F", order=340, show="search"),),
)
