"""The request as one document: its marks, its styles, and what the view reports instead of doing."""

import random
from dataclasses import replace

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFont, QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driving import button, click, editor, labels, named, preview_text, settle, type_text, wait_until
from workbench.gui.panes.preview.relaying_text import RelayingText
from workbench.gui.panes.preview.traced_view import TracedText
from workbench.model.assembly import Assembly, Message
from workbench.tokens import count

FILES = {
    "workbench.yaml": """\
layers:
  - {id: main, template: main.j2}
  - {id: memory, file: memory.md, budget: {chars: 5}}
  - {id: reminder (host wrapper), text: 你是小舵。, place: first_message}
""",
    "main.j2": "## Work\nOn {{ modelName }}, **read** first.",
    "memory.md": "Keep. Lose this.",
}
SYSTEM = "## Work\nOn , **read** first.\n\nKeep."
CONTROL = Qt.KeyboardModifier.ControlModifier


def click_on(view, words):
    cursor = view.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 1)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.cursorRect(cursor).center() + QPoint(1, 0))


def test_marks_are_shown_but_never_copied_counted_or_found(open_window, make_folder):
    window = open_window(make_folder(FILES))
    view = named(window, "preview")
    assert "Lose this." not in view.toPlainText()
    click_on(view, "Show")
    for words in ("System", "modelName · empty", "the last 11 characters", "Lose this.", "First user message"):
        assert words in view.toPlainText()
    assert view.document().find("Lose").charFormat().fontStrikeOut()
    assert [preview_text(window, 0), preview_text(window, 1)] == [SYSTEM, "你是小舵。"]
    everything = SYSTEM + "\n\n你是小舵。"
    view.selectAll()
    view.copy()
    assert QApplication.clipboard().text() == everything
    wait_until(lambda: "selected" in button(window, "Tokens").text())
    assert button(window, "Tokens").text().split()[0] == str(count(everything))
    for command, wanted in (("preview.copy", SYSTEM), ("preview.copy_all", everything)):
        window.model.commands.trigger(command)
        assert QApplication.clipboard().text() == wanted
    view.set_caret((0, 0))
    window.model.commands.trigger("preview.find")
    type_text(named(window, "Find in the prompt"), "Lose")
    assert "No matches" in labels(window)


def test_a_chip_leads_to_its_slot(open_window, make_folder):
    window = open_window(make_folder(FILES), background=False)
    wait_until(window.isActiveWindow)
    view = named(window, "preview")
    click_on(view, "modelName")
    type_text(QApplication.focusWidget(), "Tern")
    settle(window, background=False)
    assert "On Tern, " in view.toPlainText()


def test_a_click_keeps_the_focus_and_the_caret_steps_over_marks(open_window, make_folder):
    window = open_window(make_folder(FILES), background=False)
    wait_until(window.isActiveWindow)
    view = named(window, "preview")
    click_on(view, "Keep")
    assert (QApplication.focusWidget(), editor(window).toPlainText()) == (view, FILES["memory.md"])
    visited = []
    for key in (Qt.Key.Key_End, Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Left, Qt.Key.Key_Left):
        QTest.keyClick(view, key)
        visited.append(view.caret())
    assert visited == [(0, len(SYSTEM)), (1, 0), (1, 1), (1, 0), (0, len(SYSTEM))]


def test_a_narrow_gutter_keeps_the_beginning_of_each_name(open_window, make_folder):
    view = named(open_window(make_folder(FILES), background=False), "preview")
    assert ["".join(rows) for _, rows in view.gutter.labels()] == ["main.j2", "memory.md", "reminder"]


def test_a_host_without_a_system_prompt_shows_where_its_own_stands(open_window, make_folder):
    window = open_window(make_folder({"AGENTS.md": "Be brief.", ".codex/config.toml": ""}), background=False)
    window.model.select(replace(window.model.chosen, host="codex"))
    settle(window, background=False)
    assert window.model.assembly.omissions[0].label in named(window, "preview").toPlainText()
    click(window, "Copy")
    assert QApplication.clipboard().text() == preview_text(window) != ""
    assert "Built-in" not in QApplication.clipboard().text()


def styles(view):
    return [
        [(run.start, run.length, run.format.properties()) for run in line.block.textFormats()] for line in view.lines()
    ]


def test_patched_styles_equal_fresh_ones(open_window, make_folder):
    window = open_window(make_folder(FILES))
    view, rng, text = named(window, "preview"), random.Random(2), ""
    for _ in range(80):
        start = rng.randint(0, len(text))
        piece = rng.choice(["**", "`", "# ", "\n", "\n```\n", "word ", "🌊", "<a>", "- ", "**b**", ""])
        text = text[:start] + piece + text[start + rng.randint(0, len(text) // 15) :]
        assembly = Assembly(text=text, messages=(Message("system", text),))
        view.show_assembly(assembly)
        fresh = TracedText(window.model)
        fresh.show_assembly(assembly)
        assert styles(view)[:12] == styles(fresh)[:12]
    view.show_assembly(window.model.good)
    assert view.document().find("read").charFormat().fontWeight() == QFont.Weight.Bold


def test_the_view_reports_edits_and_makes_none(qtbot):
    view, heard = RelayingText(), []
    qtbot.addWidget(view)
    view.set_text("one two")
    view.typed.connect(heard.append)
    view.erased.connect(lambda *how: heard.append(how))
    view.setTextCursor(view.cursor_for(0, 3))
    type_text(view, "a潮\n")
    for key in (Qt.Key.Key_X, Qt.Key.Key_V, Qt.Key.Key_K, Qt.Key.Key_Delete):
        QTest.keyClick(view, key, CONTROL)
    QTest.keyClick(view, Qt.Key.Key_Backspace)
    QApplication.sendEvent(view, QInputMethodEvent("ni", []))
    assert heard == ["a", "潮", "\n", "", "one", (1, True), (-1, False), ""]
    assert view.toPlainText() == "one two"
