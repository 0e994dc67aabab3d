import json
import os

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driving import (
    button,
    click,
    editor,
    menu_items,
    named,
    preview_text,
    settle,
    type_text,
    wait_until,
)
from workbench import limits
from workbench.gui.views.compose.layer_rows import DETAIL

MODES = {
    "workbench.yaml": "modes:\n  tone: [warm, dry, stern, odd]\n",
    "main.j2": (
        "Start.\n{% if tone == 'warm' %}{% include 'warm.md' %}{% elif tone == 'dry' %}{% include 'dry.md' %}"
        "{% elif tone == 'stern' %}{% include 'stern.md' %}{% else %}{% include 'odd.md' %}{% endif %}\n"
        "{% include 'rules.md' %}\nFor {{ user }}."
    ),
    **{f"{tone}.md": f"Be {tone}." for tone in ("warm", "dry", "stern", "odd")},
    "rules.md": "🌊🌊𠮷 keep {{ rule }} short",
}


def rows(window):
    """The tree's unfolded rows as `label: detail`."""
    tree, found = named(window, "layers"), {}
    item = tree.topLevelItem(0)
    while item:
        found[item.text(0)] = item
        item = tree.itemBelow(item)
    return found


def click_row(window, label):
    tree = named(window, "layers")
    QTest.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=tree.visualItemRect(rows(window)[label]).center())


def lit_text(window):
    view = named(window, "preview")
    return [view.shown.exact[start:end] for start, end in view.marks.lit.ranges]


def test_toggling_gives_every_prompt_of_the_plugin_tree(open_window, plugin_tree):
    expected = json.loads((plugin_tree / "expected.json").read_text(encoding="utf-8"))
    window = open_window(plugin_tree / "marketplace", background=False)
    window.model.set_values(json.loads((plugin_tree / "vars-full.json").read_text(encoding="utf-8")))
    for welcome in ("work", "code", "design"):
        for interaction in ("ask", "plan", "craft", "expert"):
            click(window, welcome)
            click(window, interaction)
            settle(window, background=False)
            wanted = expected[f"full/{welcome}/{interaction}"]["text"]
            assert preview_text(window) == wanted.replace("\r\n", "\n")
            click(window, "Copy")
            assert QApplication.clipboard().text() == wanted
    assert window.model.cursor[0] == "welcomemode/design/prompt.tpl"


def test_the_preview_follows_typing_without_a_save(open_window, make_folder):
    folder = make_folder(MODES)
    window = open_window(folder, background=False)
    window.model.reveal("warm.md", 7)
    type_text(editor(window), " 而简短")
    settle(window, background=False)
    assert "Be warm 而简短." in preview_text(window)
    type_text(editor(window), "{{ 6*7 }}")
    settle(window, background=False)
    assert "Be warm 而简短42." in preview_text(window)
    assert (folder / "warm.md").read_text() == "Be warm."


def test_typed_prose_reaches_a_template_that_measures_its_own_text(open_window, make_folder):
    template = "{% set t %}abc def{% endset %}{{ t }} is {{ t | length }}"
    window = open_window(make_folder({"main.j2": template}), background=False)
    window.model.reveal("main.j2", template.index("bc"))
    type_text(editor(window), "x")
    settle(window, background=False)
    assert preview_text(window) == "axbc def is 8"


def test_the_preview_follows_outside_saves(open_window, make_folder):
    folder = make_folder(MODES)
    window = open_window(folder)
    for round in range(3):
        (folder / "next").write_text(f"Round {round}.")
        os.replace(folder / "next", folder / "warm.md")
        wait_until(lambda text=f"Round {round}.": text in preview_text(window))
    (folder / "warm.md").unlink()
    wait_until(lambda: window.model.stale)
    (folder / "warm.md").write_text("Back.")
    wait_until(lambda: "Back." in preview_text(window))


@pytest.mark.parametrize("character", ["𠮷", "k", "h"])
def test_a_click_lands_on_that_very_character(open_window, make_folder, character):
    window = open_window(make_folder(MODES), background=False)
    view = named(window, "preview")
    offset = view.shown.exact.index(character)
    after = view.cursorRect(view.cursor_for(offset + 1))
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=after.center() - QPoint(2, 0))
    assert window.model.cursor == ("rules.md", MODES["rules.md"].index(character))


def test_the_cursor_and_the_tree_light_up_their_output(open_window, make_folder):
    window = open_window(make_folder(MODES), background=False)
    window.model.reveal("rules.md", 4, 8)
    assert lit_text(window) == ["keep"]
    assert named(window, "layers").currentItem().text(0) == "rules.md"
    window.model.reveal("main.j2", MODES["main.j2"].index("include 'rules"))
    assert lit_text(window) == ["🌊🌊𠮷 keep  short"]
    click_row(window, "warm.md")
    assert lit_text(window) == ["Be warm."]
    assert editor(window).toPlainText() == "Be warm."


def test_the_tree_folds_other_modes_and_keeps_its_state_while_typing(open_window, make_folder):
    window = open_window(make_folder(MODES))
    assert list(rows(window)) == ["main.j2", "warm.md", "3 other modes", "rules.md", "rule", "user"]
    assert rows(window)["3 other modes"].data(0, DETAIL) == 'tone is "warm"'
    assert rows(window)["warm.md"].data(0, DETAIL) == "3"
    click_row(window, "3 other modes")
    click_row(window, "dry.md")
    click_row(window, "main.j2")
    type_text(editor(window), "{{ extra }}")
    settle(window, background=False)
    assert {"extra", "dry.md"} <= rows(window).keys()
    assert named(window, "layers").currentItem().text(0) == "main.j2"
    click(window, "dry")
    settle(window, background=False)
    assert list(rows(window))[2:7] == ["dry.md", "3 other modes", "warm.md", "stern.md", "odd.md"]


