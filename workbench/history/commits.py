"""The tree of a git commit, read in place. A version's tree and that of the user's own commit both build on it."""

import os
import posixpath
import stat
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from workbench import limits
from workbench.errors import LimitError
from workbench.files.disk import DiskTree
from workbench.files.globs import is_outside
from workbench.files.listing import SKIPPED_FOLDERS
from workbench.files.surroundings import Surroundings
from workbench.files.tree import Tree, check_size, missing
from workbench.history.git_access import git_object, opened
from workbench.i18n import tr

if TYPE_CHECKING:
    from dulwich.repo import Repo

SUBMODULE = 0o160000

_LINK_HOPS = 16

Repos = Callable[[Path], "Repo"]


class Entry(NamedTuple):
    mode: int
    id: bytes
    repository: Path
    top: str = ""  # where that repository's files begin: a submodule's path and a `/`


@contextmanager
def reading() -> Iterator[Repos]:
    """Opens each repository once, when it is first needed."""
    with ExitStack() as stack:
        yield cache(lambda repository: stack.enter_context(opened(repository)))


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
        self._folders: dict[Entry, dict[str, Entry]] = {}
        self._bytes: dict[str, bytes] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return _same_tree, (type(self), self.repository, self.commit, self.prefix, self.folder, self.allowed)

    @property
    def key(self) -> Hashable:
        return self.commit, self.prefix, self.folder, self.allowed

    def paths(self) -> tuple[str, ...]:
        return self._paths

    def paths_below(self, folder: str) -> tuple[str, ...]:
        return self._disk.paths_below(folder) if is_outside(folder) else super().paths_below(folder)

    @property
    def surroundings(self) -> Surroundings:
        return self._disk.surroundings

    def exists(self, path: str) -> bool:
        if path in self._bytes:
            return True
        with reading() as repos:
            place, entry = self._follow(repos, path)
        if self._is_on_disk(place, entry) or (entry and entry.mode == SUBMODULE):
            return self._disk.exists(self._from_folder(place))
        return entry is not None and stat.S_ISREG(entry.mode)

    def read_bytes(self, path: str) -> bytes:
        if path not in self._bytes:
            with reading() as repos:
                place, entry = self._follow(repos, path)
                if self._is_on_disk(place, entry):
                    return self._disk.read_bytes(self._from_folder(place))
                if entry is None or stat.S_ISDIR(entry.mode):
                    raise missing(path)
                data = self._load(repos(entry.repository), path, place, entry)
            check_size(path, len(data))
            self._bytes[path] = data
        return self._bytes[path]

    @abstractmethod
    def _load(self, repo: "Repo", path: str, place: str, entry: Entry) -> bytes: ...

    @abstractmethod
    def _stays_out(self, path: str, entry: Entry | None) -> bool:
        """Whether the file on disk stands in, because this kind of commit doesn't keep it."""

    def _enter_submodule(self, repos: Repos, place: str, entry: Entry) -> Entry:
        """Its top folder, or `entry` again where its objects aren't here."""
        return entry

    def _is_on_disk(self, place: str, entry: Entry | None) -> bool:
        return not self._inside(place) or self._stays_out(self._from_folder(place), entry)

    @cached_property
    def _paths(self) -> tuple[str, ...]:
        found: list[str] = []
        scanned = 0
        with reading() as repos:
            place, top = self._follow(repos, "")
            pending: list[tuple[str, str, tuple[Entry, ...]]] = []
            if top and stat.S_ISDIR(top.mode):
                pending.append(("", place, (top,)))
            while pending:
                above, folder, trail = pending.pop()
                for name, listed in self._entries(repos, folder, trail[-1]).items():
                    if name in SKIPPED_FOLDERS or name in (".", "..") or "/" in name:
                        continue
                    if (scanned := scanned + 1) > limits.FILES_SCANNED:
                        raise LimitError(
                            tr("This folder holds more than the limit of {count:,} files.", count=limits.FILES_SCANNED),
                            tr("Open the subfolder with the prompts."),
                            file=self.commit[:8],
                        )
                    place, entry = _child(folder, name), listed
                    if stat.S_ISLNK(listed.mode):
                        place, target = self._follow(repos, above + name)
                        if target is None or not self._inside(place) or self.is_private(above + name):
                            continue
                        entry = target
                    if stat.S_ISREG(entry.mode):
                        found.append(above + name)
                    elif stat.S_ISDIR(entry.mode) and entry not in trail:
                        pending.append((f"{above}{name}/", place, (*trail, entry)))
        return tuple(sorted(found))

    def _from_folder(self, place: str) -> str:
        """A path from the repository's top, as a path from the workspace."""
        if place.startswith(self.prefix):
            return place.removeprefix(self.prefix)
        return place if posixpath.isabs(place) else "../" * self.prefix.count("/") + place

    def _inside(self, place: str) -> bool:
        if posixpath.isabs(place) or place.split("/")[0] == "..":
            return False
        return self._disk.permits(Path(os.path.normpath(self._disk.root / self._from_folder(place))))

    @cached_property
    def _top(self) -> Entry:
        with opened(self.repository) as repo:
            return Entry(stat.S_IFDIR, git_object(repo, self.commit.encode()).tree, self.repository)

    def _entries(self, repos: Repos, place: str, folder: Entry) -> dict[str, Entry]:
        if folder not in self._folders:
            entries = {
                os.fsdecode(name): folder._replace(mode=mode, id=id)
                for name, mode, id in git_object(repos(folder.repository), folder.id).iteritems()
            }
            self._folders[folder] = {
                name: self._enter_submodule(repos, _child(place, name), entry) if entry.mode == SUBMODULE else entry
                for name, entry in entries.items()
            }
        return self._folders[folder]

    def _follow(self, repos: Repos, path: str, *, last_link: bool = True) -> tuple[str, Entry | None]:
        """Where a path ends up once links are followed, counted from the repository's top, and what is there.

        All that lies in a submodule whose objects aren't here has that submodule's entry.
        """
        place = posixpath.normpath(posixpath.join(self.prefix, path))
        for _ in range(_LINK_HOPS):
            entry: Entry | None = self._top
            parts = [] if place == "." else place.split("/")
            for depth, part in enumerate(parts):
                if entry and entry.mode == SUBMODULE:
                    return place, entry
                if entry is None or not stat.S_ISDIR(entry.mode):
                    return place, None
                entry = self._entries(repos, "/".join(parts[:depth]), entry).get(part)
                if entry and stat.S_ISLNK(entry.mode) and (last_link or depth + 1 < len(parts)):
                    target = os.fsdecode(git_object(repos(entry.repository), entry.id).data)
                    place = posixpath.normpath(posixpath.join("", *parts[:depth], target, *parts[depth + 1 :]))
                    break
            else:
                return place, entry
        return place, None


def _child(folder: str, name: str) -> str:
    return name if folder in ("", ".") else f"{folder}/{name}"


@lru_cache(maxsize=6)
def _same_tree(
    kind: type[CommitTree], repository: Path, commit: str, prefix: str, folder: Path, allowed: tuple[Path, ...]
) -> CommitTree:
    """The worker gets a tree again with every job, and keeps what it has already read."""
    return kind(repository, commit, prefix, folder, allowed)
