"""Cursor's documented rules."""

import re

import pytest

from tests.hosts.stacks import left_out, rules_found, sent, stack_of, write
from workbench.files.disk import DiskTree
from workbench.model.selection import Selection
from workbench.project.discovery import discover


def rule(body, description="", globs="", always="false"):
    """As Cursor's editor writes it, with nothing quoted."""
    return f"---\ndescription: {description}\nglobs: {globs}\nalwaysApply: {always}\n---\n{body}\n"


FILES = {
    "AGENTS.md": "QTOP",
    ".cursorrules": "QLEGACY",
    ".cursor/rules/always.mdc": rule("QALWAYS", globs="*.py", always="true"),
    ".cursor/rules/asked.mdc": rule("QASKED", description="QABOUT: ovens"),
    ".cursor/rules/by-hand.mdc": rule("QHAND"),
    ".cursor/rules/typed.mdc": rule("QTYPED", "QUNSENT", "*.ts,src/**/*.{js,jsx}"),
    ".cursor/rules/plain.md": "QPLAIN",
    "web/AGENTS.md": "QWEB",
    "web/.cursor/rules/css.mdc": rule("QCSS", globs="*.css"),
    ".cursor/skills/bake/SKILL.md": "---\nname: bake\ndescription: QSKILL\n---\nQSTEPS",
    ".cursor/agents/till.md": "---\ndescription: QAGENT\n---\nQBODY",
}
USUAL = {"QTOP", "QLEGACY", "QALWAYS", "QABOUT", "QSKILL", "QAGENT"}


def marks(assembly):
    return set(re.findall(r"Q[A-Z]+", sent(assembly)))


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize(
    ("values", "further"),
    [
        ({}, set()),
        ({"open_files": ["src/a/b.jsx"]}, {"QTYPED"}),
        ({"open_files": ["web/a.css"]}, {"QWEB", "QCSS"}),
        ({"open_files": ["a.css"], "cwd": "web"}, set()),
        ({"message": "Follow @by-hand."}, {"QHAND"}),
    ],
)
def test_each_kind_of_rule_is_sent_in_its_own_case(tmp_path, values, further, saved):
    assembly = stack_of(write(tmp_path, {path: saved(text) for path, text in FILES.items()}), "cursor", **values)
    assert marks(assembly) == USUAL | further
    assert "alwaysApply" not in sent(assembly)


def test_what_is_left_out_says_why(tmp_path):
    assembly = stack_of(write(tmp_path, FILES), "cursor")
    assert left_out(assembly)[".cursor/rules/typed.mdc"] == "needs an open *.ts, src/**/*.{js,jsx}"
    assert rules_found(assembly) == [("host-skipped", ".cursor/rules/plain.md")]


def test_a_sub_agent_is_an_entry(tmp_path):
    assert stack_of(write(tmp_path, FILES), entry="host:cursor/till").text == "QBODY"


def test_the_survey_knows_values_that_bring_each_rule_in(tmp_path):
    needs = discover(DiskTree(write(tmp_path, FILES)), Selection()).stacks["host:cursor"].sent_with
    assert len(needs) == 3
    for path, values in needs.items():
        assert path in stack_of(tmp_path, "cursor", **values).files
