import pytest

from tests.prompts import render

TEXT = "---\nname: pilot\ndescription: 引航\n---\n\nYou steer.\n"


@pytest.mark.parametrize("beside", [{}, {"main.j2": '{% include "part.md" %}', "part.md": "Go."}])
@pytest.mark.parametrize("path", [".claude/agents/pilot.md", "skills/pilot/SKILL.md", "rules/pilot.mdc"])
def test_an_agent_skill_or_rule_alone_is_its_body(path, beside):
    assembly = render({path: TEXT, **beside}, entry=path)
    assert assembly.text == "You steer.\n"
    assert (assembly.spans[0].file, assembly.spans[0].offset) == (path, TEXT.index("You"))


@pytest.mark.parametrize("path", ["AGENTS.md", "SOUL.md"])
def test_a_file_that_hosts_send_whole_keeps_its_header(path):
    assert render({path: TEXT}, entry=path).text == TEXT
