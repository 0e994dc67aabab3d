"""What Why adds to the window."""

from collections.abc import Iterator

from workbench.deferred import Deferred
from workbench.files.lines import line_at
from workbench.gui.core.features import Command, Feature, MenuItem, Tab
from workbench.gui.core.window_model import Model
from workbench.i18n import mark, tr
from workbench.model.assembly import Layer
from workbench.why.answers import Question


def cursor_request(model: Model) -> Question:
    """About the line that the editor's cursor is on; empty if no file is open."""
    file, offset = model.cursor
    text = model.tree().text(file) if file else None
    return Question() if text is None else Question(file=file, line=line_at(text, offset))


def _layer_actions(model: Model, layer: Layer | None) -> Iterator[MenuItem]:
    if layer is not None and layer.kind != "boundary":
        title = tr("Why is this in?") if layer.included else tr("Why is this left out?")
        name = layer.name if layer.kind == "slot" else layer.file or layer.name
        yield MenuItem(title, lambda: model.show("why", Question(name, layer=layer.id)))


FEATURE = Feature(
    bottom_tabs=(Tab("why", mark("Why"), Deferred("workbench.gui.views.why.why_panel.WhyPanel"), 20, lines=20),),
    layer_actions=(_layer_actions,),
    commands=(
        Command(
            "why.line",
            mark("Why is this line in or out?"),
            "prompt",
            "Ctrl+Shift+Y",
            lambda model: model.show("why", cursor_request(model)),
            600,
        ),
        Command("why.ask", mark("Ask why about a file, slot or tool…"), "prompt", order=605, show="why"),
    ),
)
