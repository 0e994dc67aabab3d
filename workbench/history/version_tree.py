"""Which files a version may hold, and a version's tree, in which the disk stands in for all others."""

import hashlib
import json
import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from workbench.files.disk import DiskTree
from workbench.files.globs import is_outside
from workbench.files.listing import SKIPPED_FOLDERS
from workbench.files.secrets import is_secret
from workbench.files.tree import OverlayTree, Tree
from workbench.history.commits import CommitTree, Entry
from workbench.history.git_access import git_object, opened
from workbench.history.version import parse_commit
from workbench.history.withheld_keys import with_keys_of

if TYPE_CHECKING:
    from dulwich.repo import Repo

RECORD = "history.json"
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


def digest(text: str) -> str:
    """Files that aren't kept don't leave their names in the history either."""
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:12]


def stamp(file: Path) -> str:
    """Tells that a private file has changed, without a trace of what it holds."""
    try:
        status = file.stat()
    except (OSError, ValueError):
        return "absent"
    return digest(f"{status.st_mtime_ns} {status.st_size}")


def read_listing(repository: Path, name: str) -> dict[str, str] | None:
    """The `digest` of each file that existed but wasn't kept → its `stamp`, if it is private."""
    try:
        lines = (repository / "listings" / name).read_text("ascii").split()
    except (OSError, ValueError):
        return None
    return {path: mark for path, _, mark in (line.partition(":") for line in sorted(lines))}


class VersionTree(CommitTree):
    def is_private(self, path: str) -> bool:
        return self._disk.is_private(path)

    def former_stamp(self, path: str) -> str:
        listed = self._listing.get(digest(path))
        if not (listed or (not is_outside(path) and self.is_private(path))):
            return ""
        then = "absent" if listed is None else listed or "unknown"
        return "" if then == stamp(self.folder / path) else then

    @cached_property
    def _listing(self) -> dict[str, str]:
        with opened(self.repository) as repo:
            version = parse_commit(self.commit, 0, git_object(repo, self.commit.encode()).message)
        return read_listing(self.repository, version.listing) or {}

    def with_code(self) -> Tree:
        return self._disk

    def kept_dialects(self) -> Mapping[str, Any]:
        """A version that came too quickly to get its own has those of the one before."""
        try:
            names = json.loads((self.repository.parent / RECORD).read_bytes()).get("dialects", {})
            with opened(self.repository) as repo:
                id = self.commit
                while names and id not in names and (parents := git_object(repo, id.encode()).parents):
                    id = parents[0].decode()
            return dict(json.loads((self.repository / "listings" / names[id]).read_bytes())) if id in names else {}
        except (OSError, ValueError):
            return {}

    def paths(self) -> tuple[str, ...]:
        return self._public_paths

    @cached_property
    def _public_paths(self) -> tuple[str, ...]:
        """Earlier releases stored private files."""
        return tuple(path for path in self._paths if not is_secret(path))

    def _stays_out(self, path: str, entry: Entry | None) -> bool:
        return is_secret(path) if entry else not may_keep(self._disk, path)

    def _load(self, repo: "Repo", path: str, place: str, entry: Entry) -> bytes:
        return with_keys_of(self._disk, path, bytes(git_object(repo, entry.id).data))
