"""Whatever happens while typed text is on its way, none of it is lost or written to the wrong place."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.driving import editor, preview_text, settle, type_text, wait_until
from tests.gui.panes.test_preview_typing import FILES, caret_after, source, strip

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
CODE = 'SYSTEM_PROMPT = """You are a careful assistant. Answer briefly, and say so when you do not know."""\n'


@pytest.fixture
def window(open_window, make_folder):
    return open_window(make_folder(FILES))


@pytest.fixture
def in_code(open_window, make_folder):
    return open_window(make_folder({"prompts.py": CODE}))


def catch_up(window, view):
    wait_until(lambda: not view.parent().typing.busy)
    settle(window)


def on_disk(window, path):
    return (window.model.folder / path).read_text(encoding="utf-8")


def test_saving_writes_the_keys_that_are_still_on_their_way(in_code):
    view = caret_after(in_code, "careful")
    type_text(view, ", kind")
    QTest.keyClick(view, Key.Key_Left)
    type_text(view, "-")
    in_code.model.commands.trigger("file.save")
    catch_up(in_code, view)
    assert on_disk(in_code, "prompts.py") == CODE.replace("careful", "careful, kin-d")


def test_choosing_another_mode_loses_no_key(window):
    view = caret_after(window, "先想")
    type_text(view, "{{ a")
    QTest.keyClick(view, Key.Key_Left)
    type_text(view, "b")
    window.model.commands.trigger("mode.next.1")
    catch_up(window, view)
    assert window.model.documents.edits() == {"plan.md": "先想{{ '{{' }} ba清楚。\n"}


def test_closing_the_window_keeps_the_last_keys_in_the_draft(in_code):
    type_text(caret_after(in_code, "careful"), ", kind")
    documents, kept = in_code.model.documents, []
    documents.closed.connect(lambda: kept.append(documents.edits()))
    in_code.close()
    assert kept == [{"prompts.py": CODE.replace("careful", "careful, kind")}]


def test_a_file_that_changed_on_disk_a_moment_ago_is_not_typed_into_at_the_old_offset(window):
    view = caret_after(window, "先想")
    (window.model.folder / "plan.md").write_text("别急。先想清楚。\n", encoding="utf-8")
    type_text(view, "一想")
    catch_up(window, view)
    assert source(window, "plan.md") == "别急。先想一想清楚。\n"


def test_an_outside_change_to_another_file_leaves_the_caret_where_it_was(window):
    view = caret_after(window, "先想")
    type_text(view, "一")
    (window.model.folder / "law.md").write_text("Obey the law.", encoding="utf-8")
    window.model.documents.refresh(["law.md"])
    catch_up(window, view)
    type_text(view, "想")
    catch_up(window, view)
    assert preview_text(window) == "Hello Ann.\n先想一想清楚。\n42 Obey the law."
    assert "trimmed" not in strip(window)


def test_an_edit_of_another_file_loses_no_key_that_awaits_its_spelling(window):
    view = caret_after(window, "先想")
    type_text(view, "{{")
    window.model.documents.open("system.j2").replace(0, 5, "Hi")
    catch_up(window, view)
    assert preview_text(window) == "Hi Ann.\n先想{{清楚。\n42 Obey."


def test_undo_passes_over_a_step_that_the_editor_has_undone(window):
    view = caret_after(window, "Hello")
    type_text(view, "!")
    catch_up(window, view)
    type_text(caret_after(window, "先想"), "一想")
    catch_up(window, view)
    editor(window).undo()
    catch_up(window, view)
    window.model.commands.trigger("edit.undo")
    catch_up(window, view)
    assert not window.model.documents.edits()


def test_undo_takes_edits_from_elsewhere_back_in_their_order(window):
    view = caret_after(window, "Hello")
    type_text(view, "!")
    catch_up(window, view)
    window.model.documents.open("plan.md").replace(0, 0, "请")
    window.model.documents.open("system.j2").replace(0, 0, "Oh. ")
    catch_up(window, view)
    seen = []
    for command in ["edit.undo"] * 3 + ["edit.redo"] * 3:
        window.model.commands.trigger(command)
        catch_up(window, view)
        seen.append(preview_text(window).partition("想")[0])
    steps = ["Hello Ann.\n先", "Hello! Ann.\n先", "Hello! Ann.\n请先", "Oh. Hello! Ann.\n请先"]
    assert seen == [steps[number] for number in (2, 1, 0, 1, 2, 3)]


def test_keys_that_wait_for_the_preview_arrive_though_another_tab_covers_it(window):
    view = caret_after(window, "Hello")
    type_text(view, " thre")
    QTest.keyClick(view, Key.Key_Left)
    type_text(view, "e")
    window.model.show("tools")
    settle(window)
    assert source(window, "system.j2").startswith("Hello three {{")


def test_a_cut_takes_the_selection_that_the_keys_before_it_made(window):
    view = caret_after(window, "Hello")
    type_text(view, " you")
    QTest.keyClick(view, Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    window.model.commands.trigger("edit.cut")
    catch_up(window, view)
    assert source(window, "system.j2").startswith("Hello yo {{")


def test_what_looks_like_a_tag_stays_text_after_a_save_though_the_dialect_was_a_guess(in_code):
    view = caret_after(in_code, "careful")
    type_text(view, " {% if %} {name}")
    in_code.model.commands.trigger("file.save")
    catch_up(in_code, view)
    assert in_code.model.assembly.text.startswith("You are a careful {% if %} {name} assistant.")
    assert on_disk(in_code, "prompts.py") == CODE.replace("careful", "careful {% if %} {name}")


def test_letters_that_queued_behind_an_arrow_key_share_a_render(window):
    view, renders = caret_after(window, "Hello"), []
    window.model.rendered.connect(lambda: renders.append(preview_text(window)))
    type_text(view, " {{")
    QTest.keyClick(view, Key.Key_Home)
    type_text(view, "Good morning, and ")
    catch_up(window, view)
    assert renders[-1].startswith("Good morning, and Hello {{ Ann.")
    assert len(renders) < 8
