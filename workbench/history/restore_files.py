"""Putting files back as they were, after keeping what they replace."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from workbench.errors import FileError
from workbench.files.disk import DiskTree
from workbench.files.write_plan import Delete, Write, carry_out
from workbench.history.record_version import keepable, record
from workbench.history.repository import History
from workbench.history.restore_plan import RestorePlan
from workbench.history.version import Version
from workbench.i18n import tr


@dataclass(frozen=True)
class Restored:
    """Restoring `before` undoes it; that is None if the disk was already right."""

    written: tuple[str, ...] = ()
    deleted: tuple[str, ...] = ()
    before: Version | None = None
    left: Mapping[str, str] = field(default_factory=dict)  # the files that stay as they are, each with the reason

    @property
    def paths(self) -> tuple[str, ...]:
        return self.written + self.deleted


def restore(history: History, plan: RestorePlan, now: Iterable[str], source: str, always: bool = False) -> Restored:
    """Carry out a plan, wholly or not at all. `source` is the title of what is restored.

    With `always`, the disk's state is recorded even if the plan is empty.
    """
    if not plan.steps and not always:
        return Restored(left=plan.left)
    with history.writing():
        disk = DiskTree(history.folder, history.allowed)
        paths = {*now, *plan.reached}
        _check_all_is_kept(disk, plan, keepable(disk, paths))
        paths.update(f"{path}#{key}" for path, keys in plan.strings.items() for key in keys)
        before = record(history, paths, "before-restore", source=source, always=True)
        carry_out(disk, tr("Restore {source}", source=source), plan.steps)
        record(history, paths, "restored", source=source)
    return Restored(plan.written, plan.deleted, before, plan.left)


def _check_all_is_kept(disk: DiskTree, plan: RestorePlan, kept: Mapping[str, bytes]) -> None:
    deleted = tuple(step.path for step in plan.steps if isinstance(step, Delete))
    for step in plan.steps:
        path, place = step.path, disk.root / step.path
        if path in kept or not os.path.exists(place) or path.startswith(tuple(f"{each}/" for each in deleted)):
            continue
        # A version records where each link led.
        if place.is_symlink() and (path in deleted or not isinstance(step, Write)):
            continue
        inner = (file.relative_to(disk.root).as_posix() for file in place.rglob("*") if not file.is_dir())
        if not place.is_dir() or not all(file in deleted for file in inner):
            cause = tr("What is here now can't be kept in the history, so nothing was restored.")
            raise FileError(cause, tr("Move it away, and restore again."), file=path)
