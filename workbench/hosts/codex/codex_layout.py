"""Where Codex CLI keeps its files."""

from workbench.files.tree import Tree
from workbench.hosts.stack_layout import StackLayout, paths_named

FOLDER = ".codex"
OVERRIDE = "AGENTS.override.md"
NAMES = (OVERRIDE, "AGENTS.md")


def has_own_files(tree: Tree) -> bool:
    """Those that no other host reads."""
    return tree.exists(OVERRIDE) or bool(tree.paths_below(FOLDER))


def _is_set_up(tree: Tree) -> bool:
    return has_own_files(tree) or bool(paths_named(tree, NAMES) or tree.paths_below(".agents/skills"))


LAYOUT = StackLayout("codex", _is_set_up, FOLDER)
