"""The folders in which coding agents keep a user's own instructions, among transcripts, logins and caches."""

import os
from functools import lru_cache
from pathlib import Path

# Each one's name in the home folder → the variable that moves it.
VARIABLES = {".claude": "CLAUDE_CONFIG_DIR", ".codex": "CODEX_HOME", ".gemini": ""}
# The programs add folders of their own with every release, so it is the user's that are named.
_AUTHORED = frozenset(
    {"agent-memory", "agents", "commands", "docs", "output-styles", "prompts", "rules", "skills"}
    | {"settings.json", "settings.local.json", "config.toml", "workbench.yaml", "golden"}
)


def place_of(name: str) -> Path:
    """Where a folder of the user's home is."""
    moved = os.environ.get(VARIABLES.get(name) or "")
    return Path(os.path.expanduser(moved)) if moved else Path.home() / name


def personal_folder(root: Path) -> str:
    """Which of them this folder is, or is a copy of; empty for any other."""
    if root.name in VARIABLES:
        return root.name
    return _found_at(root, os.path.expanduser("~"), *map(os.environ.get, filter(None, VARIABLES.values())))


@lru_cache(maxsize=16)
def _found_at(root: Path, *_environment: str | None) -> str:
    """It may be moved, or a link into a repository of dotfiles."""
    return next((name for name in VARIABLES if os.path.realpath(place_of(name)) == str(root)), "")


def is_authored(root: Path, name: str) -> bool:
    """False for what the program itself keeps at the top of such a folder. That is neither listed nor watched."""
    return name in _AUTHORED or name.endswith(".md") or not personal_folder(root)
