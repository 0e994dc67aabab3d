"""The window's own rows of the command table. Those without `run` are bound by the window."""

from workbench.deferred import Deferred
from workbench.gui.core.features import BarItem, Command, Feature
from workbench.i18n import mark


def _row(id: str, title: str, menu: str, order: int, target: str, shortcut: str = "") -> Command:
    return Command(id, title, menu, shortcut, Deferred(f"workbench.gui.shell.{target}"), order)


FEATURE = Feature(
    top_items=(BarItem(Deferred("workbench.gui.shell.capabilities.CapabilitiesButton"), 10),),
    commands=(
        Command(
            "folder.new",
            mark("New from an example…"),
            "file",
            "Ctrl+Shift+N",
            Deferred("workbench.gui.panes.example_picker.choose_example"),
            100,
        ),
        _row("folder.open", mark("Open folder…"), "file", 110, "open_folder.choose_workspace", "Ctrl+O"),
        _row("folder.open_file", mark("Open file…"), "file", 120, "open_folder.choose_single_file", "Ctrl+Shift+O"),
        _row("folder.save_settings", mark("Save settings to folder"), "file", 700, "save_to_folder.save_settings"),
        _row("folder.show", mark("Show in file manager"), "file", 710, "open_folder.show_in_file_manager"),
        _row("preferences", mark("Preferences…"), "file", 900, "preferences.open_preferences", "Ctrl+,"),
        Command("quit", mark("Quit"), "file", "Ctrl+Q", order=910),
        _row("palette", mark("Go to file or command…"), "view", 10, "palette.open_palette", "Ctrl+P"),
        _row("palette.commands", mark("Run a command…"), "view", 20, "palette.open_commands", "Ctrl+Shift+P"),
        _row("pane.next", mark("Go to the next pane"), "view", 200, "pane_focus.next_pane", "F6"),
        _row("pane.previous", mark("Go to the previous pane"), "view", 210, "pane_focus.previous_pane", "Shift+F6"),
        _row("zoom.in", mark("Zoom in"), "view", 700, "appearance.zoom_in", "Ctrl+=|Ctrl++"),
        _row("zoom.out", mark("Zoom out"), "view", 710, "appearance.zoom_out", "Ctrl+-"),
        _row("zoom.reset", mark("Actual size"), "view", 720, "appearance.reset_zoom", "Ctrl+0"),
        _row("theme.light", mark("Light theme"), "view", 800, "appearance.use_light"),
        _row("theme.dark", mark("Dark theme"), "view", 810, "appearance.use_dark"),
        _row("theme.system", mark("System theme"), "view", 820, "appearance.use_system"),
        Command("entry.choose", mark("Choose an entry…"), "prompt", "Ctrl+E", order=290),
        _row("scenario.save", mark("Save values as a scenario…"), "prompt", 300, "save_to_folder.ask_scenario_name"),
        _row("values.reset", mark("Reset all values"), "prompt", 310, "pickers.reset_values"),
        Command("samples", mark("Use sample values"), "prompt", order=320, checkable=True),
        _row("dialect", mark("Dialect and settings…"), "prompt", 800, "dialect_dialog.open_dialect"),
        _row("allowed", mark("Allowed folders…"), "prompt", 810, "offer_banner.review_allowed"),
        _row("help.guide", mark("Guide"), "help", 100, "guide.show_guide", "Shift+F1"),
        _row("help.shortcuts", mark("Keyboard shortcuts"), "help", 110, "help.show_shortcuts", "F1"),
        _row("help.about", mark("About Prompt Workbench"), "help", 900, "help.show_about"),
    ),
)
