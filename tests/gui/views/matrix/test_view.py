import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.gui.driving import (
    button,
    choose,
    click,
    editor,
    labels,
    menu_items,
    preview_text,
    save_as,
    settle,
    type_text,
    wait_until,
)
from workbench.gui.core.navigation import CompareRequest
from workbench.gui.views.matrix.matrix_export import choose_export

PLAN_LOOP = "interactionmode/plan/fragments/agent-loop.md"
Key, Modifier = Qt.Key, Qt.KeyboardModifier


@pytest.fixture
def open_matrix(open_window):
    def open_(folder):
        window = open_window(folder)
        view = window.show_view("matrix")
        settle(window)
        return window, view

    return open_


def click_cell(table, row, column):
    centre = table.visualRect(table.model().index(row, column)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, Modifier.NoModifier, centre)


def spoken(table, row, column):
    return table.model().index(row, column).data(Qt.ItemDataRole.AccessibleTextRole)


def row_names(table):
    return [table.model().headerData(row, Qt.Orientation.Vertical) for row in range(table.model().rowCount())]


def many_modes(make_folder, *sizes):
    modes = {f"m{n}": [f"v{value}" for value in range(size)] for n, size in enumerate(sizes)}
    main = " ".join(f"{{{{ {name} }}}}" for name in modes)
    return make_folder({"workbench.yaml": json.dumps({"modes": modes}), "main.j2": f"Answer as {main}."})


def test_the_fixture_shows_its_commented_slot_and_its_unused_fragment(open_matrix, plugin_tree):
    window, view = open_matrix(plugin_tree / "marketplace")
    window.model.set_values(json.loads((plugin_tree / "vars-plain.json").read_text()))
    settle(window)
    assert "12 combinations · 9 distinct system prompts" in labels(view)
    assert "same text" not in spoken(view.grid, 0, 1)
    assert "PluginAgentPrompt" in spoken(view.grid, 0, 3)
    assert {"craft/old-tool-use.md never used", "tool: Read"} <= set(row_names(view.table))
    click(view, "Only rows that differ")
    assert "tool: Read" not in row_names(view.table)
    type_text(view.filter, "teamc")
    assert row_names(view.table) == ["tool: TeamCreate"]
    assert spoken(view.table, 0, 3).endswith("work / expert: deferred")


def test_clicks_and_keys_preview_cells_and_two_cells_go_to_compare(open_matrix, example):
    window, view = open_matrix(example())
    assert "Branches reached: 78 of 78" in view.axis_bar.branches.text()
    click_cell(view.grid, 1, 1)
    settle(window)
    assert "<engineering>" in preview_text(view)
    assert "Plan mode" in preview_text(view)
    QTest.keyClick(view.grid, Key.Key_Right)
    settle(window)
    assert button(window, "craft").isChecked()
    click(window, "design")
    settle(window)
    assert view.grid.selected() == [10]
    assert not view.compare.isEnabled()

    requests = []
    window.model.show_requested.connect(lambda id, request: requests.append((id, request)))
    QTest.keyClick(view.grid, Key.Key_Home, Modifier.ControlModifier)
    QTest.keyClick(view.grid, Key.Key_Space)
    click(view, "Compare two")
    [(id, request)] = requests
    assert (id, type(request)) == ("compare", CompareRequest)
    assert request.left.selection.values == {"welcomeMode": "design", "workMode": "craft"}
    assert request.right.selection.values == {"welcomeMode": "work", "workMode": "ask"}
    settle(window)


def test_the_cells_that_unsaved_edits_change_are_selected_and_say_by_how_much(open_window, example):
    window = open_window(example())
    window.open_file(PLAN_LOOP)
    type_text(editor(window), "Be brief.\n")
    window.model.commands.trigger("matrix.changed")
    settle(window)
    view = window.view("matrix")
    assert view.grid.selected() == [1, 5, 9]
    assert "Unsaved edits: +3 tokens" in spoken(view.grid, 0, 1)

    window.model.documents.get(PLAN_LOOP).replace(0, 0, "{% if")
    settle(window)
    assert "Jinja can't read this" in spoken(view.grid, 2, 1)
    assert "tokens" in spoken(view.grid, 2, 2)


@pytest.fixture
def long_axis(make_folder):
    main = 'Answer.{{ " Go on." * (n | int % 7) }}{% if n == "11" %}{{ 1 // 0 }}{% endif %}'
    modes = {"n": [str(n) for n in range(1, 13)]}
    return make_folder({"workbench.yaml": json.dumps({"modes": modes}), "main.j2": main})


def click_heading(table, section):
    header = table.horizontalHeader()
    point = QPoint(header.sectionViewportPosition(section) + 12, 6)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=point)


def column_texts(table, column):
    return [table.model().index(row, column).data() for row in range(table.model().rowCount())]


def test_one_long_axis_is_a_table_that_sorts_by_its_headings(open_matrix, long_axis):
    _, view = open_matrix(long_axis)
    assert (view.list.isVisible(), view.grid.isVisible()) == (True, False)
    click_heading(view.list, 1)
    assert column_texts(view.list, 0) == list(map(str, (6, 5, 12, 4, 3, 10, 2, 9, 1, 8, 7, 11)))
    click_heading(view.list, 1)
    assert column_texts(view.list, 0) == list(map(str, (7, 1, 8, 2, 9, 3, 10, 4, 5, 12, 6, 11)))
    click_heading(view.list, 1)
    assert column_texts(view.list, 0) == [str(n) for n in range(1, 13)]


