"""Saving as UTF-8 shows how the file was read, and writes the reading that the user chose."""

import pytest
from PySide6.QtCore import Qt

from tests.gui.driving import choose, click, dialog, editor, labels, named, settle, type_text, wait_until
from workbench.files.decoding import decode
from workbench.history.drafts import aside_folder

STRAY = "café — {{ a }}\n".encode() + b"don\x92t\n"
MENDED = "café — {{ a }}\ndon\ufffdt\n"


@pytest.fixture
def folder(make_folder):
    return make_folder({"main.j2": STRAY})


def pick(title):
    table = dialog().list
    table.setCurrentItem(table.findItems(title, Qt.MatchFlag.MatchExactly)[0])


def test_the_user_sees_each_reading_before_anything_is_written(open_window, folder):
    choose(named(open_window(folder), "Encoding and line ends"), "Save as UTF-8…")
    read = decode(STRAY)
    assert f"main.j2 was read as {read.encoding_name}." in labels(dialog())
    assert read.text.split("\n")[0] in dialog().lines.toPlainText()
    pick("UTF-8, 1 place replaced")
    assert dialog().lines.toPlainText() == "1:  café — {{ a }}\n2:  don\ufffdt"
    click(dialog(), "Cancel")
    assert (folder / "main.j2").read_bytes() == STRAY


def test_the_chosen_reading_is_saved_and_the_old_bytes_are_kept(open_window, folder):
    window = open_window(folder)
    window.model.commands.trigger("file.save_utf8")
    pick("UTF-8, 1 place replaced")
    click(dialog(), "Save as UTF-8")
    assert (folder / "main.j2").read_bytes() == MENDED.encode()
    assert (editor(window).shown.text, editor(window).selected_text()) == (MENDED, "\ufffd")
    assert [path.read_bytes() for path in aside_folder(folder).rglob("main.j2")] == [STRAY]
    assert not window.model.documents.edits()


def test_a_failed_save_leads_to_the_same_choice_and_keeps_what_was_typed(open_window, folder):
    window = open_window(folder)
    type_text(editor(window), "潮")
    window.model.commands.trigger("file.save")
    settle(window)
    click(dialog(), "Save as UTF-8…")
    pick("UTF-8, 1 place replaced")
    click(dialog(), "Save as UTF-8")
    assert (folder / "main.j2").read_bytes() == ("潮" + MENDED).encode()


def test_a_file_that_changed_meanwhile_is_not_overwritten(open_window, folder):
    open_window(folder).model.commands.trigger("file.save_utf8")
    (folder / "main.j2").write_text("Theirs.")
    click(dialog(), "Save as UTF-8")
    assert "Another program has changed this file." in labels(dialog())
    click(dialog(), "Cancel")
    assert (folder / "main.j2").read_text() == "Theirs."


def test_a_file_that_cannot_be_opened_can_be_converted(open_window, make_folder):
    folder = make_folder({"main.j2": "{{ a }}", "b.md": "回答要简短。".encode("utf-8-sig") + b"\x92"})
    window = open_window(folder)
    window.open_file("b.md")
    click(window.notices, "Save as UTF-8…")
    click(dialog(), "Save as UTF-8")
    assert editor(window).shown.text == (folder / "b.md").read_text() == "回答要简短。\ufffd"


def test_the_fix_of_the_finding_leads_to_the_same_choice_and_ends_the_finding(open_window, folder):
    from workbench.gui.services.problem_actions import apply_fix

    model = open_window(folder).model
    (finding,) = wait_until(lambda: [each for each in model.findings.listed() if each.rule == "encoding"])
    assert finding.place == "main.j2:2"
    apply_fix(model, finding)
    pick("UTF-8, 1 place replaced")
    click(dialog(), "Save as UTF-8")
    wait_until(lambda: finding not in model.findings.listed())
    assert (folder / "main.j2").read_bytes() == MENDED.encode()
