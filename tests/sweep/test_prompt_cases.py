"""The cases of a folder with several prompts."""

from tests.sweep.test_cases import titles
from workbench.files.disk import DiskTree
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.sweep.cases import every_case, prompt_selections

TWO_PROMPTS = {
    "system.j2": "Help.",
    "review.j2": "{% if depth == 'deep' %}All.{% elif depth == 'quick' %}Some.{% endif %}",
    "workbench.yaml": "scenarios: {any: , audit: {entry: review.j2, values: {depth: deep}}}",
}


def swept(folder, selection):
    tree = DiskTree(folder)
    return {
        each.entry: titles(every_case(discover(tree, each), each, scenarios=True))
        for each in prompt_selections(discover(tree, selection), selection)
    }


def test_a_scenario_with_an_entry_goes_with_that_prompt_alone(make_folder):
    assert swept(make_folder(TWO_PROMPTS), Selection()) == {
        None: ["any", "default"],
        "review.j2": ["any · deep", "any · quick", "audit · deep", "deep", "quick"],
    }


def test_choosing_a_scenario_with_an_entry_narrows_a_sweep_to_that_prompt(make_folder):
    assert swept(make_folder(TWO_PROMPTS), Selection(scenario="audit")) == {"review.j2": ["audit · deep"]}
