"""Compose's place in the rail, and its commands."""

from functools import partial

from workbench.deferred import Deferred
from workbench.gui.core.features import BarItem, Command, Feature, View
from workbench.i18n import mark


def _row(id: str, title: str, order: int, shortcut: str = "") -> Command:
    return Command(id, title, "view", shortcut, order=order, show="compose")


_LAYERS = Deferred("workbench.gui.views.compose.layer_commands")


def _layer_row(id: str, title: str, order: int, run: Deferred, shortcut: str = "") -> Command:
    # A change to the layers must not happen out of sight.
    return Command(f"layer.{id}", title, "edit", shortcut, run, order, show="layers")


_LAYOUT = Deferred("workbench.gui.services.layout")


def _layout_row(name: str, title: str, order: int, shortcut: str) -> Command:
    run = partial(_LAYOUT.choose_layout, name)
    return Command(f"layout.{name}", title, "view", shortcut, run, order, checkable=True)


FEATURE = Feature(
    top_items=(BarItem(_LAYOUT.LayoutSwitch, 800),),
    layer_actions=(_LAYERS.menu_items,),
    views=(
        View(
            "compose", mark("Compose"), "compose", Deferred("workbench.gui.views.compose.compose_view.ComposeView"), 10
        ),
    ),
    commands=(
        _layer_row("add", mark("Add a layer…"), 900, _LAYERS.add_current, "Ctrl+Shift+L"),
        _layer_row("configure", mark("Configure the layer…"), 910, _LAYERS.configure_current, "Alt+Return"),
        _layer_row("up", mark("Move the layer up"), 920, _LAYERS.raise_current, "Ctrl+Shift+Up"),
        _layer_row("down", mark("Move the layer down"), 930, _LAYERS.lower_current, "Ctrl+Shift+Down"),
        _layer_row("toggle", mark("Disable or enable the layer"), 940, _LAYERS.toggle_current, "Ctrl+Shift+D"),
        _layer_row("remove", mark("Remove the layer"), 950, _LAYERS.remove_current),
        _layer_row("undo", mark("Undo the last change to layers"), 960, _LAYERS.undo, "Ctrl+Alt+Z"),
        _layout_row("source", mark("Show the source alone"), 200, "Ctrl+7"),
        _layout_row("both", mark("Show the source and the prompt"), 201, "Ctrl+8"),
        _layout_row("prompt", mark("Show the prompt alone"), 202, "Ctrl+9"),
        _row("slots.focus", mark("Go to Slots"), 220),
        _row("pane.side", mark("Show or hide the side bar"), 230, "Ctrl+B"),
        _row("pane.bottom", mark("Show or hide the bottom pane"), 240, "Ctrl+J"),
    ),
)
