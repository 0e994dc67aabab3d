"""What the instruction stack adds to the window."""

from typing import TYPE_CHECKING

from workbench.analysis.contest import cut_layers
from workbench.deferred import Deferred
from workbench.gui.commands.command import Command
from workbench.gui.features import BarItem, Feature, Tab
from workbench.i18n import mark

if TYPE_CHECKING:
    from workbench.gui.model import Model


def _has_contests(model: "Model") -> bool:
    return bool(model.good.candidates or cut_layers(model.good))


def _row(id: str, title: str, menu: str, order: int, target: str, shortcut: str = "") -> Command:
    # A change to the layers must not happen out of sight.
    show = "layers" if id.startswith("layer.") else ""
    return Command(id, title, menu, shortcut, Deferred(f"workbench.gui.stack.{target}"), order, show)


FEATURE = Feature(
    side_tabs=(Tab("skills", mark("Skills"), Deferred("workbench.gui.stack.skills.SkillsTab"), 20, _has_contests),),
    preview_tabs=(Tab("cache", mark("Cache"), Deferred("workbench.gui.stack.cache.CacheTab"), 40),),
    top_items=(BarItem(Deferred("workbench.gui.stack.capabilities.CapabilitiesButton"), 10),),
    status_items=(BarItem(Deferred("workbench.gui.stack.snapshot.SnapshotSign"), 5),),
    layer_actions=(
        Deferred("workbench.gui.stack.layers.menu_items"),
        Deferred("workbench.gui.stack.removing.menu_items"),
    ),
    services=(Deferred("workbench.gui.stack.dragging.LayerDragging"),),
    commands=(
        _row("layer.add", mark("Add a layer…"), "edit", 900, "layers.add_current", "Ctrl+Shift+L"),
        _row("layer.configure", mark("Configure the layer…"), "edit", 910, "layers.configure_current", "Alt+Return"),
        _row("layer.up", mark("Move the layer up"), "edit", 920, "layers.raise_current", "Ctrl+Shift+Up"),
        _row("layer.down", mark("Move the layer down"), "edit", 930, "layers.lower_current", "Ctrl+Shift+Down"),
        _row("layer.toggle", mark("Disable or enable the layer"), "edit", 940, "layers.toggle_current", "Ctrl+Shift+D"),
        _row("layer.remove", mark("Remove the layer"), "edit", 950, "layers.remove_current"),
        _row("layer.undo", mark("Undo the last change to layers"), "edit", 960, "layers.undo", "Ctrl+Alt+Z"),
        Command("skills.try", mark("Try a message on the skills"), "view", "Ctrl+Shift+K", order=260, show="skills"),
        Command("cache.show", mark("Show what two requests share"), "view", order=270, show="cache"),
        _row("snapshot.freeze", mark("Freeze a snapshot"), "prompt", 900, "snapshot.freeze"),
        _row("snapshot.load", mark("Load a snapshot…"), "prompt", 910, "snapshot.choose_snapshot"),
        Command("snapshot.save", mark("Save the snapshot…"), "prompt", order=920),
        Command("snapshot.drift", mark("Show what has drifted…"), "prompt", order=930),
        Command("snapshot.release", mark("Release the snapshot"), "prompt", order=940),
        _row("plugin.add", mark("Add a skill or plugin…"), "tools", 200, "adding.choose_package", "Ctrl+Shift+I"),
        _row("plugin.remove", mark("Remove a skill or plugin…"), "tools", 210, "removing.choose_installed"),
    ),
)
