"""Compose's place in the rail, and its commands."""

from workbench.deferred import Deferred
from workbench.gui.commands.command import Command
from workbench.gui.features import Feature, View
from workbench.i18n import mark


def _row(id: str, title: str, order: int, shortcut: str = "") -> Command:
    return Command(id, title, "view", shortcut, order=order, show="compose")


FEATURE = Feature(
    views=(View("compose", mark("Compose"), "compose", Deferred("workbench.gui.compose.view.ComposeView"), 10),),
    commands=(
        Command(
            "pane.next", mark("Go to the next pane"), "view", "F6", Deferred("workbench.gui.shell.panes.next_pane"), 200
        ),
        Command(
            "pane.previous",
            mark("Go to the previous pane"),
            "view",
            "Shift+F6",
            Deferred("workbench.gui.shell.panes.previous_pane"),
            210,
        ),
        _row("slots.focus", mark("Go to Slots"), 220),
        _row("pane.side", mark("Show or hide the side bar"), 230, "Ctrl+B"),
        _row("pane.bottom", mark("Show or hide the bottom pane"), 240, "Ctrl+J"),
    ),
)
