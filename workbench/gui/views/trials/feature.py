"""What trials add to the window."""

from workbench.deferred import Deferred
from workbench.gui.core.features import Command, Feature, Tab, View
from workbench.i18n import mark

_OWN = Deferred("workbench.gui.views.trials")

FEATURE = Feature(
    views=(View("trials", mark("Trials"), "trials", _OWN.trials_view.TrialsView, 50),),
    preference_pages=(Tab("endpoints", mark("Endpoints"), _OWN.endpoints_page.EndpointsPage, 50),),
    commands=(
        Command("trials.try", mark("Try the prompt on a model"), "trials", "Ctrl+T", order=710, show="trials"),
        Command("trials.run", mark("Run the trials"), "trials", "F5", order=720, show="trials"),
        Command("trials.add", mark("Add a trial…"), "trials", order=730, show="trials"),
        Command("trials.stop", mark("Stop sending to the model"), show="trials"),
        Command("trials.export", mark("Export the trials' results…"), show="trials"),
    ),
)
