"""Outside changes, conflicts, failed saves and drafts, in the real window."""

import os
import shutil

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog

from tests.gui.driving import (
    button,
    choose,
    click,
    dialog,
    editor,
    labels,
    named,
    preview_text,
    settle,
    type_text,
    wait_until,
)
from workbench.files.home import workspace_home
from workbench.gui.services.folder_watch import Watch
from workbench.history.drafts import aside_folder

FILES = {"main.j2": 'one\ntwo\n{% include "part.md" %}', "part.md": "part"}
MINE, THEIRS = "mine " + FILES["main.j2"], FILES["main.j2"].replace("two", "theirs")


@pytest.fixture
def folder(make_folder):
    return make_folder(FILES)


@pytest.fixture
def window(open_window, folder):
    window = open_window(folder, background=False)
    wait_until(lambda: window.model.service(Watch).state == "watching")
    return window


def shows(window, text):
    return wait_until(lambda: preview_text(window).endswith(text) and not window.model.stale)


def next_dialog():
    wait_until(lambda: any(isinstance(w, QDialog) and w.isVisible() for w in QApplication.topLevelWidgets()))
    return dialog()


def set_aside(folder):
    return {path.read_text() for path in aside_folder(folder).glob("*/*")}


def test_the_preview_follows_renames_deletion_and_a_replaced_folder(window, folder, make_folder, tmp_path):
    window.open_file("part.md")
    assert "Watching for changes" in labels(window)
    for number in range(3):
        (folder / "next").write_text(f"version {number}")
        os.replace(folder / "next", folder / "part.md")
        assert shows(window, f"version {number}")
    (folder / "part.md").unlink()
    wait_until(lambda: window.model.stale and "no longer on disk" in labels(window))
    (folder / "part.md").write_text("made again")
    assert shows(window, "made again")
    replacement = make_folder({**FILES, "part.md": "replaced"}, "replacement")
    folder.rename(tmp_path / "old")
    replacement.rename(folder)
    assert shows(window, "replaced")
    (folder / "part.md").write_text("still watched")
    assert shows(window, "still watched")
    assert (editor(window).shown.text, window.model.documents.edits()) == ("still watched", {})


def test_an_outside_change_keeps_the_cursor_on_its_text(window, folder):
    editor(window).select(5)
    (folder / "main.j2").write_text("first line\ntwo\nthree\nlast")
    assert shows(window, "last")
    assert editor(window).shown.text[editor(window).selection()[0] :].startswith("wo\n")


@pytest.mark.parametrize(
    ("choice", "on_disk", "in_editor", "kept"),
    [
        ("Save mine", [MINE], MINE, {THEIRS}),
        ("Use the disk's", [THEIRS], THEIRS, {MINE}),
        ("Keep both files", [MINE, THEIRS], THEIRS, set()),
        ("Merge", [THEIRS], "mine " + THEIRS, set()),
        ("Decide later", [THEIRS], MINE, set()),
    ],
)
def test_a_conflict_loses_neither_text(window, folder, choice, on_disk, in_editor, kept):
    type_text(editor(window), "mine ")
    (folder / "main.j2").write_text(THEIRS)
    wait_until(lambda: "Another program changed this file" in labels(window))
    window.model.commands.trigger("file.save")
    assert "On disk\nYours" in labels(dialog())
    click(dialog(), choice)
    settle(window, background=False)
    assert [path.read_text() for path in sorted(folder.glob("main*"))] == on_disk
    assert (editor(window).shown.text, set_aside(folder)) == (in_editor, kept)
    assert preview_text(window) == in_editor.replace('{% include "part.md" %}', "part")


def test_a_file_that_changes_again_during_the_choice_is_not_overwritten(window, folder):
    type_text(editor(window), "mine ")
    (folder / "main.j2").write_text(THEIRS)
    window.model.commands.trigger("file.save")
    (folder / "main.j2").write_text("newer still")
    click(dialog(), "Save mine")
    assert "changed again" in labels(dialog()) and (folder / "main.j2").read_text() == "newer still"
    click(dialog(), "Save mine")
    assert ((folder / "main.j2").read_text(), set_aside(folder)) == (MINE, {"newer still"})


