import pytest
from PySide6.QtWidgets import QApplication

from tests.gui.driving import click, dialog, labels, menu_items, preview_text, settle
from tests.gui.views.compare.test_compare_view import compare, pick, press
from tests.history.keeping import commit, entries, git, needs_git
from tests.history.test_earlier_data import stored_keys, with_earlier_data
from tests.history.test_restore_harms_nothing import half_restored, relink
from workbench.gui.core.navigation import CompareRequest
from workbench.history.repository import History


def restore_first(window):
    pick(compare(window).versions.list, "First opened")
    settle(window)
    press(window, "Restore version…")
    click(dialog(), "Restore")
    settle(window)


def test_unsaved_text_that_the_encoding_cannot_hold_is_kept_by_a_restore(make_folder, open_window):
    folder = make_folder({"system.j2": "Un café très chaud, s’il vous plaît, {{ x }}.".encode("cp1252")})
    window = open_window(folder)
    assert window.model.documents.open("system.j2").file.encoding != "utf-8"
    window.model.documents.open("system.j2").set_text("你好")
    restore_first(window)
    history = History(folder)
    (kept,) = (version for version in history.versions() if version.kind == "unsaved")
    assert (history.tree(kept).text("system.j2"), window.model.documents.edits()) == ("你好", {})


def test_opening_stores_no_private_file_and_a_restore_leaves_its_unsaved_text(make_folder, open_window):
    window = open_window(make_folder({"system.j2": '{% include "api_key.txt" %}', "api_key.txt": "not-a-key"}))
    documents = window.model.documents
    documents.open("api_key.txt").set_text("not-a-key-typed")
    documents.open("system.j2").set_text('Key: {% include "api_key.txt" %}')
    restore_first(window)
    assert (documents.edits(), stored_keys()) == ({"api_key.txt": "not-a-key-typed"}, [])


def test_the_preview_follows_unsaved_edits_to_the_target_of_a_link(make_folder, open_window):
    folder = make_folder({"system.j2": '{% include "SOUL.md" %}', "alice.md": "Alice."})
    (folder / "SOUL.md").symlink_to("alice.md")
    window = open_window(folder)
    window.model.documents.open("alice.md").set_text("Alice, typed.")
    settle(window)
    assert "Alice, typed." in preview_text(window)


def test_a_restore_that_points_a_link_back_can_be_undone(make_folder, open_window):
    folder = make_folder({"system.j2": '{% include "now/a.md" %}', "one/a.md": "One.", "two/a.md": "Two."})
    (folder / "now").symlink_to("one")
    then, window = entries(folder), open_window(folder)
    relink(folder / "now", "two")
    now = entries(folder)
    window.model.documents.refresh()
    restore_first(window)
    assert entries(folder) == then
    press(window, "Undo")
    assert entries(folder) == now


@pytest.mark.parametrize(("answer", "text"), [("Finish it", "A1B1"), ("Undo it", "A2B2")])
def test_the_window_offers_to_finish_or_undo_a_killed_restore(make_folder, open_window, answer, text):
    window = open_window(half_restored(make_folder))
    assert "was interrupted before it got to b.md" in labels(window)
    press(window, answer)
    assert text in preview_text(window)


def test_the_window_offers_to_purge_private_files(make_folder, open_window):
    window = open_window(with_earlier_data(make_folder))
    assert "hold private files: api_key.txt" in labels(window)
    press(window, "Purge them")
    assert stored_keys() == []


def test_drafts_and_values_come_along_when_a_moved_folder_is_reattached(make_folder, open_window, tmp_path):
    folder = make_folder({"system.j2": "Hello {{ user }}."})
    window = open_window(folder)
    window.model.set_values({"user": "小明"})
    window.model.documents.open("system.j2").set_text("Welcome {{ user }}.")
    moved = folder.rename(tmp_path / "moved")
    window.close()
    window = open_window(moved)
    press(window, "Reattach its history", "Restore")
    assert "Welcome 小明." in preview_text(window)


@needs_git
def test_a_branch_shows_its_own_changes_and_a_file_its_own_commits(make_folder, open_window):
    folder = make_folder({"system.j2": '{% include "a.md" %} {% include "b.md" %}', "a.md": "A1", "b.md": "B1"})
    git(folder, "init")
    commit(folder, "Start")
    for branch, change in (("tone", {"a.md": "A2"}), ("main", {"b.md": "B2"})):
        git(folder, "checkout", "-B", branch, "main")
        commit(make_folder(change), f"On {branch}")
    window = open_window(folder)
    view = compare(window)
    view.versions.tabs.setCurrentIndex(1)
    pick(view.versions.list, "tone")
    view.versions.list.customContextMenuRequested.emit(view.versions.list.rect().center())
    menu = QApplication.activePopupWidget()
    menu_items(menu)["Show what it changed"].trigger()
    menu.close()
    settle(window)
    assert [(tree.text("a.md"), tree.text("b.md")) for tree in view.state.trees] == [("A1", "B1"), ("A2", "B1")]
    compare(window, CompareRequest(history_of="b.md"))
    assert [row.title for row in view.versions.list.entries] == ["On main", "Start"]
