"""Which files a version holds, and taking one."""

import os
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from workbench.errors import WorkbenchError
from workbench.files.disk import DiskTree
from workbench.files.listing import SKIPPED_FOLDERS
from workbench.files.tree import OverlayTree, Tree
from workbench.history.repository import History
from workbench.history.version import Kind, Version
from workbench.model.project import MANIFEST

_SECRETS = frozenset({".env", ".envrc"})


def may_keep(path: str) -> bool:
    """Secrets, dependencies and paths outside the folder stay out, even where a template includes them."""
    parts = PurePosixPath(path.lower().replace("\\", "/")).parts
    if not parts or parts[0] == "/" or ".." in parts or SKIPPED_FOLDERS.intersection(parts):
        return False
    return not (_SECRETS.intersection(parts) or parts[-1].startswith(".env.") or parts[-1].endswith(".env"))


def keepable(tree: Tree, paths: Iterable[str]) -> dict[str, bytes]:
    """The bytes of those paths that exist, are text, and may be kept."""
    disk = tree.base if isinstance(tree, OverlayTree) else tree
    files = {}
    for path in filter(may_keep, {PurePosixPath(path).as_posix() for path in paths}):
        try:
            if isinstance(disk, DiskTree) and not _may_keep_target(disk, path):
                continue
            tree.read(path)
            files[path] = tree.read_bytes(path)
        except WorkbenchError:
            continue
    return files


def _may_keep_target(disk: DiskTree, path: str) -> bool:
    real = disk.locate(path)
    return may_keep(os.path.relpath(real, disk.root) if real.is_relative_to(disk.root) else real.name)


def record(
    history: History,
    paths: Iterable[str],
    kind: Kind,
    *,
    edits: dict[str, str | None] | None = None,
    name: str = "",
    source: str = "",
    always: bool = False,
) -> Version | None:
    """Keep the prompt files `paths` as they are on disk, or with `edits`. Returns None if nothing changed.

    A file of the last version stays in for as long as it exists, though nothing reaches it any more.
    """
    with history.writing():
        # The disk is read under the lock, so that a slower window can't record an older state last.
        disk = DiskTree(history.folder, history.allowed)
        tree = OverlayTree(disk, edits) if edits else disk
        latest = history.latest()
        held = history.blobs(latest)
        files = keepable(tree, {*paths, *held, MANIFEST})

        def others() -> Iterator[str]:
            """Walks the whole folder, so only a version that is really written asks for it."""
            yield from {*tree.paths(), *filter(tree.exists, held)} - files.keys()

        if latest is None and kind in ("saved", "outside"):
            kind = "opened"
        return history.commit(files, others(), kind, name=name, source=source, always=always)