def test_rows_tell_author_role_lock_place_and_cut(open_window, make_folder):
    manifest = """\
slots: {notes: {default: far too long, budget: {chars: 3}}}
layers:
  - {id: law, text: Obey., author: deployer, role: rule, locked: true}
  - {id: guard, text: Hush., locked: true, when: "false"}
  - {id: memo, template: memo.j2, author: user, place: turn}
"""
    window = open_window(make_folder({"workbench.yaml": manifest, "memo.j2": "{{ notes }}"}))
    details = {label: item.data(0, DETAIL) for label, item in rows(window).items()}
    assert details["law"].startswith("deployer · hard rule · locked · ")
    assert details["guard"].endswith(" · locked")
    assert details["memo"].startswith("user · each turn · ")
    assert details["notes"] == "cut · 1"


def test_an_unused_fragment_is_listed_and_can_be_asked_about(open_window, plugin_tree):
    window = open_window(plugin_tree / "marketplace", background=False)
    tree, asked = named(window, "layers"), []
    unused = rows(window)["Not used anywhere (1)"].child(0)
    assert unused.text(0) == "craft/old-tool-use.md"
    window.model.show_requested.connect(lambda id, request: asked.append((id, request.name)))
    row = next(row for row, item in tree.rows.values() if item is unused)
    menu_items(tree.menu_for(row))["Why is it out?"].trigger()
    assert asked == [("why", "interactionmode/craft/fragments/old-tool-use.md")]


def test_a_stale_text_is_never_shown_as_another_modes(open_window, make_folder):
    window = open_window(make_folder(MODES), background=False)
    good = preview_text(window)
    window.model.reveal("main.j2", 7)
    type_text(editor(window), "{% if")
    settle(window, background=False)
    assert preview_text(window) == good
    assert "Stale: this is the last text that rendered." in named(window, "stale").text()
    click(window, "dry")
    settle(window, background=False)
    assert "the last text of warm, not of dry" in named(window, "stale").text()
    QApplication.clipboard().setText("untouched")
    click(window, "Copy")
    assert QApplication.clipboard().text() == "untouched"

    window.open_file("rules.md")
    click(named(window, "stale"), "Go to main.j2:2")
    assert (window.model.cursor[0], editor(window).textCursor().blockNumber()) == ("main.j2", 1)
    window.model.documents.revert("main.j2")
    settle(window, background=False)
    assert "Be dry." in preview_text(window)
    assert window.findChild(object, "stale").isHidden()


@pytest.mark.new_workers
def test_a_runaway_is_dropped_at_the_next_key(open_window, make_folder, monkeypatch):
    monkeypatch.setattr(limits, "RENDER_SECONDS", 3600)
    window = open_window(make_folder({"main.j2": "Fine."}), background=False)
    document, worker = window.model.documents.open("main.j2"), window.model.lanes.preview.worker
    first, errors = worker.pid, []
    window.model.rendered.connect(lambda: errors.append(window.model.assembly.error))
    document.set_text("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}")
    wait_until(lambda: "Still rendering" in window.findChild(object, "stale").text())
    document.set_text("Mended.")
    settle(window, background=False)
    assert (preview_text(window), errors) == ("Mended.", [None])
    assert worker.pid != first


def test_modes_that_were_only_inferred_start_on_their_first_value(open_window, make_folder):
    template = "{% if tone == 'warm' %}W{% elif tone == 'dry' %}D{% endif %}{{ tone is defined }}"
    window = open_window(make_folder({"main.j2": template}), background=False)
    assert preview_text(window) == "WTrue"
    assert button(window, "warm").isChecked()
    wait_until(window.isActiveWindow)
    QTest.keyClick(editor(window), Qt.Key.Key_1, Qt.KeyboardModifier.AltModifier)
    settle(window, background=False)
    assert preview_text(window) == "DTrue"
    click(window, "unset")
    settle(window, background=False)
    assert preview_text(window) == "False"


def test_inferred_toggles_and_slots_stay_while_a_tag_is_half_typed(open_window, make_folder):
    template = "{% if tone == 'warm' %}W{% elif tone == 'dry' %}D{% endif %}{{ user }}"
    window = open_window(make_folder({"main.j2": template}), background=False)
    type_text(editor(window), "{% if")
    settle(window, background=False)
    click(window, "dry")
    settle(window, background=False)
    assert "the last text of warm, not of dry" in named(window, "stale").text()
    assert list(named(window, "slots").rows) == ["user"]
    window.model.documents.open("main.j2").set_text("Plain.")
    settle(window, background=False)
    assert (window.top_bar.controls, named(window, "slots").rows) == ([], {})


def test_choosing_an_entry_takes_the_editor_along(open_window, make_folder):
    window = open_window(make_folder({"system.j2": "One {{ a }}", "other.j2": "Two {{ b }}"}), background=False)
    click(window, "Entry")
    type_text(named(window, "Search entries"), "other\n")
    settle(window, background=False)
    assert (preview_text(window), editor(window).toPlainText()) == ("Two ", "Two {{ b }}")
    assert list(named(window, "slots").rows) == ["b"]


def test_f6_visits_each_pane(open_window, make_folder):
    window = open_window(make_folder(MODES), background=False)
    wait_until(window.isActiveWindow)
    editor(window).setFocus()
    visited = []
    for _ in range(5):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_F6)
        visited.append(QApplication.focusWidget().objectName() or QApplication.focusWidget().accessibleName())
    assert visited[1:] == ["preview", "layers", "user", "editor"]
