"""The bundled example workspaces, and copies of them."""

import os
from dataclasses import dataclass
from pathlib import Path

from workbench.bundled import EXAMPLES
from workbench.errors import UsageError, suggestion
from workbench.files.saving import write_atomically
from workbench.i18n import language, mark, tr

# The example to start from, in each language of the interface.
EDITIONS = {"en": "office-agent", "zh_CN": "office-agent-zh"}
_SUMMARIES = {
    "office-agent": mark("A plugin tree with welcome modes, interaction modes and personas"),
    "office-agent-zh": mark("The office agent's Chinese edition"),
    "companion": mark("A persona, a locked manual, and skills that compete for each message"),
    "openclaw-garden": mark("An OpenClaw workspace: what each session gets, and what is never sent"),
    "repl-agent": mark("A coding agent with saved state, project context and delegation"),
    "middleware-agent": mark("Owners, overrides, frozen snapshots and a cache boundary"),
    "portfolio-agent": mark("Hard rules, and context that the message pulls in"),
}


@dataclass(frozen=True)
class Example:
    name: str
    summary: str


def default_example() -> str:
    return EDITIONS[language()]


def list_examples() -> tuple[Example, ...]:
    return tuple(Example(name, tr(summary)) for name, summary in _SUMMARIES.items())


def copy_example(name: str, folder: Path) -> Path:
    """Copy an example into a folder that is new or holds only hidden files. Raises `WorkbenchError`."""
    if name not in _SUMMARIES:
        raise UsageError(tr("There is no example named {name}.", name=name), suggestion(name, _SUMMARIES))
    source = EXAMPLES / name
    files = [path.relative_to(source) for path in sorted(source.rglob("*")) if path.is_file()]
    visible = folder.is_dir() and any(not name.startswith(".") for name in os.listdir(folder))
    if visible or folder.is_file() or any(os.path.lexists(folder / path) for path in files):
        raise UsageError(tr("This exists, and isn't an empty folder."), tr("Choose a new name."), file=str(folder))
    for path in files:
        # Written afresh, so that a read-only installation gives a writable copy.
        write_atomically(folder / path, (source / path).read_bytes(), make_folders=True)
    return folder
