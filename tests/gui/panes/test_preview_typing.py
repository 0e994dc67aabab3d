import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPlainTextEdit

from tests.editing.test_typed_edits import KEYS, generated
from tests.gui.driving import click, editor, named, preview_text, settle, type_text, wait_until

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
FILES = {
    "system.j2": "Hello {{ name }}.\n{% if mode == 'plan' %}{% include 'plan.md' %}{% endif %}\n"
    "{{ 6 * 7 }} {% include 'law.md' %}",
    "plan.md": "先想清楚。\n",
    "law.md": "Obey.",
    "workbench.yaml": "format: 1\nentry: system.j2\nmodes: {mode: [plan, ask]}\nlocked: [law.md]\n"
    "slots: {name: {default: Ann}}\n",
}  # fmt: skip


@pytest.fixture
def window(open_window, make_folder):
    return open_window(make_folder(FILES))


def caret_after(window, text, select=""):
    view = named(window, "preview", QPlainTextEdit)
    view.setFocus()
    start = preview_text(window).index(text) + len(text)
    view.setTextCursor(view.cursor_for(view.request.offset((0, start)), view.request.offset((0, start + len(select)))))
    return view


def source(window, path):
    return window.model.tree().text(path)


def strip(window):
    return named(window, "typing", QLabel).text()


def test_keys_edit_the_file_that_made_the_text_and_the_editor_follows(window):
    view = caret_after(window, "先想")
    wait_until(lambda: strip(window) == "Typing into plan.md:1 · used by 1 of 2 combinations")
    type_text(view, "一想 {{ x }}\n再")
    settle(window)
    assert source(window, "plan.md") == "先想一想 {{ '{{' }} x }}\n再清楚。\n"
    assert preview_text(window) == "Hello Ann.\n先想一想 {{ x }}\n再清楚。\n42 Obey."
    assert editor(window).toPlainText() == source(window, "plan.md")
    assert view.hasFocus()


def test_fast_keys_that_move_delete_and_type_keep_their_order(window):
    view = caret_after(window, "Hello")
    type_text(view, " thre")
    QTest.keyClick(view, Key.Key_Left)
    QTest.keyClick(view, Key.Key_Left)
    type_text(view, "e")
    QTest.keyClick(view, Key.Key_End)
    QTest.keyClick(view, Key.Key_Backspace)
    type_text(view, "!")
    QTest.keyClick(view, Key.Key_Home)
    QTest.keyClick(view, Key.Key_Delete)
    type_text(view, "Oh, h")
    settle(window)
    assert source(window, "system.j2").startswith("Oh, hello there {{ name }}!\n")


def test_an_input_method_writes_only_what_it_commits(window):
    view = caret_after(window, "先想")
    QApplication.sendEvent(view, QInputMethodEvent("ni hao", []))
    assert source(window, "plan.md") == FILES["plan.md"]
    event = QInputMethodEvent()
    event.setCommitString("你好")
    QApplication.sendEvent(view, event)
    settle(window)
    assert source(window, "plan.md") == "先想你好清楚。\n"


def test_paste_replaces_the_selection_and_the_editor_can_undo_it(window):
    view = caret_after(window, "先", select="想清楚")
    QApplication.clipboard().setText("做\r\n再说")
    QTest.keyClick(view, Key.Key_V, CTRL)
    settle(window)
    assert source(window, "plan.md") == "先做\n再说。\n"
    editor(window).undo()
    assert source(window, "plan.md") == FILES["plan.md"]


def test_backspace_takes_a_whole_emoji_and_with_control_a_word(window):
    view = caret_after(window, "Hello")
    type_text(view, " big 👩‍👧")
    QTest.keyClick(view, Key.Key_Backspace)
    QTest.keyClick(view, Key.Key_Backspace, CTRL)
    settle(window)
    assert source(window, "system.j2").startswith("Hello  {{ name }}")


def test_a_slots_text_edits_its_value_and_undo_hands_it_back(window):
    view = caret_after(window, "Hello An")
    type_text(view, "to")
    settle(window)
    assert (window.model.chosen.values["name"], strip(window)) == ("Anton", "Typing into the value of name")
    QTest.keyClick(view, Key.Key_Z, CTRL)
    settle(window)
    assert "name" not in window.model.chosen.values
    assert not window.model.documents.edits()


@pytest.mark.parametrize(
    ("before", "selected", "reason", "file"),
    [
        ("Ob", "", "law.md is locked", "law.md"),
        ("4", "", "computed", "system.j2"),
        ("Ann", ".\n先", "more than one source", "system.j2"),
    ],
)
def test_what_cant_be_edited_says_why_and_offers_the_source(window, before, selected, reason, file):
    type_text(caret_after(window, before, selected), "x")
    settle(window)
    assert reason in strip(window)
    assert not window.model.documents.edits()
    click(window, "Open the source")
    assert window.model.cursor[0] == file


def test_stale_text_cant_be_edited(window):
    window.model.documents.open("plan.md").replace(0, 0, "{% if")
    settle(window)
    type_text(caret_after(window, "Hello"), "x")
    assert "stale" in strip(window)
    assert source(window, "system.j2") == FILES["system.j2"]


def test_spaces_at_the_trimmed_end_of_a_layer_wait_for_the_next_word(open_window, make_folder):
    files = {"a.md": "One\n", "b.md": "Two", "workbench.yaml": "format: 1\nlayers: [{file: a.md}, {file: b.md}]\n"}
    window = open_window(make_folder(files))
    view = caret_after(window, "One")
    type_text(view, " ")
    settle(window)
    assert "trimmed" in strip(window)
    type_text(view, "more")
    settle(window)
    assert (source(window, "a.md"), preview_text(window)) == ("One more\n", "One more\n\nTwo")


@pytest.mark.parametrize("seed", range(3))
def test_random_typing_gives_the_typed_text_and_undo_the_original_bytes(open_window, make_folder, seed):
    rng = random.Random(seed)
    files = {"system.j2": generated(rng, ["part.j2"]) + "{% include 'part.j2' %}", "part.j2": generated(rng, [])}
    saved = {path: text.replace("\n", "\r\n" if seed % 2 else "\n").encode() for path, text in files.items()}
    window = open_window(make_folder(saved), background=False)
    view, edits = caret_after(window, ""), 0
    for _ in range(8):
        start, text = rng.randrange(len(preview_text(window))), "".join(rng.choices(KEYS[:-1], k=3))
        view.setTextCursor(view.cursor_for(view.request.offset((0, start))))
        if strip(window).startswith("Typing into"):
            type_text(view, text)
            settle(window, background=False)
            wait_until(lambda: not view.parent().typing.busy)
            assert preview_text(window)[: view.caret().position].endswith(text)
            edits += 1 + text.count("\n")
    assert window.model.documents.edits()
    for _ in range(edits):
        QTest.keyClick(view, Key.Key_Z, CTRL)
    settle(window, background=False)
    assert {path: window.model.tree().read_bytes(path) for path in saved} == saved


def test_the_strip_follows_a_new_prompt_under_the_caret(window):
    caret_after(window, "先想")
    window.model.commands.trigger("mode.next.1")
    settle(window)
    assert "plan.md" not in strip(window)
