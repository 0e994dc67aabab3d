"""Where Claude Code keeps its files."""

from workbench.files.tree import Tree
from workbench.hosts.stack_layout import StackLayout, paths_named

FOLDER = ".claude"
SHARED = ("CLAUDE.md", f"{FOLDER}/CLAUDE.md")
LOCAL = "CLAUDE.local.md"
KINDS = ("rules", "skills", "commands", "agents", "output-styles")  # the folders inside its own


def _is_set_up(tree: Tree) -> bool:
    has_folder = any(tree.paths_below(f"{FOLDER}/{kind}") for kind in KINDS) or tree.exists(SHARED[1])
    return has_folder or bool(paths_named(tree, [SHARED[0], LOCAL]))


LAYOUT = StackLayout("claude", _is_set_up, FOLDER)
