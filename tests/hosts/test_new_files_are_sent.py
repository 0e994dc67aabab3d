"""A new sub-agent, skill or rule goes where its host looks."""

import pytest

from tests.hosts.stacks import sent, stack_of, write
from workbench.files.disk import DiskTree
from workbench.hosts.homes import NewItem
from workbench.hosts.registry import stack_host_named
from workbench.model.selection import Selection
from workbench.project.discovery import discover


@pytest.mark.parametrize("kind", ["persona", "skill", "rule"])
@pytest.mark.parametrize("host", ["claude", "cursor", "gemini"])
def test_a_new_file_reaches_the_model(tmp_path, host, kind):
    tree = DiskTree(write(tmp_path, {}))
    homes = stack_host_named(host)(tree).homes(discover(tree, Selection(host=host)))
    [home] = [home for home in homes if home.kind == kind]
    write(tmp_path, home.files(tree, NewItem("Till 收银", "Use when: counting", "Count twice.\n")).texts)

    assembly = stack_of(tmp_path, entry=f"host:{host}/till" if kind == "persona" else f"host:{host}")
    assert ("Use when: counting" if kind == "skill" else "Count twice.") in sent(assembly)
    assert assembly.findings == ()
