import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driving import button, click, editor, named, settle, shown, wait_until
from workbench.files.home import home
from workbench.gui.panes.editor.code_editor import CodeEditor
from workbench.gui.panes.preview.traced_view import TracedText

FILES = {
    "main.j2": "Hello {{ name }}.\n{% include 'rules.md' %}{% if false %}{% include 'old.md' %}{% endif %}",
    "rules.md": "Keep it short.",
    "old.md": "Gone.",
}


def in_sight(window):
    return bool(shown(window, CodeEditor)), bool(shown(window, TracedText))


@pytest.fixture
def window(open_window, make_folder):
    window = open_window(make_folder(FILES))
    wait_until(window.isActiveWindow)
    button(named(window, "Layout"), "Prompt").click()
    return window


def test_each_layout_shows_its_panes(window):
    assert in_sight(window) == (False, True)
    assert QApplication.focusWidget() is named(window, "preview")
    click(window, "Source")
    assert in_sight(window) == (True, False)
    click(window, "Both")
    assert in_sight(window) == (True, True)
    assert min(editor(window).width(), named(window, "preview").width()) > 350


def test_the_layout_and_the_view_are_remembered(window, open_window):
    folder = window.model.folder
    window.model.show("compose")
    QTest.keyClick(named(window, "preview"), Qt.Key.Key_F12)
    assert in_sight(window) == (True, True)
    window.model.show("matrix")
    window.close()
    window = open_window(folder, background=False)
    assert window.current_view == "matrix"
    window.model.show("compose")
    assert in_sight(window) == (False, True)


@pytest.mark.parametrize("stored", [{}, {"compose.layout": "wide"}, {"compose.layout": 3}])
def test_settings_without_a_known_layout_show_both(open_window, make_folder, stored):
    home().mkdir(parents=True, exist_ok=True)
    (home() / "settings.json").write_text(json.dumps({"format": 1, "compose.across": [300, 500, 400], **stored}))
    window = open_window(make_folder(FILES), background=False)
    assert (window.model.settings.error, in_sight(window)) == (None, (True, True))


def test_printed_text_is_revealed_in_the_prompt_and_a_tag_in_the_editor(window):
    view = named(window, "preview")
    window.model.reveal("rules.md", 8, 13)
    assert (view.textCursor().selectedText(), in_sight(window)) == ("short", (False, True))
    assert QApplication.focusWidget() is view
    window.model.reveal("old.md", focus=False)
    assert in_sight(window) == (False, True)
    window.model.reveal("main.j2", FILES["main.j2"].index("name"))
    assert in_sight(window) == (True, True)
    assert QApplication.focusWidget() is editor(window)


def test_find_why_and_save_work_without_the_editor(window):
    model = window.model
    named(window, "layers").setFocus()
    model.commands.trigger("edit.find")
    assert QApplication.focusWidget().accessibleName() == "Find in the prompt"
    model.show("why")
    assert named(window, "Bottom pane").isVisible()
    for path in ("rules.md", "old.md"):
        model.documents.open(path).set_text("New.")
    model.commands.trigger("file.save")
    settle(window)
    assert [(model.folder / path).read_text() for path in ("rules.md", "old.md")] == ["New.", "New."]
    assert in_sight(window) == (False, True)
