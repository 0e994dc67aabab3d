"""Typing in the real window."""

import pytest
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QInputMethodEvent, QTextOption
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QTreeWidget

from tests.gui.driving import (
    click,
    dialog,
    editor,
    labels,
    menu_items,
    named,
    preview_text,
    settle,
    type_text,
    wait_until,
)
from workbench.gui import theme
from workbench.gui.panes.editor.source_view import SourceView
from workbench.why.answers import Question

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
MAIN = """🌊🌊𠮷 {{ userName }}
{% if mode == "ask" %}
Asking.
{% elif mode == "plan" %}
Planning.
{% endif %}
{% include "parts/rules.md" %}
"""


@pytest.fixture
def window(open_window, make_folder):
    window = open_window(make_folder({"main.j2": MAIN, "parts/rules.md": "5\u00a0m\u2028a\u2029b rules\n"}), False)
    editor(window).setFocus()
    return window


def formats(window, line):
    """The line's formats, each with the text that it covers."""
    editor(window).viewport().repaint()
    block = editor(window).document().findBlockByNumber(line - 1)
    units = block.text().encode("utf-16-le")
    return [(units[2 * r.start : 2 * (r.start + r.length)].decode("utf-16-le"), r) for r in block.layout().formats()]


def dimmed(window):
    lines = range(1, editor(window).blockCount() + 1)
    return [n for n in lines if any(r.format.foreground().color().alpha() < 255 for _, r in formats(window, n))]


def point_at(window, text):
    code = editor(window)
    return code.cursorRect(code.shown.cursor(code.shown.text.index(text) + 1)).center()


def context_items(window, text):
    editor(window).customContextMenuRequested.emit(point_at(window, text))
    menu = editor(window).findChildren(QMenu)[-1]
    menu.hide()
    return menu_items(menu)


def test_colours_land_on_the_right_characters_after_astral_ones(window):
    text, stretch = formats(window, 1)[0]
    assert (text, stretch.format.foreground().color()) == ("{{ userName }}", theme.colour("syntax_variable"))


def test_branches_not_taken_are_dimmed_and_stay_in_place_while_typing(window):
    assert dimmed(window) == [4, 5]
    click(window, "plan")
    settle(window, background=False)
    assert dimmed(window) == [2, 3]
    type_text(editor(window), "new\n")
    assert dimmed(window) == [3, 4]


def test_an_error_is_marked_and_explained_in_place(window):
    code = editor(window)
    code.go_to_line(3)
    type_text(code, "{{ a b }}")
    settle(window, background=False)
    assert any(r.format.underlineColor() == theme.colour("error") for _, r in formats(window, 3))
    assert "Jinja can't read this" in code.explanation(code.selection()[0] - 3, code.selection()[0])
    QTest.keyClick(code, Key.Key_Z, CONTROL)
    settle(window, background=False)
    assert not any(r.format.underlineColor() == theme.colour("error") for _, r in formats(window, 3))


def test_a_fix_is_offered_in_the_context_menu(open_window, make_folder):
    window = open_window(make_folder({"SOUL.md": "---\ndescription: Two jobs: chart and warn\n---\nHi.\n"}))
    window.open_file("SOUL.md")
    next(item for text, item in context_items(window, "Two").items() if text.startswith("Fix:")).trigger()
    assert '"Two jobs: chart and warn"' in editor(window).shown.text


def test_the_context_menu_asks_why(window, qtbot):
    with qtbot.waitSignal(window.model.show_requested) as asked:
        context_items(window, "Planning")["Why is this line in or out?"].trigger()
    assert asked.args == ["why", Question(file="main.j2", line=5)]


