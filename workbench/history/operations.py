"""What a script or the command line does with a workspace's versions."""

import json
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

from workbench.errors import LimitError, UsageError
from workbench.files.disk import DiskTree
from workbench.files.entry_names import is_container
from workbench.files.tree import Tree
from workbench.history.purge import purge, stored_private_files, untold_private_files
from workbench.history.reattach import reattach
from workbench.history.record_version import left_out, record
from workbench.history.repository import History
from workbench.history.restore_files import Restored, restore
from workbench.history.restore_plan import check_holds, plan_restore, version_of
from workbench.history.revisions import resolve
from workbench.history.version import Version
from workbench.i18n import tr


class Versions:
    """`discover` lists a tree's prompt files, and `detect` their dialects.

    They run in a worker; writing never does, as a worker may be killed.
    """

    def __init__(
        self,
        folder: Path,
        allowed: Iterable[Path],
        discover: Callable[[Tree], Iterable[str]],
        detect: Callable[[Tree], Iterable[tuple[str, Any]]],
    ) -> None:
        self._history = History(folder, allowed)
        self._discover, self._detect = discover, detect

    def list(self) -> list[Version]:
        """Newest first."""
        return [version for version in self._history.versions() if not version.is_repeat]

    def save(self, name: str = "") -> Version:
        """Keep the prompt files as they are on disk. Without a name or a change, the last version is returned."""
        paths = self._on_disk()
        if not paths and self._history.latest() is None:
            raise UsageError(
                tr("This folder holds no prompt files."), tr("Check its name."), file=str(self._history.folder)
            )
        history, dialects = self._history, self._dialects()
        with history.writing():
            latest = history.latest()
            kept = history.tree(latest).kept_dialects() if latest else {}
            is_read_anew = any(kept[entry] != dialects[entry] for entry in kept.keys() & dialects.keys())
            version = record(history, paths, "manual", name=name, always=bool(name.strip()) or is_read_anew)
            version = version or history.versions(1)[0]
            history.keep_dialects(version, dialects)
            return version

    def restore(self, rev: str, files: Collection[str] = ()) -> Restored:
        """Bring back a version, a git ref or another folder: all of its prompt files, or only `files`.

        Of a code or data file that holds prompts, only those strings come back; `files` may name one as `path#key`.
        """
        history = self._history
        target, now = resolve(history.folder, rev, history.allowed), self._on_disk()
        version = version_of(history, target)
        plan = plan_restore(history, target, self._in(target, must=not (version or files)), now, files)
        check_holds(target, plan, files)
        dialects = self._dialects() if plan.steps else {}
        restored = restore(history, plan, now, (version.name or version.short_id) if version else rev)
        if restored.before:
            history.keep_dialects(restored.before, dialects)
            history.keep_dialects(history.versions(1)[0], self._dialects())
        return restored

    def reattach(self, old_folder: Path) -> None:
        """Take over the history that this folder had before it moved."""
        reattach(self._history, old_folder, self._on_disk())

    def left_out(self) -> dict[str, str]:
        """The prompt files that no version holds, each with the reason."""
        return left_out(self._history, self._on_disk())

    def private_files(self, *, once: bool = False) -> tuple[str, ...]:
        """Those that an earlier release stored. With `once`, only if they haven't been asked for so before."""
        return untold_private_files(self._history) if once else stored_private_files(self._history)

    def purge(self) -> tuple[str, ...]:
        """Remove those from every version, and return their names. Names and ids still find each version."""
        return purge(self._history)

    def _in(self, target: Tree, must: bool) -> Iterable[str]:
        """A version knows its files, so there only the strings of containers are to be found."""
        if must:
            return self._discover(target)
        try:
            return self._discover(target) if any(map(is_container, target.paths())) else ()
        except LimitError:
            return ()

    def _dialects(self) -> dict[str, Any]:
        """As they will be read back, with lists for tuples."""
        try:
            found = dict(self._detect(DiskTree(self._history.folder, self._history.allowed)))
        except LimitError:
            return {}
        return dict(json.loads(json.dumps(found)))

    def _on_disk(self) -> tuple[str, ...]:
        try:
            return tuple(self._discover(DiskTree(self._history.folder, self._history.allowed)))
        except LimitError:
            # A runaway template is just what one would want to roll back; the files of the last version will do.
            if self._history.latest() is None:
                raise
            return ()
