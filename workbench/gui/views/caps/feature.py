"""The meters' place in the status bar."""

from workbench.deferred import Deferred
from workbench.gui.core.features import BarItem, Feature

FEATURE = Feature(status_items=(BarItem(Deferred("workbench.gui.views.caps.cap_meters.CapMeters"), 30),))
