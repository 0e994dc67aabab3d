import json
import re
from itertools import product

import pytest

from tests.conftest import EXAMPLES
from tests.prompts import project_of, render
from workbench.project.examples import EDITIONS, list_examples

NAMES = [example.name for example in list_examples()]


def test_every_bundled_folder_is_offered():
    assert sorted(NAMES) == sorted(path.name for path in EXAMPLES.iterdir())


@pytest.mark.parametrize("name", NAMES)
def test_a_new_copy_checks_clean_and_each_scenario_renders(name, cli, tmp_path):
    assert cli("new", tmp_path / "copy", "--from", name)[0] == 0
    status, out, _ = cli("check", tmp_path / "copy", "--format", "json")
    assert (status, json.loads(out)["findings"]) == (0, [])
    scenarios = project_of(tmp_path / "copy").scenarios
    assert scenarios
    assert all(render(tmp_path / "copy", scenario=scenario.name).text for scenario in scenarios)


@pytest.mark.parametrize("name", EDITIONS.values())
def test_the_office_agents_twelve_prompts_differ(name):
    folder = EXAMPLES / name
    pairs = product(*(mode.values for mode in project_of(folder).modes))
    assert len({render(folder, {"welcomeMode": welcome, "workMode": mode}).text for welcome, mode in pairs}) == 12


def test_the_office_agents_editions_have_the_same_templates_tags_and_tools():
    def structure(name):
        folder = EXAMPLES / name
        files = [*folder.rglob("*.tpl"), *folder.rglob("fragments/*.md")]
        pattern = r"\{[{%].*?[%}]\}|^tools:.*"
        return {file.relative_to(folder): re.findall(pattern, file.read_text("utf-8"), re.M) for file in files}

    assert structure("office-agent-zh") == structure("office-agent")
