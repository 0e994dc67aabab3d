"""A list of skills that is kept between keys equals one that is made afresh."""

import pytest

from tests.hosts.stacks import write
from workbench.assembly.assemble import assemble
from workbench.files.disk import DiskTree
from workbench.files.tree import OverlayTree
from workbench.model.selection import Selection

SKILL = "---\nname: bake\ndescription: Bakes bread\n---\nKnead."


@pytest.mark.parametrize(
    ("host", "root"),
    [("claude", ".claude/skills"), ("codex", ".codex/skills"), ("gemini", ".gemini/skills"), ("openclaw", "skills")],
)
def test_each_edit_gives_what_the_saved_folder_would(tmp_path, host, root):
    bake, bare = f"{root}/bake/SKILL.md", f"{root}/bare/SKILL.md"
    saved = DiskTree(write(tmp_path, {"AGENTS.md": "Top.", bake: SKILL, bare: "First words."}))
    edits = {}
    for edit in (
        {"AGENTS.md": "Top line."},
        {bake: SKILL + " Twice."},
        {bake: SKILL.replace("bake\n", "toast\n").replace("bread", "rolls")},
        {bare: "Other words."},
        {f"{root}/new/SKILL.md": SKILL},
        {bake: None},
    ):
        edits |= edit
        typed, fresh = (
            assemble(OverlayTree(tree, edits), Selection(host=host)) for tree in (saved, DiskTree(tmp_path))
        )
        assert typed == fresh
