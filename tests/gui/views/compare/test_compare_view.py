from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.gui.driving import choose, click, dialog, labels, menu_items, settle, shown, type_text, wait_until
from tests.history.keeping import commit, contents, git, needs_git, versions_of
from workbench.gui.core.navigation import CompareRequest, CompareSide
from workbench.gui.views.compare.compare_view import CompareView
from workbench.history.record_version import record
from workbench.history.repository import History

FILES = {
    "workbench.yaml": "format: 1\nmodes: {role: [lead, aide, guest]}\n",
    "system.j2": "Hello {{ role }}.\n{% if role != 'guest' %}{% include 'rules.md' %}{% endif %}\n",
    "rules.md": "\ufeffFirst.\r\nPropose some steps.\r\n",
}
RULES = "First.\nPropose numbered, short steps.\n"


def compare(window, request=None):
    window.model.show("compare", request)
    settle(window)
    return shown(window, CompareView)[0]


def press(window, *titles):
    for title in titles:
        click(window, title)
        settle(window)


def follow(window, view, title):
    """Click a link that the diff draws."""
    view.canvas.grab()
    box = next(box for box, text, _ in view.canvas.links if text == title)
    QTest.mouseClick(view.canvas.viewport(), Qt.MouseButton.LeftButton, pos=box.center())
    settle(window)


def pick(rows, title):
    index = rows.model().index([entry.title for entry in rows.entries].index(title))
    QTest.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=rows.visualRect(index).center())


def changes(view):
    return [
        (section.diff.words(hunk, 0), section.diff.words(hunk, 1))
        for section in view.canvas.sections
        for hunk in section.diff.hunks
    ]


def titles(folder):
    return [version.title for version in versions_of(folder).list()]


@pytest.fixture
def folder(make_folder):
    return make_folder(FILES)


@pytest.fixture
def edited(folder, open_window):
    """A window in which `rules.md` has been edited and saved."""
    window = open_window(folder)
    window.model.documents.open("rules.md").set_text(RULES)
    window.model.documents.save("rules.md")
    settle(window)
    return window


def test_versions_are_kept_at_opening_saving_outside_changes_and_on_request(folder, edited):
    (folder / "system.j2").write_text("Changed by a vendor.")
    wait_until(lambda: len(titles(folder)) == 3)
    edited.model.documents.open("rules.md").set_text("Unsaved.")
    click(edited, "Save version")
    type_text(dialog().findChild(QLineEdit), "改写之前\n")
    settle(edited)
    assert titles(folder) == [
        "改写之前",
        "Saved rules.md",
        "Changed outside: system.j2",
        "Saved rules.md",
        "First opened",
    ]


def test_the_last_change_is_shown_with_its_combinations_and_source(edited):
    view = compare(edited)
    assert changes(view) == [(["some"], ["numbered,", "short"])]
    assert [head.tree.title for head in view.heads] == ["First opened", "Working copy"]
    assert [(row.title, row.figure) for row in view.combinations.list.entries] == [
        ("lead", "+2 tokens"),
        ("aide", "+2 tokens"),
    ]
    pick(view.combinations.list, "aide")
    settle(edited)
    assert edited.model.assembly.text.startswith("Hello aide.")
    press(edited, "guest")
    assert "This prompt is the same on both sides" in labels(view)
    press(edited, "Show lead")
    follow(edited, view, "Open")
    assert edited.model.cursor == ("rules.md", RULES.index("numbered"))


def test_one_change_is_restored_and_undone(edited):
    view, document = compare(edited), edited.model.documents.open("rules.md")
    follow(edited, view, "Restore this change")
    assert (document.text, changes(view)) == ("First.\nPropose some steps.\n", [])
    press(edited, "Undo")
    assert document.text == RULES


def test_a_whole_version_is_restored_and_undone_with_its_unsaved_edits(folder, edited):
    view, documents = compare(edited), edited.model.documents
    pick(view.versions.list, "First opened")
    documents.create("new.md", "New.")
    documents.open("system.j2").set_text("{% include 'new.md' %}")
    documents.save("system.j2")
    documents.open("rules.md").set_text("Unsaved.")
    settle(edited)
    before = contents(folder)
    press(edited, "Restore version…")
    assert "new.md (will be deleted)" in dialog().text()
    click(dialog(), "Restore")
    settle(edited)
    assert (contents(folder), documents.edits()) == ({path: text.encode() for path, text in FILES.items()}, {})
    assert titles(folder)[:3] == [
        f"{start} First opened" for start in ("Restored", "Before restoring", "Unsaved edits before restoring")
    ]
    press(edited, "Undo")
    assert (contents(folder), documents.edits()) == (before, {"rules.md": "Unsaved."})


def test_the_history_of_one_file_rolls_only_that_file_back(folder, edited):
    edited.model.documents.open("system.j2").set_text("{% include 'rules.md' %}")
    edited.model.documents.save("system.j2")
    view = compare(edited, CompareRequest(history_of="rules.md"))
    assert [row.title for row in view.versions.list.entries] == ["Working copy", "Saved rules.md", "First opened"]
    follow(edited, view, "Restore this file")
    assert (folder / "rules.md").read_bytes() == FILES["rules.md"].encode()
    assert (folder / "system.j2").read_text() == "{% include 'rules.md' %}"


