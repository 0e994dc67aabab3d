"""What the Personas view adds to the window."""

from collections.abc import Iterator
from functools import partial

from workbench.deferred import Deferred
from workbench.gui.core.features import Command, Feature, MenuItem, View
from workbench.gui.core.navigation import PersonaRequest
from workbench.gui.core.window_model import Model
from workbench.i18n import mark, tr
from workbench.model.assembly import Layer


def _layer_actions(model: Model, layer: Layer | None) -> Iterator[MenuItem]:
    file = model.project.files.get(layer.file) if layer else None
    if file and (file.kind in ("persona", "skill", "rule") or file.path in model.project.listings):
        yield MenuItem(tr("Edit as a form"), partial(model.show, "personas", PersonaRequest(file.path)))


FEATURE = Feature(
    views=(
        View(
            "personas",
            mark("Personas"),
            "personas",
            Deferred("workbench.gui.views.personas.personas_view.PersonasView"),
            30,
        ),
    ),
    layer_actions=(_layer_actions,),
    services=(Deferred("workbench.gui.views.personas.relisting.Relisting"),),
    commands=(
        Command("persona.new", mark("New persona, skill or rule…"), "file", "Ctrl+Alt+N", order=205, show="personas"),
        Command(
            "persona.source", mark("Switch between form and source"), "view", "Ctrl+Alt+U", order=530, show="personas"
        ),
        Command("persona.find", mark("Find a persona"), show="personas"),
        Command("persona.duplicate", mark("Duplicate this persona…"), show="personas"),
        Command("persona.rename", mark("Rename this persona…"), show="personas"),
        Command("persona.delete", mark("Delete this persona…"), show="personas"),
        Command("persona.history", mark("History of this persona"), show="personas"),
    ),
)
