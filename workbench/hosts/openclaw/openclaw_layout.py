"""Where OpenClaw keeps its files."""

from workbench.files.tree import Tree
from workbench.hosts.stack_layout import StackLayout

NAMES = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "BOOTSTRAP.md", "MEMORY.md")
TOOLS, HEARTBEAT = "TOOLS.md", "HEARTBEAT.md"
CONFIGS = ("openclaw.json", ".openclaw/openclaw.json")


def _is_set_up(tree: Tree) -> bool:
    """Two of its files, of which one is its alone: other programs have an AGENTS.md or a MEMORY.md too."""
    found = set(filter(tree.exists, (*NAMES, TOOLS, HEARTBEAT, ".openclaw/workspace-state.json", CONFIGS[0])))
    is_telling = bool(found - {"AGENTS.md", "MEMORY.md", "USER.md", TOOLS})
    return len(found) > 1 and is_telling and not found.isdisjoint(NAMES)


LAYOUT = StackLayout("openclaw", _is_set_up)
