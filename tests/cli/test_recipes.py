"""The recipes for CI and pre-commit, as the manual gives them."""

import json
import re
import shlex
from pathlib import Path

import pytest
import yaml

PAGE = Path(__file__).parents[2] / "docs/checks.md"


@pytest.fixture
def recipes(make_folder, monkeypatch):
    monkeypatch.chdir(make_folder({"prompts/system.j2": 'You help. {% include "a.md" %}', "prompts/a.md": "Be dry."}))
    section = PAGE.read_text("utf-8").partition("## CI and pre-commit")[2]
    return [yaml.safe_load(block) for block in re.findall(r"```yaml\n(.*?)```", section, re.DOTALL)]


def test_the_hook_fails_a_commit_that_only_deletes_a_fragment(cli, recipes):
    (hook,) = recipes[1]["repos"][0]["hooks"]
    assert (hook["always_run"], hook["pass_filenames"]) == (True, False)
    arguments = shlex.split(hook["entry"])[1:]
    assert cli(*arguments)[0] == 0
    Path("prompts/a.md").unlink()
    assert cli(*arguments)[0] == 1


def test_the_action_uploads_results_that_point_into_the_repository(cli, recipes):
    run, upload = recipes[0]
    *command, _, output = shlex.split(run["run"])
    assert (upload["uses"], upload["with"]["sarif_file"]) == ("github/codeql-action/upload-sarif@v4", output)
    Path("prompts/a.md").unlink()
    results = json.loads(cli(*command[1:])[1])["runs"][0]["results"]
    files = {result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in results}
    assert files == {"prompts/system.j2"}
