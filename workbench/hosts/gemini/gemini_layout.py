"""Where Gemini CLI keeps its files."""

from workbench.files.tree import Tree
from workbench.hosts.stack_layout import StackLayout, paths_named

SETTINGS = ".gemini/settings.json"
CONTEXT_FILE = "GEMINI.md"
AGENTS = ".gemini/agents"
SKILL_FOLDERS = (".gemini/skills", ".agents/skills")


def _is_set_up(tree: Tree) -> bool:
    # Gemini's reviewer on GitHub keeps other files in .gemini.
    has_folder = tree.exists(SETTINGS) or tree.paths_below(SKILL_FOLDERS[0]) or tree.paths_below(AGENTS)
    return bool(has_folder or paths_named(tree, [CONTEXT_FILE]))


LAYOUT = StackLayout("gemini", _is_set_up, ".gemini")