def test_two_modes_and_two_files_are_compared_and_exported(folder, open_window):
    window = open_window(folder)
    left, right = (
        CompareSide(selection=replace(window.model.selection, values={"role": r})) for r in ("lead", "guest")
    )
    view = compare(window, CompareRequest(left, right))
    choose(view.heads[1].combination, "aide")
    settle(window)
    assert changes(view) == [(["lead"], ["aide"])]
    choose(view.export, "Copy as a unified diff")
    settle(window)
    assert "--- Working copy (lead)\n+++ Working copy (aide)\n" in QApplication.clipboard().text()
    compare(window, CompareRequest(CompareSide(file="rules.md"), CompareSide(file="system.j2")))
    assert [section.title for section in view.canvas.sections] == ["rules.md → system.j2"]


def test_every_combination_is_exported_as_html(edited, tmp_path):
    choose(compare(edited).export, "Every combination as HTML…")
    dialog().findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "review.html"))
    dialog().accept()
    settle(edited)
    html = (tmp_path / "review.html").read_text(encoding="utf-8")
    assert "<h2>lead, aide</h2>" in html
    assert "<del>some</del>" in html


def test_a_change_made_while_closed_is_offered_and_a_broken_side_explained(folder, open_window):
    versions_of(folder).save("release")
    (folder / "rules.md").write_text("{% if")
    window = open_window(folder)
    press(window, "See what changed")
    view = shown(window, CompareView)[0]
    assert "“Working copy” doesn't render\nrules.md:1" in labels(view)
    press(window, "Show 1 changed file")
    assert changes(view)[0][1] == ["{%", "if"]


def test_a_moved_folder_is_offered_its_history(folder, open_window, tmp_path):
    versions_of(folder).save("release")
    moved = folder.rename(tmp_path / "moved")
    press(open_window(moved), "Reattach its history")
    assert titles(moved) == [f"Moved from {folder}", "First opened", "release"]


@needs_git
def test_a_git_branch_and_a_removed_combination_can_be_picked(folder, open_window):
    git(folder, "init")
    commit(folder, "Start")
    (folder / "workbench.yaml").write_text("format: 1\nmodes: {role: [lead, aide]}\n")
    window = open_window(folder)
    view = compare(window)
    branches = menu_items(menu_items(view.heads[0].tree.menu())["Git branches"].menu())
    next(action for text, action in branches.items() if text.startswith("main")).trigger()
    settle(window)
    assert [(row.title, row.figure) for row in view.combinations.list.entries] == [("guest", "removed")]
    pick(view.combinations.list, "guest")
    settle(window)
    assert changes(view) == [(["Hello", "guest."], [])]
    assert "lacks this combination" in labels(view)


def test_a_version_that_runs_away_can_still_be_read_as_source(folder, open_window, short_limit):
    (folder / "rules.md").write_text("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}")
    record(History(folder), FILES, "manual", name="runaway")
    (folder / "rules.md").write_text(RULES)
    window = open_window(folder)
    view = compare(window)
    assert "longer than the limit" in labels(view)
    press(window, "Source files")
    assert [section.path for section in view.canvas.sections] == ["rules.md"]


def test_the_menu_of_a_version_shows_what_it_changed_and_leads_to_trials(edited):
    view = compare(edited)

    def use(title):
        pick(view.versions.list, "Saved rules.md")
        view.versions.list.customContextMenuRequested.emit(QPoint())
        menu = QApplication.activePopupWidget()
        menu_items(menu)[title].trigger()
        menu.close()
        settle(edited)

    use("Show what it changed")
    assert [head.tree.title for head in view.heads] == ["First opened", "Saved rules.md"]
    use("Try it beside the working copy")
    assert edited.current_view == "trials"


def test_the_list_of_combinations_steps_aside_where_it_would_mislead(edited):
    view = compare(edited, CompareRequest(CompareSide(), CompareSide()))
    assert "Both sides show the same files" in labels(view) and "0 of" not in labels(view)
    assert not compare(edited, CompareRequest(history_of="rules.md")).combinations.isVisible()


def test_the_next_change_takes_the_focus_and_can_be_selected(edited):
    view = compare(edited)
    edited.model.commands.trigger("compare.next")
    QTest.keySequence(edited.focusWidget(), "Shift+End")
    assert view.canvas.selected_text() == "Propose numbered, short steps."


def test_a_restore_and_its_undo_each_list_one_version(edited):
    view = compare(edited)
    before = len(view.versions.versions())
    press(edited, "Restore version…")
    click(dialog(), "Restore")
    settle(edited)
    press(edited, "Undo")
    assert len(view.versions.versions()) == before + 2


def test_the_titles_stay_whole_in_a_narrow_window(edited):
    view = compare(edited)
    edited.resize(900, 600)
    settle(edited)
    assert [head.tree.text() for head in view.heads] == [head.tree.title for head in view.heads]
