"""Which files a version may hold, and a version's tree, in which the disk stands in for all others."""

import os
from functools import cached_property
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from workbench.files.disk import DiskTree
from workbench.files.listing import SKIPPED_FOLDERS
from workbench.files.secrets import is_secret
from workbench.files.tree import OverlayTree, Tree
from workbench.history.commits import CommitTree, Entry
from workbench.history.git_access import git_object

if TYPE_CHECKING:
    from dulwich.repo import Repo

_SKIPPED = frozenset(name.lower() for name in SKIPPED_FOLDERS)


def may_keep(tree: Tree, path: str) -> bool:
    """Private files, dependencies and paths outside the folder stay out, even where a template includes them."""
    if not _is_ordinary(path) or tree.is_private(path):
        return False
    disk = tree.base if isinstance(tree, OverlayTree) else tree
    if not isinstance(disk, DiskTree):
        return True
    inner = disk.real_name(path).removeprefix(f"{disk.root}{os.sep}")
    return os.path.isabs(inner) or _is_ordinary(inner)


def _is_ordinary(path: str) -> bool:
    parts = PurePosixPath(path.lower().replace("\\", "/")).parts
    return bool(parts) and not any(part in ("/", "..") or part in _SKIPPED or is_secret(part) for part in parts)


class VersionTree(CommitTree):
    def is_private(self, path: str) -> bool:
        return self._disk.is_private(path)

    def with_code(self) -> Tree:
        return self._disk

    def paths(self) -> tuple[str, ...]:
        return self._public_paths

    @cached_property
    def _public_paths(self) -> tuple[str, ...]:
        """Earlier releases stored private files."""
        return tuple(path for path in self._paths if not is_secret(path))

    def _stays_out(self, path: str, entry: Entry | None) -> bool:
        return is_secret(path) if entry else not may_keep(self._disk, path)

    def _load(self, repo: "Repo", path: str, place: str, entry: Entry) -> bytes:
        return bytes(git_object(repo, entry.id).data)
