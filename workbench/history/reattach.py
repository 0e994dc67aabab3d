"""Giving a folder that has moved its history back."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from workbench.errors import FileError, UsageError, suggestion
from workbench.files.disk import DiskTree
from workbench.files.home import home
from workbench.files.saving import write_error
from workbench.history.record_version import keepable, record
from workbench.history.repository import History
from workbench.history.version import Version
from workbench.history.version_tree import RECORD
from workbench.i18n import tr
from workbench.settings import Settings


@dataclass(frozen=True)
class Orphan:
    """A history whose folder is gone. `likeness` is the share of its last files that the new folder holds unchanged."""

    folder: Path
    versions: int
    likeness: float


def orphans(folder: Path) -> list[Orphan]:
    """The likeliest first."""
    disk = DiskTree(folder)
    found = []
    for history in histories():
        try:
            if history.folder.is_dir() or history.record().get("moved_to") or not (versions := history.versions()):
                continue
            tree = history.tree(versions[0])
            then = keepable(tree, tree.paths())
        except FileError:
            continue
        same = then.items() & keepable(disk, then).items()
        found.append(Orphan(history.folder, len(versions), len(same) / max(1, len(then))))
    return sorted(found, key=lambda orphan: -orphan.likeness)


def reattach(history: History, old_folder: Path, paths: Iterable[str]) -> Version | None:
    """Join the history of `old_folder` to this one. Every version keeps its id, and the old history stays as it is.

    Drafts, set-aside text, trial replies and chosen values move too.
    """
    old = History(old_folder)
    last = old.latest()
    if last is None or old.place == history.place:
        known = [str(orphan.folder) for orphan in orphans(history.folder)]
        raise UsageError(
            tr("No other history belongs to {folder}.", folder=old_folder),
            suggestion(str(old_folder), known) if known else tr("Give the path that the folder had before it moved."),
        )
    with history.writing():
        history.absorb(old)
        files = {*paths, *old.blobs(last)}
        version = record(history, files, "reattached", source=str(old.folder), always=True, joined=last)
    _take_over(old.place, history.place)
    old.update(moved_to=str(history.folder))
    return version


def _take_over(old: Path, new: Path) -> None:
    try:
        for pattern in ("drafts/*.json", "set-aside/*", "replies/*"):
            for source in old.glob(pattern):
                target = new / source.relative_to(old)
                if not target.exists():
                    target.parent.mkdir(exist_ok=True)
                    shutil.move(source, target)
    except OSError as error:
        raise write_error(error, str(new)) from error
    # Consent to read other folders was given to the folder at the old place.
    Settings(new / "state.json").adopt(Settings(old / "state.json"), without=("allowed",))


def histories() -> Iterable[History]:
    for file in sorted((home() / "workspaces").glob(f"*/{RECORD}")):
        try:
            folder = History(Path(os.curdir), place=file.parent).record().get("folder")
        except FileError:
            continue
        if isinstance(folder, str):
            yield History(Path(folder), place=file.parent)