def test_a_vanished_folder_is_named_and_the_text_stays(window, folder):
    type_text(editor(window), "mine ")
    shutil.rmtree(folder)
    wait_until(lambda: "The folder is gone" in labels(window))
    window.model.commands.trigger("file.save")
    failure = next_dialog()
    assert "is gone" in failure.text() and editor(window).shown.text == MINE
    folder.mkdir()
    click(failure, "Try again")
    assert (folder / "main.j2").read_text() == MINE


def test_a_character_that_the_encoding_lacks_offers_utf8(open_window, make_folder):
    folder = make_folder({"main.j2": "café {{ a }}\r\n".encode("cp1252")})
    window = open_window(folder)
    status = named(window, "Encoding and line ends")
    assert status.text() == "Windows-1252 · CRLF"
    type_text(editor(window), "潮")
    window.model.commands.trigger("file.save")
    click(next_dialog(), "Save as UTF-8…")
    click(dialog(), "Save as UTF-8")
    assert ((folder / "main.j2").read_bytes(), status.text()) == ("潮café {{ a }}\r\n".encode(), "UTF-8 · CRLF")


def test_the_status_bar_saves_as_utf8(open_window, make_folder):
    folder = make_folder({"main.j2": "回答{{ a }}".encode("utf-16")})
    choose(named(open_window(folder), "Encoding and line ends"), "Save as UTF-8…")
    click(dialog(), "Save as UTF-8")
    assert (folder / "main.j2").read_bytes() == "回答{{ a }}".encode()


def test_a_draft_is_written_while_typing_and_goes_with_the_save(window, folder):
    drafts = workspace_home(folder) / "drafts"
    type_text(editor(window), "mine ")
    assert wait_until(lambda: any("mine one" in path.read_text() for path in drafts.glob("*.json")))
    window.model.commands.trigger("file.save")
    assert wait_until(lambda: not list(drafts.glob("*.json")))


def test_closing_never_asks_and_the_draft_is_offered_until_it_is_taken(window, folder, open_window):
    type_text(editor(window), "mine ")
    assert window.close()
    open_window(folder).close()
    window = open_window(folder)
    assert editor(window).shown.text == FILES["main.j2"]
    click(window, "Restore")
    assert window.model.documents.edits() == {"main.j2": MINE}
    window.model.commands.trigger("file.save")
    window.close()
    assert "kept from last time" not in labels(open_window(folder))
    assert (folder / "main.j2").read_text() == MINE


def test_a_draft_of_a_file_that_has_changed_since_is_a_conflict(window, folder, open_window):
    type_text(editor(window), "mine ")
    window.close()
    (folder / "main.j2").write_text(THEIRS)
    window = open_window(folder)
    click(window, "Restore")
    window.model.commands.trigger("file.save")
    with pytest.raises(AssertionError):
        button(dialog(), "Merge")
    click(dialog(), "Decide later")
    assert ((folder / "main.j2").read_text(), editor(window).shown.text) == (THEIRS, MINE)


def test_the_drafts_of_two_windows_are_both_offered(window, folder, open_window):
    type_text(editor(window), "first ")
    second = open_window(folder)
    type_text(editor(second), "second ")
    window.close()
    second.close()
    window = open_window(folder)
    click(window, "Restore")
    click(dialog(), "Discard")
    assert {text.split()[0] for text in (editor(window).shown.text, *set_aside(folder))} == {"first", "second"}


def test_when_no_draft_can_be_written_the_user_is_warned_and_offered_a_copy(window, folder, tmp_path, monkeypatch):
    workspace_home(folder).mkdir(parents=True, exist_ok=True)
    (workspace_home(folder) / "drafts").write_text("A file stands where the folder should be.")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    type_text(editor(window), "mine ")
    wait_until(lambda: "Drafts can't be kept" in labels(window))
    QTimer.singleShot(0, lambda: click(dialog(), "Save a copy…"))
    window.close()
    assert next(tmp_path.glob("unsaved-*/main.j2")).read_text() == MINE


def test_closing_a_tab_with_edits_asks(window, folder):
    type_text(editor(window), "mine ")
    assert named(window, "editor-tabs").tabText(0) == "main.j2 ●"
    window.model.commands.trigger("file.close")
    click(dialog(), "Save")
    assert (folder / "main.j2").read_text() == MINE and "No file is open" in labels(window)
