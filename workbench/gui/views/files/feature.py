"""What the Files tab adds to the window."""

from workbench.deferred import Deferred
from workbench.gui.core.features import Feature, Tab
from workbench.i18n import mark

_OWN = Deferred("workbench.gui.views.files")

FEATURE = Feature(side_tabs=(Tab("files", mark("Files"), _OWN.files_panel.FilesPanel, 10),))
