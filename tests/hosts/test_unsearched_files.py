"""Code and data whose prompts can't all be listed are named, not passed over."""

import json

import pytest

from tests.history.keeping import versions_of
from tests.prompts import project_of

ROLE = "You are a harbour pilot. Never guess a depth."
FILES = {"pyproject.toml": "", "app/main.py": f'SYSTEM_PROMPT = "{ROLE}"\n'}
GAPS = {
    "conf/crew.json": f'{{"system_prompt": "{ROLE}",}}',
    "conf/crew.yaml": f'system_prompt: "{ROLE}\n',
    "app/crew.py": f'SYSTEM_PROMPT = """{ROLE}\n',
    "conf/large.json": json.dumps({"system_prompt": ROLE, "depths": [1] * 80_000}),
    "app/large.py": f'SYSTEM_PROMPT = "{ROLE}"\n' + "# a remark\n" * 50_000,
    "conf/many.json": json.dumps([{"system_prompt": ROLE}] * 151),
}


@pytest.mark.parametrize("path", GAPS)
def test_a_file_whose_prompts_are_not_listed_is_a_finding(path):
    project = project_of({**FILES, path: GAPS[path]})
    assert project.prompts == ("app/main.py#SYSTEM_PROMPT",)
    assert [(each.rule, each.file) for each in project.findings] == [("unsearched", path)]


def test_a_file_without_a_sign_of_a_prompt_is_no_finding():
    assert not project_of({**FILES, "tsconfig.json": "{ // strict\n}", "tides.json": "[1]" + " " * 300_000}).findings


def test_an_ampersand_in_jsx_is_no_fault():
    code = f'const SYSTEM_PROMPT = a && b ? "{ROLE}" : ""\nconst Page = () => <p>Tides & depths</p>\n'
    project = project_of({"app/page.tsx": code})
    assert (project.prompts, project.findings) == (("app/page.tsx#SYSTEM_PROMPT",), ())


def test_check_and_diff_name_them(cli, make_folder):
    folder = make_folder(FILES)
    versions_of(folder).save("first")
    (folder / "app/crew.json").write_text(GAPS["conf/crew.json"])
    assert "app/crew.json:1: warning: Prompts in this file may be missing" in cli("check", folder)[1]
    assert "Not searched for prompts: app/crew.json." in cli("diff", folder, "--from", "first")[1]
