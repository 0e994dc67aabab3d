import json
import os
import subprocess
import sys

import pytest

from tests.prompts import attempt, layer, order, render, tree_of
from workbench.assembly.freezing import drift, freeze
from workbench.model.selection import Selection
from workbench.providers.requests import build_request

MARKER = "__SYSTEM_PROMPT_DYNAMIC_BOUNDARY__"


@pytest.fixture
def agent(example):
    return example("middleware-agent")


def test_an_owner_takes_its_text_and_its_tools_with_it(agent):
    for owner, gone, stays in [("approval", "RequestApproval", "AskUser"), ("ask_user", "AskUser", "RequestApproval")]:
        assembly = render(agent, without=frozenset({owner}))
        tools = [tool.name for tool in assembly.tools]
        assert (gone in tools, gone in assembly.text, stays in tools, stays in assembly.text) == (
            False,
            False,
            True,
            True,
        )


def test_text_that_names_a_switched_off_tool_is_a_finding(agent, cli):
    (agent / "overrides/tone.md").write_text("When in doubt, call AskUser.")
    findings = json.loads(cli("check", agent, "--without", "ask_user", "--format", "json")[1])["findings"]
    assert [finding["file"] for finding in findings if "AskUser" in finding["message"]] == ["overrides/tone.md"]


def test_an_override_replaces_a_section_in_place(agent):
    text = render(agent).text
    assert text.index("# Safety") < text.index("Be brief.") < text.index("# Files")
    assert "Be friendly" not in text


def test_an_override_cannot_revive_or_unlock_and_must_name_a_section(agent):
    for name in ("approval", "safety", "tnoe"):
        (agent / f"overrides/{name}.md").write_text("Overridden.")
    assembly = render(agent, without=frozenset({"approval"}))
    assert "Overridden." not in assembly.text
    found = [(finding.rule, finding.file) for finding in assembly.findings]
    assert found == [("locked-override", "overrides/safety.md"), ("unknown-override", "overrides/tnoe.md")]


def test_a_snapshot_gives_the_same_bytes_whatever_the_disk_holds(agent):
    without = frozenset({"approval"})
    before = render(agent, without=without)
    snapshot = freeze(tree_of(agent), Selection(without=without))
    (agent / "sections/intro.md").write_text("Changed.")
    assert [(d.id, d.current) for d in drift(tree_of(agent), Selection(snapshot=snapshot))] == [("intro", "Changed.")]
    (agent / "sections/files.md").unlink()
    after = render(agent, snapshot=snapshot)
    assert (after.text, after.blocks, after.tools) == (before.text, before.blocks, before.tools)
    subagent = render(agent, {"role": "subagent"}, snapshot=snapshot)
    assert subagent.text.startswith(before.text + "\n\nYou are a subagent")
    assert subagent.tools == before.tools


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("terminal", "terminus", "corrupt"), ('"format": 1', '"format": 9', "format 9"), ("{", "", "corrupt")],
)
def test_a_corrupt_or_unknown_snapshot_is_refused(agent, old, new, words):
    snapshot = freeze(tree_of(agent), Selection()).replace(old, new, 1)
    assert words in attempt(agent, snapshot=snapshot).error.message


def test_contributions_follow_the_boundary_in_order(agent):
    base, busy = render(agent), render(agent, scenario="mid-task")
    assert render(agent, {"git_status": " \n"}).text == base.text
    assert busy.text.startswith(base.text)
    assert busy.blocks[0] == base.blocks[0]
    assert order(busy, "git-status", "todo-list") == ["git-status", "todo-list"]
    assert layer(busy, "environment").frozen
    assert busy.blocks[1][0].startswith("# Environment")


@pytest.mark.parametrize(("markers", "cached"), [(0, [True]), (1, [True, False]), (2, [False])])
def test_the_number_of_markers_decides_the_blocks(agent, markers, cached):
    (agent / "sections/doing-tasks.md").write_text("A " + f"{MARKER} b " * markers + "Z")
    assembly = render(agent)
    blocks = build_request(assembly, "anthropic")["system"]
    assert ["cache_control" in block for block in blocks] == cached
    assert all(block["text"] == block["text"].strip() and MARKER not in block["text"] for block in blocks)
    assert [finding.rule for finding in assembly.findings] == ["repeated-cache-marker"] * (markers > 1)
    assert "\n\nA " + " b " * markers + "Z\n\n" in build_request(assembly, "openai")["messages"][0]["content"]


def test_every_process_gives_the_same_bytes(agent):
    command = [sys.executable, "-m", "workbench", "render", agent, "--scenario", "mid-task", "--format", "json"]
    first, second = (subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": seed}) for seed in "12")
    assert first == second
