from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.driving import button, choose, click, dialog, labels, named, preview_text, settle, shown, type_text
from workbench.gui.shell.entry_picker import EntryPopup
from workbench.tokens import count_each

FILES = {
    "system.j2": '{% include "parts/tone.j2" %}',
    "parts/tone.j2": "Be calm.",
    "jobs/title.j2": "Name the talk with {{ user }}.",
    "jobs/总结.j2": "请总结。",
    "jobs/broken.j2": "{% if",
}


def opened(window):
    click(window, "Entry")
    settle(window)
    return shown(window, EntryPopup)[0]


def titles(popup):
    return [entry.title for entry in popup.list.entries]


def test_prompts_come_first_by_folder_with_their_tokens(open_window, make_folder):
    window = open_window(make_folder(FILES))
    popup = opened(window)
    assert titles(popup)[1:3] == ["system.j2", "jobs/"]
    assert (popup.list.entries[-2].figure, titles(popup)[-1]) == ("not prompts", "parts/tone.j2")
    figures = {entry.key: entry.figure for entry in popup.list.entries}
    assert figures["system.j2"] == f"{count_each(['Be calm.'])[0]} tokens"
    assert figures["jobs/broken.j2"] == "doesn't render"
    assert "4 prompts" in labels(popup)


def test_the_keyboard_alone_opens_searches_and_chooses(open_window, make_folder):
    window = open_window(make_folder(FILES))
    QTest.keyClick(window, Qt.Key.Key_E, Qt.KeyboardModifier.ControlModifier)
    (popup,) = shown(window, EntryPopup)
    QTest.keyClick(popup.field, Qt.Key.Key_Down)
    assert popup.list.key.startswith("jobs/")
    type_text(popup.field, "zzz\n")
    assert "Nothing matches" in labels(popup)
    popup.field.clear()
    type_text(popup.field, "总结\n")
    settle(window)
    assert (preview_text(window), shown(window, EntryPopup)) == ("请总结。", [])


def test_every_one_of_hundreds_is_counted(open_window, make_folder):
    files = {f"skills/s{n}/SKILL.md": f"Skill {n}." for n in range(200)}
    popup = opened(open_window(make_folder(files), background=False))
    assert titles(popup)[0] == "skills/"
    assert sum(entry.figure.endswith("tokens") for entry in popup.list.entries) == 200


def test_a_file_is_marked_as_a_prompt_and_back(open_window, make_folder):
    window = open_window(make_folder(FILES))
    popup = opened(window)
    type_text(popup.field, "tone")
    click(popup, "Mark as a prompt")
    settle(window)
    assert "parts/tone.j2" in (window.model.folder / "workbench.yaml").read_text()
    assert "5 prompts" in labels(popup)
    click(popup, "Mark as not a prompt")
    settle(window)
    assert "4 prompts" in labels(popup)


def test_a_saved_scenario_brings_its_entry_back(open_window, make_folder):
    window = open_window(make_folder(FILES))
    type_text(opened(window).field, "title\n")
    window.model.set_values({"user": "Ann"})
    settle(window)
    choose(button(window, "Scenario"), "Save values as a scenario…")
    type_text(dialog().focusWidget(), "ann\n")
    settle(window)
    click(window, "Entry")
    type_text(named(window, "Search entries"), "system\n")
    settle(window)
    assert (preview_text(window), window.model.selection.scenario) == ("Be calm.", None)
    choose(button(window, "Scenario"), "ann")
    settle(window)
    assert preview_text(window) == "Name the talk with Ann."
