"""Compare and the status bar speak for every prompt, and never show an old result under new headings."""

import pytest
from PySide6.QtWidgets import QAbstractButton

from tests.gui.driving import labels, named, settle, shown, wait_until
from tests.gui.views.compare.test_compare_view import changes, compare, follow, pick
from workbench import Workspace
from workbench.gui.core.navigation import CompareRequest, CompareSide
from workbench.gui.views.compare.compare_view import CompareView
from workbench.model.selection import Selection

FILES = {
    "system.j2": "Hello {{ who }}.\n",
    "review.j2": "Review.\n{% include 'rules.md' %}\n{% if strict %}\nRefuse old work.\n{% endif %}\n",
    "plan.j2": "Plan.\n{% include 'rules.md' %}\n{% macro spare() %}\nAn old spare.\n{% endmacro %}\n",
    "rules.md": "Keep old notes.\n",
}


@pytest.fixture
def window(make_folder, open_window):
    return open_window(make_folder(FILES))


def edit(window, *paths):
    for path in paths:
        window.model.documents.open(path).set_text(FILES[path].replace("old", "brand new"))
    settle(window)


def reach(window):
    return named(window, "reach", QAbstractButton)


def test_the_status_bar_counts_prompts_that_are_not_on_screen(window):
    edit(window, "rules.md")
    assert reach(window).text() == "Unsaved edits change 2 prompts · +1 token"
    window.model.documents.save_all()
    settle(window)
    assert reach(window).text() == "No unsaved edits"


def test_the_status_bar_passes_a_comment_but_not_a_line_that_nothing_renders(window):
    window.model.documents.open("system.j2").set_text("Hello {{ who }}.{# Why. #}\n")
    settle(window)
    assert reach(window).text() == "Unsaved edits change no prompt"
    edit(window, "plan.j2")
    assert reach(window).text() == "Unsaved edits · 2 changed lines aren't rendered"
    window.model.documents.open("rules.md").set_text("{% if")
    settle(window)
    assert "2 no longer render" in reach(window).text()


def test_the_status_bar_leads_to_each_change_once_as_the_command_finds_them(window, make_folder):
    edit(window, "rules.md", "review.j2", "plan.j2")
    reach(window).click()
    settle(window)
    (view,) = shown(window, CompareView)
    assert changes(view) == [(["old"], ["brand", "new"])] * 3
    titles = [section.title for section in view.canvas.sections]
    assert (sorted(titles[0].split(", ")), titles[1:]) == (
        ["plan.j2", "review.j2"],
        ["review.j2 · strict on", "Not rendered: plan.j2:4"],
    )
    listed = view.combinations.found
    window.model.documents.save_all()
    settle(window)
    with Workspace(window.model.folder) as workspace:
        found = workspace.diff(str(make_folder(FILES, "old")))
    assert [(each.label, each.summary) for each in found] == [(each.label, each.summary) for each in listed]
    assert found.unrendered == listed.unrendered


def test_a_further_case_and_an_unrendered_line_open_from_the_list(window):
    edit(window, "review.j2", "plan.j2")
    view = compare(window)
    assert "This prompt is the same on both sides" in labels(view)
    pick(view.combinations.list, "review.j2 · strict on")
    settle(window)
    assert "Refuse brand new work." in view.canvas.sections[0].diff.texts[1]
    assert view.combinations.list.subject.label == "review.j2 · strict on"
    pick(view.combinations.list, "plan.j2:4")
    settle(window)
    assert view.canvas.sections[-1].diff.texts == ("An old spare.\n", "An brand new spare.\n")


def test_a_click_on_a_row_that_has_gone_does_nothing(window):
    edit(window, "rules.md")
    view = compare(window)
    view.combinations.clear()
    view.combinations.list.picked.emit("1")
    assert [side.selection for side in view.state.sides] == [None, None]


def test_the_old_diff_gives_way_while_another_is_worked_out(window, make_folder, monkeypatch):
    edit(window, "rules.md")
    view = compare(window, CompareRequest())
    assert view.canvas.changes
    with monkeypatch.context() as slow:
        slow.setattr(view.state, "_compare", lambda trees: None)
        view.state.set_revs(left=str(make_folder(FILES, "other")))
        wait_until(lambda: "Comparing…" in labels(view) and not view.canvas.isVisible())
        assert not view.combinations.list.entries
    view.state.refresh()
    settle(window)
    assert view.canvas.isVisible()


def test_two_combinations_give_way_to_an_edit(window):
    sides = (CompareSide(selection=Selection(entry="system.j2")) for _ in range(2))
    view = compare(window, CompareRequest(*sides))
    window.model.show("compose")
    window.model.documents.open("system.j2").set_text("Goodbye {{ who }}.\n")
    settle(window)
    compare(window)
    assert changes(view) == [(["Hello"], ["Goodbye"])]


def test_the_offer_to_save_a_restored_change_ends_with_the_save(window):
    edit(window, "rules.md")
    window.model.documents.save_all()
    window.model.select(Selection(entry="plan.j2"))
    view = compare(window)
    follow(window, view, "Restore this change")
    assert window.notices.isVisible()
    window.model.documents.save_all()
    settle(window)
    assert not window.notices.isVisible()
