from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.gui.driving import click, dialog, editor, labels, menu_items, named, preview_text, settle, type_text
from workbench.gui.services.checker import Checker
from workbench.gui.services.problem_actions import apply_fix

MODES = "format: 1\nmodes: {role: [lead, aide]}\n"


def rows(window):
    view = named(window, "problems")
    return [view.document(row).toPlainText() for row in range(len(view.problems))]


def press_link(window, link, row=0):
    view = named(window, "problems")
    area = view.visualRect(view.model().index(row))
    points = (QPoint(x, y) for y in range(area.top() + 9, area.bottom(), 5) for x in range(0, area.width(), 4))
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=next(p for p in points if view.link_at(p) == link))


def pick(text):
    menu = QApplication.activePopupWidget()
    menu_items(menu)[text].trigger()
    menu.close()


def count(window):
    return named(window, "problem-count").text()


def test_a_fix_takes_one_click_and_can_be_undone(open_window, make_folder):
    folder = make_folder({"system.j2": "Hi 🌊.\n{# {{ persona }} #}"})
    window = open_window(folder)
    assert count(window) == "1 problem" and "Uncomment" in rows(window)[0]
    assert [finding.rule for finding in window.model.findings.listed("system.j2")] == ["commented-slot"]
    press_link(window, "fix")
    settle(window)
    assert (editor(window).toPlainText(), count(window)) == ("Hi 🌊.\n{{ persona }}", "No problems")
    assert "{#" in (folder / "system.j2").read_text(encoding="utf-8")
    QTest.keyClick(editor(window), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    settle(window)
    assert count(window) == "1 problem"


def test_problems_follow_typing_and_users_text_stays_text(open_window, make_folder):
    window = open_window(make_folder({"system.j2": "Be {{ tone }}.\n"}))
    assert "No problems" in labels(window)
    window.model.documents.open("system.j2").replace(0, 0, "<b>\n")
    settle(window)
    assert rows(window)[0].startswith("<b> is never closed")


def test_a_problem_in_another_mode_leads_to_that_mode(open_window, make_folder):
    window = open_window(
        make_folder({"workbench.yaml": MODES, "system.j2": '{% if role == "aide" %}\n<aide>\n{% endif %}Go.'})
    )
    assert "in aide" in rows(window)[0] and "<aide>" not in preview_text(window)
    press_link(window, "cases")
    pick("aide")
    settle(window)
    assert "<aide>" in preview_text(window)


def test_silencing_writes_the_manifest_and_leaves_the_prompt_alone(open_window, make_folder):
    folder = make_folder({"system.j2": "<one>\n<two>\nGo."})
    window = open_window(folder)
    press_link(window, "silence")
    pick("Silence on this line")
    settle(window)
    assert [row[:5] for row in rows(window)] == ["<two>"]
    assert "<one>" in (folder / "workbench.yaml").read_text() and preview_text(window) == "<one>\n<two>\nGo."


def test_a_silenced_warning_of_the_engine_leaves_the_editor_too(open_window, plugin_tree):
    (plugin_tree / "marketplace/workbench.yaml").write_text("format: 1\nlint: {ignore: [early-condition]}\n")
    window = open_window(plugin_tree / "marketplace")
    click(window, "code")
    settle(window)
    assert sorted(finding.rule for finding in window.model.findings.listed()) == ["commented-slot", "unused-file"]


def test_a_check_is_added_from_the_window_and_a_bad_one_keeps_the_dialog(open_window, make_folder):
    window = open_window(make_folder({"workbench.yaml": MODES, "system.j2": "You are the {{ role }}."}))
    click(window, "Add check…")
    form = dialog()
    click(form, "Add")
    assert "nothing to look for" in labels(form)
    type_text(named(form, "What to look for", QLineEdit), "负责人")
    click(form, "Current modes")
    click(form, "Add")
    settle(window)
    (row,) = rows(window)
    assert "doesn't contain “负责人”" in row and "in lead" in row


def test_the_keyboard_walks_to_a_problem_and_fixes_it(open_window, make_folder):
    window = open_window(make_folder({"system.j2": "<one>\nBe\u200b brief."}))
    for _ in range(2):
        QTest.keyClick(window, Qt.Key.Key_F8)
    assert editor(window).textCursor().blockNumber() == 1
    QTest.keyClick(window, Qt.Key.Key_Period, Qt.KeyboardModifier.ControlModifier)
    assert editor(window).toPlainText() == "<one>\nBe brief."


def test_the_filter_narrows_a_long_list(open_window, make_folder):
    window = open_window(make_folder({"system.j2": "\n".join(f"<s{n}>" for n in range(9))}))
    type_text(named(window, "Filter problems"), "<s7>")
    assert [row[:4] for row in rows(window)] == ["<s7>"]


@pytest.mark.parametrize(("locked", "text"), [("[system.j2]", "Be\u200b brief."), ("[]", "Be brief.")])
def test_a_fix_respects_a_lock(open_window, make_folder, locked, text):
    window = open_window(
        make_folder({"workbench.yaml": f"format: 1\nlocked: {locked}\n", "system.j2": "Be\u200b brief."})
    )
    apply_fix(window.model, window.model.findings.listed()[0])
    assert window.model.tree().text("system.j2") == text


def test_too_many_combinations_leave_the_previewed_one_checked(open_window, make_folder):
    modes = ", ".join(f"m{n}: [a, b, c, d, e, f, g, h, i]" for n in range(4))
    window = open_window(make_folder({"workbench.yaml": f"format: 1\nmodes: {{{modes}}}\n", "system.j2": "<one>\nGo."}))
    first, second = rows(window)
    assert "6,561 combinations" in first and "<one>" in second


def test_own_checks_ignore_which_entry_and_scenario_are_previewed(open_window, make_folder):
    manifest = "scenarios: {calm: , storm: }\nchecks: [{name: a, entry: system.j2, contains: harbour, scenario: storm}]"
    files = {"workbench.yaml": manifest, "system.j2": "Run the harbour, {{ user }}.", "summary.j2": "Sum up {{ day }}."}
    window = open_window(make_folder(files))
    window.model.select(replace(window.model.chosen, entry="summary.j2", scenario="calm"))
    settle(window)
    assert count(window) == "No problems in 2 prompts"
    window.model.documents.open("system.j2").set_text("Run the port, {{ user }}.")
    settle(window)
    assert count(window) == "1 problem"


def test_a_stopped_run_is_not_shown_as_clean(open_window, make_folder):
    window = open_window(make_folder({"system.j2": "Be {{ tone }}."}))
    window.model.service(Checker).stop()
    assert count(window) == "Not checked"
    window.model.documents.open("system.j2").replace(0, 0, "Go. ")
    settle(window)
    assert count(window) == "No problems"


def test_a_value_that_is_tried_out_fails_no_scenarios_check(open_window, make_folder):
    manifest = "format: 1\nscenarios: {calm: {}}\nchecks: [{name: a, lacks: gale, scenario: calm}]\n"
    window = open_window(make_folder({"workbench.yaml": manifest, "system.j2": "Mind the {{ weather }}."}))
    window.model.set_values({"weather": "gale"})
    settle(window)
    assert (preview_text(window), count(window)) == ("Mind the gale.", "No problems")


def test_a_snapshot_in_use_fails_no_scenarios_check(open_window, make_folder):
    manifest = "format: 1\nscenarios: {night: {values: {hour: late}}}\n"
    manifest += "checks: [{name: late, scenario: night, contains: late}]\n"
    window = open_window(make_folder({"workbench.yaml": manifest, "system.j2": "You work {{ hour }}."}))
    window.model.commands.trigger("snapshot.freeze")
    settle(window)
    assert window.model.selection.snapshot and count(window) == "No problems"


def test_a_runaway_in_another_mode_leaves_the_rest_checked(open_window, make_folder, short_limit):
    loop = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
    template = "You lead.\n<rules>{% if role == 'aide' %}" + loop + "{% endif %}"
    window = open_window(make_folder({"workbench.yaml": MODES, "system.j2": template}))
    report = window.model.service(Checker).report
    extents = {problem.finding.rule: report.extent(problem) for problem in report.problems}
    assert extents == {"limit": "in aide", "unbalanced-section": "in lead"}
