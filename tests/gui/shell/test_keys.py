"""The window offers no key that the system keeps for itself."""

from types import SimpleNamespace

import pytest

from workbench.gui.core import command_actions

# In Qt's spelling, where Ctrl is the Command key and Meta is Control.
MACOS_KEEPS = {
    *("Ctrl+Tab", "Ctrl+Shift+Tab", "Ctrl+H", "Ctrl+Alt+H", "Ctrl+Space", "Ctrl+Alt+Space", "Meta+Space", "Ctrl+M"),
    *("Ctrl+`", "Ctrl+Alt+D", "Ctrl+Alt+Esc", "Ctrl+Shift+Q", "Ctrl+Shift+3", "Ctrl+Shift+4", "Ctrl+Shift+5"),
}


@pytest.fixture
def keys_on(open_window, make_folder, monkeypatch):
    def keys(platform):
        monkeypatch.setattr(command_actions, "sys", SimpleNamespace(platform=platform))
        commands = open_window(make_folder({"main.j2": "{{ a }}"}), background=False).model.commands
        return {id: [each.toString() for each in commands.action(id).shortcuts()] for id in commands.table}

    return keys


def test_macos_shows_keys_that_work_there(keys_on):
    keys = keys_on("darwin")
    shown = [keys[id][0] for id in ("view.next_file", "view.previous_file", "edit.replace", "edit.complete")]
    assert shown == ["Meta+Tab", "Meta+Shift+Tab", "Ctrl+Alt+F", "Alt+Esc"]
    every = [each for own in keys.values() for each in own]
    assert len(every) == len(set(every)) and not MACOS_KEEPS.intersection(every)


def test_other_systems_keep_their_usual_keys(keys_on):
    keys = keys_on("win32")
    assert [keys[id][0] for id in ("view.next_file", "edit.replace")] == ["Ctrl+Tab", "Ctrl+H"]
