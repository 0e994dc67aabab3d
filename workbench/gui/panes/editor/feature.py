"""What the editor adds to the window."""

from workbench.deferred import Deferred
from workbench.gui.core.features import BarItem, Command, Feature
from workbench.i18n import mark

WRAP = "editor.wrap"  # the setting


def _row(id: str, title: str, order: int, target: str, shortcut: str = "") -> Command:
    """The menu is the first word of the id."""
    module = target if "." in target else f"panes.editor.editor_commands.{target}"
    return Command(id, title, id.partition(".")[0], shortcut, Deferred(f"workbench.gui.{module}"), order)


def _text_row(action: str, title: str, order: int, shortcut: str) -> Command:
    on_text = _OWN.editor_commands.on_text
    return Command(f"edit.{action}", title, "edit", shortcut, lambda model: on_text(model, action), order)


_OWN = Deferred("workbench.gui.panes.editor")

FEATURE = Feature(
    status_items=(
        BarItem(Deferred("workbench.gui.services.folder_watch.WatchStatus"), 800, right=True),
        BarItem(_OWN.encoding_status.EncodingStatus, 900, right=True),
    ),
    services=(Deferred("workbench.gui.services.folder_watch.Watch"),),
    commands=(
        _row("file.new", mark("New file…"), 200, "services.file_actions.new_file", "Ctrl+N"),
        _row("file.new_folder", mark("New folder…"), 205, "services.file_actions.new_folder"),
        _row("file.save", mark("Save"), 210, "save", "Ctrl+S"),
        _row("file.save_all", mark("Save all"), 220, "save_all", "Ctrl+Shift+S"),
        _row("file.save_utf8", mark("Save as UTF-8…"), 230, "save_as_utf8"),
        _row("file.save_copy", mark("Save a copy…"), 240, "save_a_copy"),
        _row("file.revert", mark("Revert to saved"), 250, "revert"),
        _row("file.rename", mark("Rename file…"), 260, "rename_current", "F2"),
        Command("file.close", mark("Close tab"), "file", "Ctrl+W", order=300, show="compose"),
        Command("file.reopen", mark("Reopen closed tab"), "file", "Ctrl+Shift+T", order=310, show="compose"),
        _row("file.drafts", mark("Recover drafts…"), 320, "panes.drafts.recovery.review_drafts"),
        _row("file.set_aside", mark("Show set-aside text"), 330, "show_set_aside"),
        _text_row("undo", mark("Undo"), 100, "Ctrl+Z"),
        _text_row("redo", mark("Redo"), 110, "Ctrl+Shift+Z|Ctrl+Y"),
        _text_row("cut", mark("Cut"), 200, "Ctrl+X"),
        _text_row("copy", mark("Copy"), 210, "Ctrl+C"),
        _text_row("paste", mark("Paste"), 220, "Ctrl+V"),
        _text_row("selectAll", mark("Select all"), 230, "Ctrl+A"),
        _row("edit.find", mark("Find…"), 300, "find", "Ctrl+F"),
        _row("edit.replace", mark("Replace…"), 310, "replace", "Ctrl+H|Ctrl+Alt+F"),
        _row("edit.find_next", mark("Find next"), 320, "find_next", "F3"),
        _row("edit.find_previous", mark("Find previous"), 330, "find_previous", "Shift+F3"),
        _row("edit.line", mark("Go to line…"), 400, "go_to_line", "Ctrl+G"),
        _row("edit.follow", mark("Open included file"), 410, "follow_include", "F12"),
        # Ctrl+Space switches the input method for many who write Chinese.
        _row("edit.complete", mark("Complete"), 500, "complete", "Ctrl+Space|Alt+/"),
        _row("edit.comment", mark("Comment or uncomment"), 510, "comment", "Ctrl+/"),
        _row("edit.extract", mark("Extract into a fragment…"), 520, "extract", "Ctrl+Shift+X"),
        Command("view.next_file", mark("Next tab"), "view", "Ctrl+Tab|Ctrl+PgDown", order=500, show="compose"),
        Command(
            "view.previous_file", mark("Previous tab"), "view", "Ctrl+Shift+Tab|Ctrl+PgUp", order=510, show="compose"
        ),
        Command(
            "view.wrap", mark("Wrap lines"), "view", "Alt+Z", _OWN.editor_commands.remember_wrap, 520, checkable=True
        ),
    ),
)
