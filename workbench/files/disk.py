"""The tree of a folder on disk, which never reads outside the folders that the user allowed."""

import os
import posixpath
import re
import stat
from collections.abc import Hashable, Iterable
from functools import cached_property, lru_cache
from pathlib import Path

from workbench import limits
from workbench.errors import FileError, OutsideError, UsageError
from workbench.files.decoding import decode
from workbench.files.listing import Listing, list_files
from workbench.files.secrets import is_secret
from workbench.files.surroundings import Surroundings
from workbench.files.tree import Tree, check_size, missing
from workbench.i18n import tr

_PLAIN_NAME = re.compile(r"[\w. -]+")


class DiskTree(Tree):
    """Reads each file once. Make a new tree to see later changes."""

    def __init__(self, root: Path, allowed: Iterable[Path] = (), _moment: str = "") -> None:
        self.root = Path(os.path.realpath(root))
        self.allowed = tuple(Path(os.path.realpath(folder)) for folder in allowed)
        self._moment = _moment or os.urandom(16).hex()
        self._below: dict[str, tuple[str, ...]] = {}
        self._bytes: dict[str, bytes] = {}
        self._folders: dict[str, str] = {}
        self._private: dict[str, bool] = {}
        self._real_names: dict[str, str] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return _same_tree, (self.root, self.allowed, self._moment)

    @property
    def key(self) -> Hashable:
        return self._moment

    def paths(self) -> tuple[str, ...]:
        return self._listing.files

    def ignored_paths(self) -> tuple[str, ...]:
        return self._listing.ignored

    @cached_property
    def _listing(self) -> Listing:
        return list_files(self.root, self.permits)

    def paths_below(self, folder: str) -> tuple[str, ...]:
        if folder not in self._below:
            try:
                found = list_files(self.locate(folder), self.permits, ignoring=False).files
            except FileError:
                found = ()
            self._below[folder] = tuple(f"{folder}/{path}" for path in found)
        return self._below[folder]

    @property
    def surroundings(self) -> Surroundings:
        return Surroundings(self.root, self.allowed)

    def permits(self, real: Path) -> bool:
        return any(real.is_relative_to(folder) for folder in (self.root, *self.allowed))

    def locate(self, path: str) -> Path:
        """Where `path` really is, for reading or writing. Raises `OutsideError`."""
        if "\0" in path:
            raise missing(path)
        real = self.root / path
        # Merely resolving a Windows network path contacts its host.
        is_remote = real.drive.startswith("\\\\") and all(real.drive != f.drive for f in (self.root, *self.allowed))
        real = real if is_remote else Path(os.path.realpath(real))
        if not self.permits(real):
            folder = real if not is_remote and os.path.isdir(real) else real.parent
            error = OutsideError(
                tr("This path leads out of the workspace, into {folder}.", folder=folder),
                tr("If you trust it, allow that folder (--allow on the command line)."),
                file=path,
            )
            error.folder = str(folder)
            raise error
        return real

    def entry(self, path: str) -> Path:
        """The directory entry itself: for a link, the link and not its target. Raises `FileError`."""
        folder, name = posixpath.split(posixpath.normpath(path))
        if name in ("", ".", ".."):
            raise FileError(tr("This path is outside the workspace."), tr("Give a path inside the folder."), file=path)
        return self.locate(folder) / name

    def real_name(self, path: str) -> str:
        if path not in self._real_names:
            try:
                self._real_names[path] = self._located_by_folder(path)
            except FileError:
                return path
        return self._real_names[path]

    def exists(self, path: str) -> bool:
        """A path that leads outside counts as existing, so that reading it asks for consent."""
        if path in self._bytes:
            return True
        try:
            return os.path.isfile(self._located_by_folder(path))
        except FileError as error:
            return isinstance(error, OutsideError)

    def is_private(self, path: str) -> bool:
        if path not in self._private:
            try:
                self._private[path] = super().is_private(path) or self._links_to_secret(path)
            except FileError:
                return False
        return self._private[path]

    def _links_to_secret(self, path: str) -> bool:
        name = os.path.basename(self.real_name(path))
        return name != path.rpartition("/")[2] and is_secret(name)

    def read_bytes(self, path: str) -> bytes:
        if path not in self._bytes:
            self._bytes[path] = self._load(path)
        return self._bytes[path]

    def _located_by_folder(self, path: str) -> str:
        """As `locate`, but each folder is resolved once: resolving a path costs more than reading a small file."""
        name = path.rpartition("/")[2]
        folder = path.removesuffix(name)
        if folder in self._folders and _PLAIN_NAME.fullmatch(name):
            real = os.path.join(self._folders[folder], name)
            if os.path.isfile(real) and not os.path.islink(real):
                return real
        located = self.locate(path)
        if located.parent == self.root / folder and located.name == name and self.permits(located.parent):
            self._folders[folder] = str(located.parent)
        return str(located)

    def _load(self, path: str) -> bytes:
        real = self._real_names.get(path) or self._located_by_folder(path)
        try:
            status = os.stat(real)
            # Opening a pipe or a device could block for ever.
            if not stat.S_ISREG(status.st_mode):
                raise missing(path)
            check_size(path, status.st_size)
            with open(real, "rb") as file:
                data = file.read(status.st_size + 1)
                if len(data) > status.st_size:
                    data += file.read(limits.FILE_BYTES)
        except (FileNotFoundError, NotADirectoryError):
            raise missing(path) from None
        except OSError as error:
            cause = tr("This file can't be read: {reason}.", reason=error.strerror or error)
            raise FileError(cause, tr("Check its permissions."), file=path) from error
        check_size(path, len(data))
        return data


@lru_cache(maxsize=4)
def _same_tree(root: Path, allowed: tuple[Path, ...], moment: str) -> DiskTree:
    """The worker gets a tree again with every job, and keeps what it has already read."""
    return DiskTree(root, allowed, moment)


def read_named_file(path: Path) -> str:
    """A file that the user named, wherever it lies. Raises `WorkbenchError`."""
    try:
        check_size(str(path), path.stat().st_size)
        return decode(path.read_bytes(), str(path)).text
    except OSError as error:
        cause = tr("This file can't be read: {reason}.", reason=error.strerror)
        raise UsageError(cause, tr("Check its name."), file=str(path)) from None
