"""Putting files back as they were, after keeping what they replace."""

import contextlib
import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from workbench.errors import FileError, UsageError, WorkbenchError, suggestion
from workbench.files.disk import DiskTree
from workbench.files.saving import write_atomically, write_error
from workbench.files.tree import Tree
from workbench.history.commits import CommitTree
from workbench.history.record_version import keepable, record
from workbench.history.repository import History
from workbench.history.version import Version
from workbench.i18n import tr


@dataclass(frozen=True)
class Restored:
    """Restoring `before` undoes it; that is None if the disk was already right."""

    written: tuple[str, ...] = ()
    deleted: tuple[str, ...] = ()
    before: Version | None = None

    @property
    def paths(self) -> tuple[str, ...]:
        return self.written + self.deleted


def version_of(history: History, tree: Tree) -> Version | None:
    is_version = isinstance(tree, CommitTree) and tree.repository == history.repository
    return history.find(tree.commit) if isinstance(tree, CommitTree) and is_version else None


def plan_restore(
    history: History, target: Tree, then: Iterable[str], now: Iterable[str], only: Collection[str] = ()
) -> dict[str, bytes | None]:
    """What to write to each path that differs, or None to delete it.

    `then` and `now` are the prompt files of the target and of the disk; `only` narrows the restore to some files.
    A file is deleted only if it certainly didn't exist in the target.
    """
    disk = DiskTree(history.folder, history.allowed)
    version = version_of(history, target)
    wanted = keepable(target, only or (target.paths() if version else then))
    present = keepable(disk, only or {*now, *history.blobs(history.latest())})
    # An ignored file is in no listing, so its absence from one proves nothing.
    extra = present.keys() - wanted.keys() if only else (present.keys() - wanted.keys()) & set(disk.paths())
    gone = history.lacked(version, extra) if version else [path for path in extra if not target.exists(path)]
    for path in set(only) - wanted.keys() - set(gone):
        remedy = suggestion(path, target.paths())
        raise UsageError(tr("That version doesn't hold this file."), remedy, file=path)
    current = keepable(disk, wanted)
    # Through a link, or where case doesn't count, a new path can be another name for a file that must stay.
    staying = {_identity(disk, path) for path in current}
    gone = [path for path in gone if disk.locate(path) == disk.root / path and _identity(disk, path) not in staying]
    plan: dict[str, bytes | None] = {path: data for path, data in wanted.items() if current.get(path) != data}
    return dict(sorted({**plan, **dict.fromkeys(gone)}.items()))


def restore(
    history: History, plan: Mapping[str, bytes | None], now: Iterable[str], source: str, always: bool = False
) -> Restored:
    """Carry out a plan, wholly or not at all. `source` is the title of what is restored.

    With `always`, the disk's state is recorded even if the plan is empty.
    """
    if not plan and not always:
        return Restored()
    with history.writing():
        disk = DiskTree(history.folder, history.allowed)
        old = keepable(disk, plan)
        for path in plan.keys() - old.keys():
            real = disk.locate(path)
            emptied = real.is_dir() and all(
                plan.get(file.relative_to(disk.root).as_posix(), b"") is None
                for file in real.rglob("*")
                if not file.is_dir()
            )
            if real.exists() and not emptied:
                cause = tr("What is here now can't be kept in the history, so nothing was restored.")
                raise FileError(cause, tr("Move it away, and restore again."), file=path)
        paths = {*now, *plan}
        before = record(history, paths, "before-restore", source=source, always=True)
        done: list[str] = []
        try:
            # Deletions come first: a file may stand where a folder was, or differ from another only in case.
            for path in sorted(plan, key=lambda path: plan[path] is not None):
                _put(disk, path, plan[path])
                done.append(path)
        except WorkbenchError:
            for path in reversed(done):
                with contextlib.suppress(WorkbenchError):
                    _put(disk, path, old.get(path))
            raise
        record(history, paths, "restored", source=source)
    written = tuple(path for path, data in plan.items() if data is not None)
    return Restored(written, tuple(path for path in plan if path not in written), before)


def _identity(disk: DiskTree, path: str) -> object:
    try:
        status = disk.locate(path).stat()
    except OSError:
        return path
    return (status.st_dev, status.st_ino) if status.st_ino else path


def _put(disk: DiskTree, path: str, data: bytes | None) -> None:
    if data is not None:
        write_atomically(disk.locate(path), data, name=path, make_folders=True)
        return
    try:
        (disk.root / path).unlink(missing_ok=True)
    except OSError as error:
        raise write_error(error, path) from error
    with contextlib.suppress(OSError):  # a folder that holds anything else stays
        while path := os.path.dirname(path):
            (disk.root / path).rmdir()