def test_an_input_method_composes_while_the_preview_refreshes(window):
    code = editor(window)
    code.select(MAIN.index("Asking"))
    QApplication.sendEvent(code, QInputMethodEvent("ni'hao", []))
    (window.model.folder / "parts/rules.md").write_text("Changed outside.")
    click(window, "plan")
    wait_until(lambda: "Changed outside." in preview_text(window))
    settle(window, background=False)
    assert (code.shown.text, code.textCursor().block().layout().preeditAreaText()) == (MAIN, "ni'hao")
    type_text(code, "你好")
    settle(window, background=False)
    assert code.shown.text == MAIN.replace("Asking", "你好Asking")
    assert code.selection() == (MAIN.index("Asking") + 2,) * 2


def test_awkward_characters_survive_copying_pasting_and_saving(window):
    window.open_file("parts/rules.md")
    code = editor(window)
    original = code.shown.text
    code.selectAll()
    copied = code.createMimeDataFromSelection().text()
    code.select(len(original))
    QTest.keyClick(code, Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    pasted = QMimeData()
    pasted.setText(copied.replace("\n", "\r\n"))
    code.insertFromMimeData(pasted)
    QTest.keyClick(code, Key.Key_S, CONTROL)
    assert (window.model.folder / "parts/rules.md").read_bytes() == f"{original}\n{original}".encode()


def test_slots_and_include_paths_are_completed(window):
    code = editor(window)
    code.select(len(MAIN))
    type_text(code, '{{ usern\n }}{% include "ru\n')
    assert code.shown.text == MAIN + '{{ userName }}{% include "parts/rules.md" %}'


def test_control_click_opens_an_include_and_each_tab_keeps_its_place(window):
    code = editor(window)
    code.select(9)
    QTest.mouseClick(code.viewport(), Qt.MouseButton.LeftButton, CONTROL, point_at(window, "rules.md"))
    assert code.shown.path == "parts/rules.md"
    QTest.keyClick(code, Key.Key_W, CONTROL)
    assert (code.shown.path, code.selection(), window.model.cursor) == ("main.j2", (9, 9), ("main.j2", 9))


def test_find_and_replace(window):
    code = editor(window)
    QTest.keyClick(code, Key.Key_H, CONTROL)
    type_text(named(window, "Find", QLineEdit), "ing.\n")
    assert code.selection()[0] == MAIN.rindex("ing.") and "2 of 2" in labels(window)
    type_text(named(window, "Replace with", QLineEdit), "ed!\n")
    assert code.shown.text == MAIN.replace("Planning.", "Planned!")
    code.undo()
    click(window, "Regular expression")
    named(window, "Find", QLineEdit).setText(r"^(\w+)ing\.")
    named(window, "Replace with", QLineEdit).setText(r"\1s.")
    click(window, "Replace all")
    settle(window)
    assert code.shown.text == MAIN.replace("ing.", "s.")
    code.undo()
    assert code.shown.text == MAIN
    named(window, "Find", QLineEdit).setText("(")
    wait_until(lambda: "isn't a valid regular expression" in labels(window))


def test_searching_and_replacing_across_the_folder(window):
    QTest.keyClick(editor(window), Key.Key_F, CONTROL | Qt.KeyboardModifier.ShiftModifier)
    type_text(named(window, "Search the folder", QLineEdit), "rules")
    wait_until(lambda: "2 matches in 2 files" in labels(window))
    results = named(window, "Search results", QTreeWidget)
    results.setCurrentItem(results.topLevelItem(1).child(0))
    assert (editor(window).shown.path, editor(window).selected_text()) == ("parts/rules.md", "rules")
    type_text(named(window, "Replace with", QLineEdit), "laws")
    settle(window)
    wait_until(lambda: results.parent().replace_button.isEnabled())
    click(window, "Replace all")
    click(dialog(), "Replace")
    assert [("laws" in text, "rules" in text) for text in window.model.documents.edits().values()] == [
        (True, False)
    ] * 2


def test_go_to_line(window):
    QTest.keyClick(editor(window), Key.Key_G, CONTROL)
    type_text(dialog().findChild(QLineEdit), "５：3\n")
    assert window.model.cursor == ("main.j2", MAIN.index("anning"))


def test_extracting_keeps_the_prompt(window):
    before = preview_text(window)
    editor(window).select(MAIN.index("{% if"), MAIN.index("{% include"))
    window.model.commands.trigger("edit.extract")
    dialog().field.setText("parts/modes.j2")
    click(dialog(), "Extract")
    settle(window)
    assert editor(window).shown.text.split("\n")[1] == '{% include "parts/modes.j2" %}'
    assert "Planning." in (window.model.folder / "parts/modes.j2").read_text()
    assert preview_text(window) == before


def test_a_locked_file_takes_a_deliberate_unlock(open_window, make_folder):
    window = open_window(make_folder({"main.j2": "{{ a }}", "workbench.yaml": "locked: [main.j2]"}))
    code = editor(window)
    type_text(code, "x\n\t字")
    assert not window.model.documents.edits()
    click(window, "Unlock…")
    click(dialog(), "Unlock")
    type_text(code, "x")
    settle(window, background=False)
    click(window, "Lock again")
    type_text(code, "y")
    assert code.shown.text == "x{{ a }}"


def test_tabs_and_the_cursor_come_back(window, open_window):
    folder = window.model.folder
    window.model.reveal("parts/rules.md", 5)
    window.close()
    window = open_window(folder)
    assert named(window, "editor-tabs").paths == ["main.j2", "parts/rules.md"]
    assert window.model.cursor == ("parts/rules.md", 5)
    assert window.focusWidget() is editor(window)


def test_a_big_file_is_coloured_only_where_it_is_seen(open_window, make_folder):
    window = open_window(make_folder({"main.j2": "{#\n" + "# line\n" * 20_000 + "#}{{ a }}"}), background=False)
    editor(window).go_to_line(20_002)
    wait_until(lambda: formats(window, 20_001))
    assert formats(window, 20_001)[0][1].format.foreground().color() == theme.colour("syntax_comment")
    assert not formats(window, 10_000)


def test_a_word_without_end_wraps_anywhere_and_other_files_at_words(window):
    (window.model.folder / "image.md").write_text("A" * 6000)
    window.open_file("image.md")
    assert editor(window).wordWrapMode() == QTextOption.WrapMode.WrapAnywhere
    window.open_file("main.j2")
    assert editor(window).wordWrapMode() == QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere


def test_pasting_with_the_focus_elsewhere_leaves_the_file_alone(window):
    QApplication.clipboard().setText("pasted")
    layers = named(window, "layers")
    layers.setFocus()
    QTest.keyClick(layers, Key.Key_V, CONTROL)
    assert not window.model.documents.edits()


def test_a_second_editor_wraps_the_same_document_to_its_own_width(window, qtbot):
    code = editor(window)
    code.shown.set_text("word " * 200)
    block = code.document().firstBlock()
    wide = code.blockBoundingRect(block).height()
    other = SourceView(window.model)
    qtbot.addWidget(other)
    other.resize(220, 400)
    other.show_file("main.j2")
    other.show()
    assert other.editor.blockBoundingRect(block).height() > wide


def test_a_file_with_a_very_long_line_is_edited_in_the_prompt_until_it_is_asked_for(
    open_window, make_folder, monkeypatch
):
    monkeypatch.setattr("workbench.limits.EDITOR_LINE_BYTES", 20)
    window = open_window(folder := make_folder({"system.md": "一二三四五六七"}), background=False)
    window.model.reveal("system.md", 3)
    assert editor(window).toPlainText() == ""
    type_text(named(window, "preview"), "x")
    window.model.commands.trigger("file.save")
    assert (folder / "system.md").read_text(encoding="utf-8") == "x一二三四五六七"
    click(window, "Show it anyway")
    editor(window).undo()
    type_text(editor(window), "y")
    assert editor(window).toPlainText() == "y一二三四五六七"
