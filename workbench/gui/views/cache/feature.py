"""What the Cache tab adds to the window."""

from workbench.deferred import Deferred
from workbench.gui.core.features import Command, Feature, Tab
from workbench.i18n import mark

_OWN = Deferred("workbench.gui.views.cache")

FEATURE = Feature(
    preview_tabs=(Tab("cache", mark("Cache"), _OWN.cache_tab.CacheTab, 40),),
    commands=(Command("cache.show", mark("Show what two requests share"), "view", order=270, show="cache"),),
)
