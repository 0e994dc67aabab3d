"""Where Cursor keeps its files."""

from workbench.files.tree import Tree
from workbench.hosts.stack_layout import StackLayout

RULES = ".cursor/rules"
LEGACY = ".cursorrules"
AGENTS = ".cursor/agents"
SKILL_FOLDERS = (".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills")


def _is_set_up(tree: Tree) -> bool:
    return tree.exists(LEGACY) or any(map(tree.paths_below, (RULES, SKILL_FOLDERS[0], AGENTS)))


LAYOUT = StackLayout("cursor", _is_set_up)
