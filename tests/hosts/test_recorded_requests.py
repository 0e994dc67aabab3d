"""What the real programs sent, byte for byte."""

import pytest

from tests.hosts.stacks import RECORDED, sent, stack_of, write
from workbench.hosts.registry import HOST_NAMES, stack_host_named

CASES = [case for case in RECORDED if case["host"] in HOST_NAMES]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['host']}-{case['name']}")
def test_a_stack_is_what_its_host_sent(case, tmp_path):
    values = dict(case["values"])
    folder = write(tmp_path / "bakery", case["files"], git=values.pop("git_root") == ".")
    assembly = stack_of(folder, case["host"], **values)

    assert stack_host_named(case["host"]).version == case["version"]
    assert case["text"].replace("<root>", str(folder)) in sent(assembly, case["role"])
    if "skills_text" in case:
        assert case["skills_text"].replace("<root>", str(folder)) in sent(assembly, case["skills_role"])
    assert [word for word in case["present"] if word not in sent(assembly)] == []
    assert [word for word in case["absent"] if word in sent(assembly)] == []
