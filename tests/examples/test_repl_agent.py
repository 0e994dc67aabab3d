import json

import pytest

from tests.prompts import layer, order, render

NAMES = ["base", "custom-base", "delegation", "state", "guidelines", "project-context", "skill-list", "surroundings"]


@pytest.fixture
def agent(example):
    return example("repl-agent")


def sections(assembly):
    return list(dict.fromkeys(order(assembly, *NAMES, "child-doctrine", "appended")))


def test_the_default_order(agent):
    expected = ["base", "delegation", "state", "guidelines", "project-context", "skill-list", "appended"]
    assert sections(render(agent, {"appended": "Last."})) == expected


def test_a_system_file_replaces_the_base_and_reorders(agent):
    (agent / "SYSTEM.md").write_text("Custom.\n")
    expected = ["custom-base", "project-context", "skill-list", "surroundings", "child-doctrine", "state", "appended"]
    assert sections(render(agent, {"appended": "Last.", "depth": "1"})) == expected
    (agent / "SYSTEM.md").write_text(" \n")
    assert sections(render(agent))[0] == "base"


@pytest.mark.parametrize(
    ("depth", "without", "expected"),
    [
        ("0", [], ["delegation"]),
        ("1", [], ["child-doctrine", "delegation"]),
        ("2", [], ["child-doctrine"]),
        ("0", ["repl"], []),
    ],
)
def test_depth_and_tools_decide_doctrine_and_delegation(agent, depth, without, expected):
    assembly = render(agent, {"depth": depth}, without=frozenset(without))
    assert order(assembly, "child-doctrine", "delegation") == expected


def test_the_state_merges_both_files_afresh(agent):
    text = render(agent).text
    assert "[global:lint]" in text and "[local:lint]" in text
    assert [line for line in text.split("\n") if line[-1:].isdigit()] == [
        "prompt: 1",
        "memory: 8",
        "skill: 1",
        "subagent: 1",
    ]
    (agent / "state/local.json").write_text("[]")
    assert "memory: 5" in render(agent).text


def test_each_kind_shows_its_first_six_shortened(agent):
    (agent / "state/global.json").unlink()
    records = [
        {"id": f"m{n}", "kind": "memory", "path": "p", "title": f"T{9 - n}", "version": n, "content": "a \n b"}
        for n in range(8)
    ]
    records[7]["content"] = "x" * 181
    records[6]["content"] = "y" * 180
    (agent / "state/local.json").write_text(json.dumps(records))
    assembly = render(agent)
    rows = assembly.text.partition("memory: 8\n")[2].split("\n")[:7]
    assert rows[:3] == [
        f"- [local:m7] T2 (p, v7): {'x' * 177}...",
        f"- [local:m6] T3 (p, v6): {'y' * 180}",
        "- [local:m5] T4 (p, v5): a b",
    ]
    assert rows[6] == "- +2 more memory entries"
    assert layer(assembly, "local:m7").note == "cut from 181 to 180 characters"
    assert layer(assembly, "local:m0").reason == "ranked 8; the top 6 stay"


@pytest.mark.parametrize(
    ("without", "words"), [([], "state.get(id)"), (["repl"], "state get ID"), (["repl", "shell"], "can't open")]
)
def test_the_usage_note_has_three_variants(agent, without, words):
    assert words in render(agent, without=frozenset(without)).text


def test_project_context_takes_one_file_from_each_folder_on_the_way_down(agent):
    files = render(agent, scenario="in the api folder").files
    assert [path for path in files if path.startswith("project/")] == ["project/AGENTS.md", "project/api/CLAUDE.md"]
    assert "project/api/CLAUDE.md" not in render(agent).files


def test_guidelines_come_from_the_active_tools_without_repeats(agent):
    def first_words(**selection):
        block = render(agent, **selection).text.partition("# Guidelines\n\n")[2].partition("\n\n")[0]
        return [line.split()[1] for line in block.split("\n")]

    assert first_words() == ["Keep", "Read", "Give", "Change"]
    assert first_words(without=frozenset({"repl"})) == ["Give", "Read", "Change"]
