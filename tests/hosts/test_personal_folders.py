"""A host's folder in the user's home, opened as the workspace."""

import json
from pathlib import Path

import pytest

from tests.hosts.stacks import left_out, sent, stack_of, write
from workbench.files.disk import DiskTree
from workbench.history.record_version import keepable
from workbench.hosts.registry import host_of, usual_folders
from workbench.model.selection import Selection
from workbench.project.discovery import discover, prompt_files

SKILL = "---\nname: bake\ndescription: Bakes bread\n---\nKnead."
AGENT = "---\nname: taster\ndescription: Tastes\n---\nTaste it."
KEPT_BY_THE_HOST = {
    "projects/-shop/talk.jsonl": "{}",
    "projects/-shop/memory/MEMORY.md": "Theirs.",
    "sessions/1/AGENTS.md": "Theirs.",
    "plugins/cache/p/skills/x/SKILL.md": SKILL,
    "history.jsonl": "{}",
    "auth.json": "{}",
    "oauth_creds.json": "{}",
}
FOLDERS = {
    "claude": {
        "CLAUDE.md": "Mine.",
        "agents/taster.md": AGENT,
        "settings.json": json.dumps({"env": {"A_TOKEN": "1" * 20}}),
    },
    "codex": {"AGENTS.md": "Mine.", "config.toml": f'experimental_bearer_token = "{"1" * 20}"'},
    "gemini": {"GEMINI.md": "Mine.", "agents/taster.md": AGENT},
}


def personal(name, folder=None):
    files = {**FOLDERS[name], "skills/bake/SKILL.md": SKILL, "skills/bake/GEMINI.md": "Theirs.", **KEPT_BY_THE_HOST}
    return write(folder or Path.home() / f".{name}", files, git=False)


@pytest.mark.parametrize("name", FOLDERS)
def test_it_is_offered_and_opens_as_the_users_files_each_sent_once(name):
    folder = personal(name)
    write(Path.home(), dict.fromkeys(["CLAUDE.md", "AGENTS.md", "GEMINI.md"], "Theirs."))
    assert folder in dict(usual_folders()).values()
    project, assembly = discover(DiskTree(folder), Selection()), stack_of(folder, allow=[Path.home()])
    assert project.hosts == (name,)
    assert (f"host:{name}/taster" in project.prompts) == ("agents/taster.md" in FOLDERS[name])
    assert (sent(assembly).count("Mine."), "bake" in sent(assembly), "Theirs." in sent(assembly)) == (1, True, False)
    assert [layer.author for layer in assembly.layers if layer.file == next(iter(FOLDERS[name]))] == ["user"]
    assert assembly.findings == ()
    homes = host_of(DiskTree(folder), name).homes(project)
    assert [home.path for home in homes if home.kind == "skill"] == ["skills/{name}/SKILL.md"]


@pytest.mark.parametrize("name", FOLDERS)
def test_transcripts_and_logins_are_not_listed_and_no_key_is_kept(name):
    tree = DiskTree(personal(name))
    assert KEPT_BY_THE_HOST.keys().isdisjoint([*tree.paths(), *tree.ignored_paths(), *prompt_files(tree)])
    kept = b"".join(keepable(tree, prompt_files(tree)).values())
    assert b"Mine." in kept
    assert b"1111" not in kept


def test_a_variable_moves_it_for_itself_and_for_projects(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(folder := personal("codex", tmp_path / "moved")))
    assert sent(stack_of(folder)).count("Mine.") == 1
    assert "Mine." in sent(stack_of(write(tmp_path / "shop", {"AGENTS.md": "Count."}), allow=[folder]))


def test_a_users_rule_waits_for_its_file():
    folder = write(personal("claude"), {"rules/sql.md": "---\npaths: '**/*.sql'\n---\nNo stars."}, git=False)
    assert "rules/sql.md" in left_out(stack_of(folder))
    assert "No stars." in sent(stack_of(folder, open_files=["db/a.sql"]))


def test_settings_with_a_key_are_private_only_where_they_are_a_hosts(tmp_path):
    paths = ["config.toml", ".codex/config.toml"]
    tree = DiskTree(write(tmp_path, dict.fromkeys(paths, FOLDERS["codex"]["config.toml"])))
    assert list(map(tree.is_private, paths)) == [False, True]
