"""The one way in which a user's files are written, moved or deleted.

A plan names each file, keeps what it replaces, and touches nothing else. It happens whole or not at all: a failure
takes it back, and after a kill `interrupted` finds it, to be finished or undone.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workbench.errors import FileError, WorkbenchError
from workbench.files.changes import Change, Content, content_at
from workbench.files.disk import DiskTree
from workbench.files.journal import journal, keep_replaced
from workbench.files.saving import write_atomically, write_error
from workbench.i18n import tr


@dataclass(frozen=True)
class Write:
    """Goes through a link to its target. `mode` is for a file that is new."""

    path: str
    data: bytes
    mode: int | None = None


@dataclass(frozen=True)
class Link:
    """Takes the place of a file or another link."""

    path: str
    target: str


@dataclass(frozen=True)
class Delete:
    """A file, or a link but never its target. A folder that this leaves empty goes too."""

    path: str


@dataclass(frozen=True)
class Move:
    """A file, link or folder, to a place that is free."""

    path: str
    to: str


Step = Write | Link | Delete | Move


def carry_out(disk: DiskTree, title: str, steps: Sequence[Step]) -> None:
    """Take the steps in order. `title` names the action, should it be interrupted. Raises `FileError`."""
    if not steps:
        return
    check_folder(disk, steps[0].path)
    changes = _changes(disk, steps)
    with journal(disk.root, title, changes):
        for count, change in enumerate(changes, 1):
            try:
                change.apply(disk.root)
            except WorkbenchError:
                for each in reversed(changes[:count]):
                    with suppress(WorkbenchError):
                        each.revert()
                raise


def check_folder(disk: DiskTree, path: str) -> None:
    """A folder that was moved or unplugged must not come back holding a single file."""
    if not disk.root.is_dir():
        cause = tr("The folder {folder} is gone.", folder=disk.root)
        raise FileError(cause, tr("Put the folder back, or save elsewhere."), file=path)


def write_named_file(path: Path, data: bytes) -> None:
    """One file that the user named, wherever it lies. Raises `FileError`."""
    with suppress(OSError):
        real = Path(os.path.realpath(path))
        keep_replaced([Change(str(path), real, content_at(real), Content(data))])
    write_atomically(path, data)


def _changes(disk: DiskTree, steps: Sequence[Step]) -> list[Change]:
    changes = []
    cleared: dict[str, Path] = {}  # what lies under these once they are deleted isn't what lies there now

    def entry(path: str) -> Path:
        above = next((each for each in cleared if path.startswith(f"{each}/")), None)
        return cleared[above] / path.removeprefix(f"{above}/") if above else disk.entry(path)

    for step in steps:
        place = entry(step.path)
        is_cleared = any(map(place.is_relative_to, cleared.values()))
        if isinstance(step, Move):
            changes.append(Change(step.path, place, moves_to=entry(step.to)))
            continue
        if isinstance(step, Write) and not is_cleared:
            place = disk.locate(step.path)
        try:
            before = None if is_cleared else content_at(place)
        except OSError as error:
            raise write_error(error, step.path) from error
        if isinstance(step, Delete):
            cleared[step.path], after = place, None
        elif isinstance(step, Link):
            after = Content(link=step.target)
        else:
            after = Content(step.data, mode=before.mode if before else step.mode)
        if before != after:
            changes.append(Change(step.path, place, before, after))
    return changes
