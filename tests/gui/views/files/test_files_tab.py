import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QTreeWidget

from tests.gui.driving import click, dialog, editor, labels, named, preview_text, settle, type_text, wait_until
from workbench.gui.services import file_actions
from workbench.history.drafts import aside_folder


@pytest.fixture
def folder(make_folder):
    return make_folder({"main.j2": 'A {% include "parts/a.md" %}\r\n', "parts/a.md": "part", "logo.png": b"\0\xff"})


@pytest.fixture
def window(open_window, folder):
    window = open_window(folder)
    window.model.show("files")
    settle(window)
    return window


def files(window):
    return named(window, "files", QTreeWidget)


def press_on(window, path, key):
    files(window).point_to(path)
    files(window).setFocus()
    QTest.keyClick(files(window), key)


def submit(path, verb):
    dialog().field.setText(path)
    click(dialog(), verb)


def test_a_new_file_is_listed_and_opened_and_a_taken_name_is_refused(window, folder):
    click(window, "New file…")
    submit("parts/a.md", "Create")
    assert "This name is taken" in labels(dialog())
    submit("新的/规则.md", "Create")
    settle(window)
    assert (folder / "新的/规则.md").exists()
    assert editor(window).shown.path == files(window).path_of(files(window).currentItem()) == "新的/规则.md"


def test_renaming_updates_includes_and_the_open_tab(window, folder):
    window.open_file("parts/a.md")
    type_text(editor(window), "my ")
    press_on(window, "parts/a.md", Qt.Key.Key_F2)
    submit("rules/b.md", "Rename")
    settle(window)
    assert (folder / "main.j2").read_bytes() == b'A {% include "rules/b.md" %}\r\n'
    assert named(window, "editor-tabs").paths == ["main.j2", "rules/b.md"]
    assert (preview_text(window), window.model.documents.edits()) == ("A my part", {"rules/b.md": "my part"})


def test_a_rename_that_breaks_a_computed_include_asks_first(window, folder):
    editor(window).shown.set_text('{% include "parts/" ~ name ~ ".md" %}')
    press_on(window, "parts/a.md", Qt.Key.Key_F2)
    submit("b.md", "Rename")
    settle(window)
    assert "computes its name" in dialog().text()
    click(dialog(), "Cancel")
    assert (folder / "parts/a.md").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the test would use the user's own trash")
@pytest.mark.system_trash
def test_deleting_names_the_includers_and_uses_the_trash(window, folder, tmp_path, monkeypatch):
    (tmp_path / "share").mkdir()
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    press_on(window, "parts/a.md", Qt.Key.Key_Delete)
    assert "included by main.j2" in dialog().text()
    click(dialog(), "Move to trash")
    settle(window)
    assert (tmp_path / "share/Trash/files/a.md").read_text() == "part"
    assert "parts/a.md" not in files(window).rows and window.model.stale


def test_without_a_trash_the_window_says_where_the_file_is(window, folder):
    press_on(window, "main.j2", Qt.Key.Key_Delete)
    click(dialog(), "Move to trash")
    assert str(next(aside_folder(folder).glob("*/main.j2"))) in labels(window)
    assert named(window, "editor-tabs").paths == []


def test_the_filter_finds_files_and_the_list_follows_the_disk(window, folder):
    type_text(named(window, "Filter files", QLineEdit), "PARTS md")
    assert list(files(window).rows) == ["parts/a.md"]
    (folder / "parts/b.md").write_text("b")
    assert wait_until(lambda: list(files(window).rows) == ["parts/a.md", "parts/b.md"])


def test_a_file_that_is_not_text_is_explained(window):
    window.open_file("logo.png")
    assert "isn't text" in labels(window) and editor(window).shown.path == "main.j2"


def test_empty_folders_are_listed_whoever_made_them_and_can_be_renamed(window, folder):
    (folder / "outside/deep").mkdir(parents=True)
    wait_until(lambda: "outside/" in files(window).rows)
    file_actions.new_folder(window.model, "parts")
    submit("parts/草稿", "Create")
    wait_until(lambda: files(window).path_of(files(window).currentItem()) == "parts/草稿/")
    files(window).currentItem().setExpanded(True)
    assert files(window).currentItem().childCount() == 0

    press_on(window, "parts/草稿/", Qt.Key.Key_F2)
    submit("notes", "Rename")
    wait_until(lambda: "notes/" in files(window).rows)
    assert (folder / "notes").is_dir() and not (folder / "parts/草稿").exists()
