"""What the Request tab adds to the window."""

from workbench.deferred import Deferred
from workbench.gui.core.features import Command, Feature, Tab
from workbench.i18n import mark

FEATURE = Feature(
    preview_tabs=(Tab("request", mark("Request"), Deferred("workbench.gui.views.request.request_tab.RequestTab"), 30),),
    commands=(
        Command("request.copy", mark("Copy the request as JSON"), "prompt", order=710, show="request"),
        Command("request.export", mark("Export the request…"), "prompt", order=720, show="request"),
    ),
)
