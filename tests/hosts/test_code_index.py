"""Parsing few of a repository's files, and each of them once."""

import os

import pytest

from tests.prompts import project_of
from workbench.files.home import workspace_home
from workbench.hosts import code_index

PROMPT = 'SYSTEM_PROMPT = "You are a harbour pilot."\n'


@pytest.fixture
def folder(make_folder):
    files = {f"app/part_{n}.py": f"def ask(prompt):\n    return prompt * {n}\n" for n in range(120)}
    root = make_folder({"pyproject.toml": "", "app/pilot.py": PROMPT, **files})
    for path in root.rglob("*.*"):
        os.utime(path, (1e9, 1e9))
    return root


@pytest.fixture
def run(folder, monkeypatch):
    """Discovers as a new process would. Gives the prompts, and the files that were searched and parsed."""
    calls = {"bytes_of": [], "candidates_in": []}
    for name, paths in calls.items():
        real = getattr(code_index, name)
        monkeypatch.setattr(code_index, name, lambda tree, path, r=real, p=paths: p.append(path) or r(tree, path))

    def again():
        for each in (code_index._by_digest, code_index._by_stamp, *calls.values()):
            each.clear()
        return project_of(folder).prompts, *calls.values()

    return again


def test_only_a_file_with_a_sign_is_parsed_and_the_next_run_reads_none(folder, run):
    before = sorted(folder.rglob("*"))
    prompts, searched, parsed = run()
    assert (prompts, len(searched), parsed) == (("app/pilot.py#SYSTEM_PROMPT",), 122, ["app/pilot.py"])
    assert run() == (prompts, [], [])
    assert sorted(folder.rglob("*")) == before
    assert "harbour pilot" not in (workspace_home(folder) / "code-index.json").read_text()


def test_a_changed_file_is_read_again(folder, run):
    run()
    (folder / "app/pilot.py").write_text(PROMPT.replace("SYSTEM", "SECOND"))
    assert run() == (("app/pilot.py#SECOND_PROMPT",), ["app/pilot.py"], ["app/pilot.py"])


@pytest.mark.parametrize("damage", [lambda text: text[:50], lambda text: text.replace('"SYSTEM_PROMPT",', "", 1)])
def test_a_damaged_record_is_made_anew(folder, run, damage):
    prompts = run()[0]
    record = workspace_home(folder) / "code-index.json"
    record.write_text(damage(record.read_text()))
    assert run()[::2] == (prompts, ["app/pilot.py"])
    assert run() == (prompts, [], [])
