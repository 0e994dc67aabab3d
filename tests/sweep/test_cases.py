"""The one list of cases."""

from tests.prompts import project_of
from workbench.files.disk import DiskTree
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.sweep.cases import MOST_TRIED, every_case, prompt_selections, some_cases
from workbench.workspace import Workspace

FOLDER = {"main.j2": "{{ m }}", "workbench.yaml": "modes: {m: [a, b, c]}\nscenarios: {night: {values: {m: b}}}"}


def titles(cases):
    return sorted(case.title for case in cases)


def test_a_scenario_pins_the_modes_that_it_sets_for_every_feature():
    project = project_of(FOLDER)
    some, count = some_cases(project, Selection(), scenarios=True)
    assert titles(every_case(project, Selection(), scenarios=True)) == titles(some) == ["a", "b", "c", "night · b"]
    assert count == 4


def test_a_chosen_scenario_narrows_a_sweep_of_scenarios():
    assert titles(every_case(project_of(FOLDER), Selection(scenario="night"), scenarios=True)) == ["night · b"]


def test_a_chosen_scenario_is_seen_in_every_mode_of_a_sweep_of_modes():
    assert titles(every_case(project_of(FOLDER), Selection(scenario="night"))) == ["a", "b", "c"]


def test_a_spot_check_reaches_every_scenario_however_many_combinations_there_are():
    modes = "".join(f"  m{n}: [a, b]\n" for n in range(20))
    project = project_of({"main.j2": "{{ m0 }}", "workbench.yaml": f"modes:\n{modes}scenarios: {{night: }}"})
    some, count = some_cases(project, Selection(), scenarios=True)
    assert (len(some), count, {case.scenario for case in some}) == (MOST_TRIED, 2 * 2**20, {"", "night"})


def test_a_mode_of_switches_pins_the_same_cases_however_it_is_spelled(make_folder):
    manifest = "modes: {fast: [true, false]}\nscenarios: {quick: {values: {fast: true}}}"
    with Workspace(make_folder({"main.j2": "{{ fast }}", "workbench.yaml": manifest})) as workspace:
        reports = workspace.check_report({"fast": True}), workspace.check_report(typed={"fast": "true"})
        given, typed = ([title.lower() for title in titles(c for c in r.cases if not c.probe)] for r in reports)
        assert given == typed == ["quick · true", "true"]
        assert workspace.render({"fast": False}).text == "False"


def test_each_prompt_gets_a_selection_unless_one_is_chosen(make_folder):
    files = {"system.j2": "{% include 'rules.j2' %}", "rules.j2": "Be brief.", "review.j2": "Review {{ file }}."}
    project = discover(DiskTree(make_folder(files)), Selection())
    assert [each.entry for each in prompt_selections(project, Selection())] == [None, "review.j2"]
    assert prompt_selections(project, Selection("rules.j2")) == [Selection("rules.j2")]