def test_a_row_of_the_sorted_table_previews_its_own_cell_and_stays_selected(open_matrix, long_axis):
    window, view = open_matrix(long_axis)
    click_heading(view.list, 1)
    click_cell(view.list, 0, 1)
    settle(window)
    assert preview_text(view) == "Answer." + " Go on." * 6
    click_heading(view.list, 0)
    assert view.list.selected() == [5]
    QTest.keyClick(view.list, Key.Key_Down, Modifier.ControlModifier)
    QTest.keyClick(view.list, Key.Key_Space)
    assert (view.list.selected(), view.compare.isEnabled()) == ([5, 6], True)


def test_the_page_of_one_long_axis_has_a_row_for_each_value(cli, long_axis):
    table = (
        cli("matrix", long_axis, "--format", "html")[1].partition('<table class="list">')[2].partition("</table>")[0]
    )
    assert table.count('<th scope="row">') == 12
    assert table.count("This can&#39;t be computed") == 1


@pytest.mark.parametrize("words", ["", "no such row"])
def test_a_double_click_below_the_last_name_opens_nothing(open_matrix, make_folder, words):
    window, view = open_matrix(many_modes(make_folder, 2))
    type_text(view.filter, words)
    names = view.table.verticalHeader().viewport()
    QTest.mouseDClick(names, Qt.MouseButton.LeftButton, pos=QPoint(5, names.height() - 3))
    settle(window)
    assert view.isVisible()


def test_a_switch_and_the_scenarios_become_axes_that_are_remembered(open_matrix, example):
    folder = example()
    window, view = open_matrix(folder)
    choose(view.axis_bar.add, "IsWindows  ×2")
    choose(view.axis_bar.add, "Scenario  ×3")
    menu_items(menu_items(view.axis_bar.pin.menu())["Welcome"].menu())["code"].trigger()
    settle(window)
    assert "24 combinations" in labels(view)
    click_cell(view.grid, 3, 1)
    settle(window)
    assert spoken(view.grid, 3, 1).startswith("code / plan / IsWindows on / returning user")
    assert "PowerShell" in preview_text(view)
    assert "Likes short answers" in preview_text(view)
    assert view.grid.cells.matrix.cells[view.grid.cells.previewed].request_tokens == window.model.counts.request
    choose(view.axis_bar.rows, "Swap rows and columns")
    window.close()
    _, view = open_matrix(folder)
    assert (view.grid.model().rowCount(), view.grid.model().columnCount()) == (4, 6)


def test_too_many_combinations_ask_for_a_pin_and_a_long_run_can_be_stopped(open_matrix, make_folder):
    window, view = open_matrix(many_modes(make_folder, 10, 10, 10, 6))
    assert "There are 6,000 combinations" in labels(view)
    assert button(view, "Pin an axis")
    menu_items(menu_items(view.axis_bar.pin.menu())["m3"].menu())["v0"].trigger()
    assert view.progress.isVisible()
    click(view, "Stop")
    settle(window)
    assert "Stopped after 0 of 1,000 combinations." in labels(view)
    assert spoken(view.grid, 99, 9).endswith("not rendered")
    click(view, "Continue")
    settle(window)
    assert view.grid.cells.matrix.distinct == 1000
    assert not view.progress.isVisible()


def test_a_dot_of_the_table_opens_why_for_its_combination(open_matrix, example):
    window, view = open_matrix(example())
    view.table.setCurrentIndex(view.table.model().index(row_names(view.table).index("plan/agent-loop.md"), 2))
    QTest.keyClick(view.table, Key.Key_Return)
    settle(window)
    assert 'It needs workMode == "plan", but workMode is "craft".' in labels(window)


def test_a_folder_without_modes_says_what_to_do_and_lists_its_dead_branch(open_matrix, make_folder):
    window, view = open_matrix(make_folder({"main.j2": "Hi.{% if a %}A{% elif a %}B{% endif %}"}))
    assert "This prompt has no modes" in labels(view)
    choose(view.axis_bar.branches, "main.j2:1  {% elif a %} is reached by no combination")
    assert editor(window).textCursor().selectedText() == "{% elif a %}"


def test_exports_hold_the_unsaved_text(open_matrix, example, tmp_path):
    window, _ = open_matrix(example())
    window.model.documents.open(PLAN_LOOP).replace(0, 0, "<b>未保存</b>")
    settle(window)
    for format in ("html", "csv", "json"):
        choose_export(window.model, format)
        save_as(tmp_path / f"out.{format}")
    settle(window)
    assert (tmp_path / "out.html").read_text(encoding="utf-8").count("&lt;b&gt;未保存") == 3
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfwelcomeMode,workMode,tokens")
    assert len(json.loads((tmp_path / "out.json").read_text(encoding="utf-8"))["combinations"]) == 12


def test_a_runaway_is_a_red_cell_and_the_other_goes_on(open_window, make_folder, short_limit):
    runaway = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
    main = 'Answer.{% if m == "slow" %}' + runaway + "{% endif %}"
    window = open_window(make_folder({"workbench.yaml": "modes: {m: [fine, slow, last]}", "main.j2": main}), False)
    view = window.show_view("matrix")
    wait_until(lambda: view.grid.cells.matrix.failed and all(view.grid.cells.matrix.cells))
    assert ["longer than the limit" in spoken(view.grid, 0, column) for column in range(3)] == [False, True, False]


def test_the_only_cell_of_a_folder_without_modes_has_room_for_its_card(open_window, make_folder):
    grid = open_window(make_folder({"main.j2": "Answer."}), background=False).show_view("matrix").grid
    assert grid.rowHeight(0) >= grid.itemDelegate().card_size().height()
