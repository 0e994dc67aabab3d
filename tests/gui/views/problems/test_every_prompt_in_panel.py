"""The Problems panel in a folder of several prompts."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit

from tests.gui.driving import button, click, dialog, labels, menu_items, named, settle, type_text
from tests.gui.views.problems.test_problems_panel import count, rows

REVIEW = "You review. {% if depth == 'deep' %}Read all.{% elif depth == 'quick' %}Skim.{% endif %}"
PROMPTS = {"system.j2": "You help.", "review.j2": REVIEW}


def preview(window, entry, **values):
    window.model.select(replace(window.model.chosen, entry=entry, values=values))
    settle(window)


def test_a_check_that_is_added_is_for_the_prompt_on_screen(open_window, make_folder):
    folder = make_folder(PROMPTS)
    window = open_window(folder)
    preview(window, "review.j2")
    click(window, "Add check…")
    type_text(named(dialog(), "What to look for", QLineEdit), "review")
    click(dialog(), "Add")
    settle(window)
    assert "entry: review.j2" in (folder / "workbench.yaml").read_text(encoding="utf-8")
    assert count(window) == "No problems in 2 prompts"


def test_a_toggle_of_one_prompt_narrows_no_check_after_another_is_chosen(open_window, make_folder):
    manifest = "checks: [{name: thorough, entry: review.j2, lacks: Skim}]"
    window = open_window(make_folder({**PROMPTS, "workbench.yaml": manifest}))
    preview(window, "system.j2", depth="deep")
    (row,) = rows(window)
    assert "in review.j2 · quick" in row


def test_a_finding_outside_the_prompts_is_folded_until_asked_for_or_previewed(open_window, make_folder):
    files = {**PROMPTS, "workbench.yaml": "prompts: [system.j2]", "review.j2": "You {{ act }}\u200b now."}
    window = open_window(make_folder(files))
    assert "No problems" in labels(window)
    click(window, "1 folded")
    assert "no prompt reads this file" in rows(window)[0]
    assert count(window) == "No problems"
    preview(window, "review.j2")
    assert count(window) == "1 problem"


def test_a_prompt_that_was_not_checked_is_named_and_can_be_previewed(open_window, make_folder):
    window = open_window(make_folder({**PROMPTS, "count.j2": "You count to {{ (limit.top | int) // 0 }}."}))
    assert "No problems in 2 of 3 prompts" in labels(window)
    (item,) = menu_items(button(window, "1 not checked").menu()).values()
    item.trigger()
    settle(window)
    assert window.model.selection.entry == "count.j2"
