import pytest

from workbench.files.entry_names import host_named_by, split_entry, stack_entry


@pytest.mark.parametrize(
    ("entry", "parts"),
    [
        ("prompts.py#Agent.SYSTEM", ("prompts.py", "Agent.SYSTEM")),
        ("C#/agent.yaml#a#b", ("C#/agent.yaml", "a#b")),
        ("C#/rules.md", ("C#/rules.md", "")),
        ("notes #1.md", ("notes #1.md", "")),
    ],
)
def test_only_a_container_has_keys(entry, parts):
    assert split_entry(entry) == parts


def test_a_stack_names_its_host_and_a_file_names_none():
    assert (host_named_by(stack_entry("codex")), host_named_by("AGENTS.md")) == ("codex", "")
