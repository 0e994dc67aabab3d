"""How versions and the Compare view plug into the window."""

from collections.abc import Iterator

from workbench.deferred import Deferred
from workbench.gui.core.features import BarItem, Command, Feature, MenuItem, View
from workbench.gui.core.navigation import CompareRequest
from workbench.gui.core.window_model import Model
from workbench.i18n import mark, tr
from workbench.model.assembly import Layer


def _layer_actions(model: Model, layer: Layer | None) -> Iterator[MenuItem]:
    if layer and layer.file:
        request = CompareRequest(history_of=layer.file)
        yield MenuItem(tr("History of this file"), lambda: model.show("compare", request))


def _file_history(model: Model) -> None:
    model.show("compare", CompareRequest(history_of=model.cursor[0] or model.assembly.entry))


_OWN = Deferred("workbench.gui.views.compare")

FEATURE = Feature(
    views=(View("compare", mark("Compare"), "compare", _OWN.compare_view.CompareView, 40),),
    top_items=(BarItem(_OWN.version_dialogs.save_button, 900),),
    layer_actions=(_layer_actions,),
    services=(Deferred("workbench.gui.services.recorder.Recorder"),),
    commands=(
        Command(
            "version.save", mark("Save version…"), "file", "Ctrl+Alt+S", _OWN.version_dialogs.ask_version_name, 400
        ),
        Command("version.file", mark("History of this file"), "file", run=_file_history, order=410),
        Command(
            "version.reattach",
            mark("Reattach a moved folder's history…"),
            "file",
            run=_OWN.version_dialogs.ask_old_folder,
            order=420,
        ),
        Command("compare.next", mark("Next change"), "compare", "F7", order=400, show="compare"),
        Command("compare.previous", mark("Previous change"), "compare", "Shift+F7", order=410, show="compare"),
        Command("compare.restore", mark("Restore version…"), "compare", order=415, show="compare"),
        Command("compare.folder", mark("Compare with another folder…"), "compare", order=420, show="compare"),
        Command("compare.capture", mark("Match a captured request…"), "compare", order=425, show="compare"),
    ),
)
