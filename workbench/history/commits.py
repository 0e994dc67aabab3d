"""The tree of a git commit, read in place: a version, or a commit of the user's own repository."""

import os
import posixpath
import stat
import struct
import zlib
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench import limits
from workbench.errors import FileError, LimitError
from workbench.files.disk import DiskTree
from workbench.files.listing import SKIPPED_FOLDERS
from workbench.files.tree import Tree, check_size, missing
from workbench.i18n import tr

if TYPE_CHECKING:
    from dulwich.repo import Repo

_LINK_HOPS = 16

Entry = tuple[int, bytes]


@contextmanager
def opened(repository: Path) -> Iterator["Repo"]:
    """The repository, with every way in which it can be damaged turned into one error."""
    from dulwich import errors
    from dulwich.repo import Repo, UnsupportedExtension, UnsupportedVersion

    damage = (errors.FileFormatException, errors.NotGitRepository, errors.ChecksumMismatch, errors.ApplyDeltaError)
    unsupported = (UnsupportedExtension, UnsupportedVersion)
    try:
        with Repo(str(repository)) as repo:
            yield repo
    except (*damage, *unsupported, OSError, KeyError, ValueError, AssertionError, zlib.error, struct.error) as error:
        raise FileError(
            tr("This repository can't be read: {reason}.", reason=f"{type(error).__name__} {error}".strip()),
            tr("Check it with “git fsck”, or restore it from a backup."),
            file=str(repository),
            rule="repository",
        ) from error


def git_object(repo: "Repo", name: bytes) -> Any:
    """A commit, tree, tag or blob. Callers know which from where they found its id."""
    return repo[name]


class CommitTree(Tree):
    """The part of a commit under `prefix`, standing for `folder`.

    A path that leads out of the folder needs the same consent as on disk, and is read from the disk
    if it also leaves the repository.
    """

    def __init__(
        self, repository: Path, commit: str, prefix: str, folder: Path, allowed: tuple[Path, ...] = ()
    ) -> None:
        self.repository = repository
        self.commit = commit
        self.prefix = prefix
        self.folder = folder
        self.allowed = allowed
        self._disk = DiskTree(folder, allowed)
        self._folders: dict[bytes, dict[str, Entry]] = {}
        self._bytes: dict[str, bytes] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return _same_tree, (self.repository, self.commit, self.prefix, self.folder, self.allowed)

    @property
    def key(self) -> Hashable:
        return self.commit, self.prefix, self.folder, self.allowed

    def paths(self) -> tuple[str, ...]:
        return self._paths

    def exists(self, path: str) -> bool:
        if path in self._bytes:
            return True
        with opened(self.repository) as repo:
            place, entry = self._follow(repo, path)
        if not self._inside(place):
            return self._disk.exists(self._from_folder(place))
        return entry is not None and stat.S_ISREG(entry[0])

    def read_bytes(self, path: str) -> bytes:
        if path not in self._bytes:
            with opened(self.repository) as repo:
                place, entry = self._follow(repo, path)
                if not self._inside(place):
                    return self._disk.read_bytes(self._from_folder(place))
                if entry is None or not stat.S_ISREG(entry[0]):
                    raise missing(path)
                data = git_object(repo, entry[1]).data
            check_size(path, len(data))
            self._bytes[path] = data
        return self._bytes[path]

    @cached_property
    def _paths(self) -> tuple[str, ...]:
        found: list[str] = []
        scanned = 0
        with opened(self.repository) as repo:
            top = self._follow(repo, "")[1]
            pending: list[tuple[str, tuple[bytes, ...]]] = [("", (top[1],))] if top and stat.S_ISDIR(top[0]) else []
            while pending:
                above, trail = pending.pop()
                for name, (mode, target) in self._entries(repo, trail[-1]).items():
                    if name in SKIPPED_FOLDERS or name in (".", "..") or "/" in name:
                        continue
                    if (scanned := scanned + 1) > limits.FILES_SCANNED:
                        raise LimitError(
                            tr("This folder holds more than the limit of {count:,} files.", count=limits.FILES_SCANNED),
                            tr("Open the subfolder with the prompts."),
                            file=self.commit[:8],
                        )
                    if stat.S_ISLNK(mode):
                        place, entry = self._follow(repo, above + name)
                        mode, target = entry if entry and self._inside(place) else (0, b"")
                    if stat.S_ISREG(mode):
                        found.append(above + name)
                    elif stat.S_ISDIR(mode) and target not in trail:
                        pending.append((f"{above}{name}/", (*trail, target)))
        return tuple(sorted(found))

    def _from_folder(self, place: str) -> str:
        """A path from the repository's top, as a path from the workspace."""
        return place if posixpath.isabs(place) else "../" * self.prefix.count("/") + place

    def _inside(self, place: str) -> bool:
        if posixpath.isabs(place) or place.split("/")[0] == "..":
            return False
        return self._disk.permits(Path(os.path.normpath(self._disk.root / self._from_folder(place))))

    def _entries(self, repo: "Repo", tree: bytes) -> dict[str, Entry]:
        if tree not in self._folders:
            items = git_object(repo, tree).iteritems()
            self._folders[tree] = {os.fsdecode(name): (mode, target) for name, mode, target in items}
        return self._folders[tree]

    def _follow(self, repo: "Repo", path: str) -> tuple[str, Entry | None]:
        """Where a path ends up once links are followed, counted from the repository's top, and what is there."""
        place = posixpath.normpath(posixpath.join(self.prefix, path))
        top = (stat.S_IFDIR, git_object(repo, self.commit.encode()).tree)
        for _ in range(_LINK_HOPS):
            entry: Entry | None = top
            parts = [] if place == "." else place.split("/")
            for depth, part in enumerate(parts):
                entry = self._entries(repo, entry[1]).get(part) if entry and stat.S_ISDIR(entry[0]) else None
                if entry and stat.S_ISLNK(entry[0]):
                    target = os.fsdecode(git_object(repo, entry[1]).data)
                    place = posixpath.normpath(posixpath.join("", *parts[:depth], target, *parts[depth + 1 :]))
                    break
            else:
                return place, entry
        return place, None


@lru_cache(maxsize=6)
def _same_tree(repository: Path, commit: str, prefix: str, folder: Path, allowed: tuple[Path, ...]) -> CommitTree:
    """The worker gets a tree again with every job, and keeps what it has already read."""
    return CommitTree(repository, commit, prefix, folder, allowed)
