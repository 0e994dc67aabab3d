"""A host's stack in the window: its bar, its caps and its imports."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from tests.gui.driving import button, choose, click, dialog, editor, labels, named, settle, type_text, wait_until
from tests.hosts.stacks import sent, write
from workbench.gui.services import file_actions

FILES = {
    "CLAUDE.md": "Top.\n<!-- note -->\n",
    "GEMINI.md": "Other.",
    "api/CLAUDE.md": "Routes.",
    "docs/style.md": "Brief.",
    ".claude/rules/sql.md": "---\npaths: '**/*.sql'\n---\nNo stars.",
}


def pick(window, name, typed):
    click(window, name)
    popup = QApplication.activePopupWidget()
    type_text(popup.field, typed + "\n")
    settle(window, background=False)
    return popup


def formats_of(window, line):
    view = editor(window)
    view.repaint()
    block = view.document().findBlockByNumber(line)
    return [
        (block.text()[each.start : each.start + each.length], each.format.font()) for each in block.layout().formats()
    ]


def test_the_bar_chooses_host_session_directory_and_open_files(open_window, tmp_path):
    own = write(Path.home() / ".claude", {"CLAUDE.md": "Mine."}, git=False)
    window = open_window(write(tmp_path, FILES), background=False)
    model = window.model
    assert "Claude Code 2.1.277 · approximate" in labels(window.host_bar)
    assert "Mine." not in sent(model.good)
    choose(button(window, "Your own files"), f"Allow reading {own}")
    pick(window, "Working directory", "api")
    pick(window, "The agent's open files", "db/new.sql").close()
    assert all(text in sent(model.good) for text in ("Mine.", "Routes.", "No stars."))
    click(window.host_bar, "explore")
    settle(window, background=False)
    assert sent(model.good) == ""
    click(window.host_bar, "Gemini CLI")
    settle(window, background=False)
    assert "Other." in sent(model.good)
    assert labels(window.host_bar).count("Gemini CLI 0.72.0") == 1 and "approximate" not in labels(window.host_bar)


def test_a_repository_with_its_own_prompts_offers_its_hosts_and_the_way_back(open_window, tmp_path):
    window = open_window(write(tmp_path, FILES | {"prompts/system.j2": "You help {{ user }}."}), background=False)
    for title, entry in (
        ("Gemini CLI", "host:gemini"),
        ("Claude Code", "host:claude"),
        ("Own prompts", "prompts/system.j2"),
    ):
        click(window.host_bar, title)
        settle(window, background=False)
        assert window.model.good.entry == entry


def test_an_import_is_completed_coloured_and_followed(open_window, tmp_path):
    window = open_window(write(tmp_path, FILES), background=False)
    window.model.reveal("CLAUDE.md", 4)
    type_text(editor(window), " @sty\n")
    settle(window, background=False)
    assert "Brief." in sent(window.model.good)
    assert "@docs/style.md" in [text for text, _ in formats_of(window, 0)]
    view = editor(window)
    point = view.cursorRect(view.shown.cursor(9)).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier, point)
    assert window.model.cursor[0] == "docs/style.md"


def test_a_meter_follows_typing_and_what_is_cut_is_struck_through(open_window, tmp_path):
    path, head = ".claude/skills/bake/SKILL.md", "---\ndescription: Bakes"
    files = {path: head + "\n---\nBody.", ".claude/settings.json": '{"skillListingMaxDescChars": 8}'}
    window = open_window(write(tmp_path, files))
    window.model.reveal(path, len(head))
    assert named(window, "Limit of a file").text().endswith(" 5 / 8")
    type_text(editor(window), " bread")
    settle(window, background=False)
    meter = named(window, "Limit of a file")
    assert (meter.text()[-6:], meter.property("tone")) == ("11 / 8", "error")
    assert named(window, "Shared limit").isVisible() and window.size().toTuple() == (1280, 720)
    assert [text for text, font in formats_of(window, 1) if font.strikeOut()] == ["ead"]


def test_a_stack_takes_keys_in_the_preview_new_files_and_a_renamed_import(open_window, tmp_path):
    window = open_window(write(tmp_path, FILES | {"CLAUDE.md": "Top. @docs/style.md\n"}))
    model = window.model
    assert not {"cwd", "open_files"} & named(window, "slots").rows.keys()
    view = named(window, "preview", QPlainTextEdit)
    view.setFocus()
    place = view.request.offset((1, model.good.messages[1].text.index("Brief.") + 5))
    view.setTextCursor(view.cursor_for(place, place))
    type_text(view, " {{ x }} 简短")
    settle(window, background=False)
    assert model.tree().text("docs/style.md") == "Brief {{ x }} 简短."

    file_actions.rename(model, "docs/style.md", "guides/tone.md")
    wait_until(lambda: button(dialog(), "Rename").isEnabled())
    click(dialog(), "Rename")
    wait_until(lambda: "guides/tone.md:\n\nBrief {{ x }} 简短." in sent(model.good))
    assert (tmp_path / "CLAUDE.md").read_text() == "Top. @guides/tone.md\n"

    for kind, path in (("Sub-agent", "agents/one.md"), ("Skill", "skills/one/SKILL.md"), ("Rule", "rules/one.md")):
        model.commands.action("persona.new").trigger()
        click(dialog(), kind)
        type_text(named(dialog(), "Name", QLineEdit), "One")
        click(dialog(), "Create")
        wait_until(lambda: any(layer.file == f".claude/{path}" and layer.included for layer in model.good.layers))  # noqa: B023
        settle(window, background=False)
