"""A workspace's files at one moment. Paths are relative, with `/`; text is as the editor shows it."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

from workbench import limits
from workbench.errors import LimitError, MissingFileError, WorkbenchError
from workbench.files.decoding import TextFile, decode
from workbench.files.globs import starting_with
from workbench.files.key_shapes import holds_key
from workbench.files.personal_folders import personal_folder
from workbench.files.secrets import is_secret, is_settings
from workbench.files.surroundings import Surroundings
from workbench.i18n import tr


class Tree(ABC):
    """Trees don't change, and can be sent to the worker."""

    @property
    @abstractmethod
    def key(self) -> Hashable:
        """Equal for two trees only if they hold the same files."""

    @abstractmethod
    def paths(self) -> tuple[str, ...]:
        """The files, sorted, without ignored ones. An ignored file can still be read."""

    @abstractmethod
    def read_bytes(self, path: str) -> bytes:
        """Raises `FileError` or `LimitError`."""

    @abstractmethod
    def exists(self, path: str) -> bool: ...

    @property
    def surroundings(self) -> Surroundings | None:
        """None for a tree that stands for no folder."""
        return None

    def ignored_paths(self) -> tuple[str, ...]:
        """The ignored files that lie in folders which aren't ignored themselves."""
        return ()

    def paths_below(self, folder: str) -> tuple[str, ...]:
        """The files in a subfolder at any depth, sorted, with the ignored ones."""
        return tuple(path for path in self.paths() if path.startswith(folder + "/"))

    def is_private(self, path: str) -> bool:
        """Whether its name, or that of the file that it links to, says that it holds keys; or settings do hold one."""
        return is_secret(path) or (self._is_hosts_settings(path) and holds_key(self.text(path) or ""))

    def _is_hosts_settings(self, path: str) -> bool:
        """At the top of any other folder, a config.toml is the program's own, and may hold its prompts."""
        if not is_settings(path):
            return False
        return "/" in path or bool(self.surroundings and personal_folder(self.surroundings.root))

    def former_stamp(self, path: str) -> str:
        """Not empty if the file on disk stands in for a private one that was different then."""
        return ""

    def with_code(self) -> "Tree":
        """The tree that has the folder's code, which a version lacks."""
        return self

    def kept_dialects(self) -> Mapping[str, Any]:
        """How the code read each entry, if this is a version."""
        return {}

    def real_name(self, path: str) -> str:
        """Equal for two paths that links make one file."""
        return path

    @cached_property
    def _decoded(self) -> dict[str, TextFile]:
        return {}

    def read(self, path: str) -> TextFile:
        """Raises `FileError` or `LimitError`."""
        file = self._decoded.get(path)
        if file is None:
            file = self._decoded[path] = decode(self.read_bytes(path), path)
        return file

    def text(self, path: str) -> str | None:
        """The file's text, or None if it can't be read."""
        try:
            return self.read(path).text
        except WorkbenchError:
            return None


def missing(path: str) -> MissingFileError:
    return MissingFileError(tr("This file doesn't exist."), tr("Create it, or correct its name."), file=path)


def check_size(path: str, size: int) -> None:
    if size > limits.FILE_BYTES:
        cause = tr("This file is larger than the limit of {size} MB.", size=limits.FILE_BYTES // 1024**2)
        raise LimitError(cause, tr("Split it, or leave it out of the prompt."), file=path)


class MemoryTree(Tree):
    """Files held in memory, such as a version's."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = dict(sorted(files.items()))

    def __reduce__(self) -> tuple[object, ...]:
        return MemoryTree, (self._files,)

    @cached_property
    def key(self) -> Hashable:
        digest = hashlib.sha256()
        for path, data in self._files.items():
            digest.update(f"{path!a}:{len(data)}:".encode() + data)
        return digest.hexdigest()

    def paths(self) -> tuple[str, ...]:
        return tuple(self._files)

    def read_bytes(self, path: str) -> bytes:
        if path not in self._files:
            raise missing(path)
        check_size(path, len(self._files[path]))
        return self._files[path]

    def exists(self, path: str) -> bool:
        return path in self._files


class OverlayTree(Tree):
    """Another tree plus unsaved edits. An edit of None deletes the file. An edit shows through links, too."""

    def __init__(self, base: Tree, edits: Mapping[str, str | None]) -> None:
        self.base: Tree = base.base if isinstance(base, OverlayTree) else base
        self.edits: dict[str, str | None] = {**base.edits, **edits} if isinstance(base, OverlayTree) else dict(edits)

    def __reduce__(self) -> tuple[object, ...]:
        return OverlayTree, (self.base, self.edits)

    @cached_property
    def key(self) -> Hashable:
        return self.base.key, frozenset(self.edits.items())

    def paths(self) -> tuple[str, ...]:
        saved = self.base.paths()
        # Typing adds and removes no file, and so needn't sort the folder again.
        if all(text is not None and path in starting_with(saved, path) for path, text in self.edits.items()):
            return saved
        return tuple(sorted(path for path in {*saved, *self.edits} if self.edits.get(path, "") is not None))

    @property
    def surroundings(self) -> Surroundings | None:
        return self.base.surroundings

    def ignored_paths(self) -> tuple[str, ...]:
        return tuple(path for path in self.base.ignored_paths() if path not in self.edits)

    def paths_below(self, folder: str) -> tuple[str, ...]:
        saved, edited = self.base.paths_below(folder), [path for path in self.edits if path.startswith(folder + "/")]
        if all(self.edits[path] is not None and path in saved for path in edited):
            return saved
        return tuple(sorted(path for path in {*saved, *edited} if self.edits.get(path, "") is not None))

    def read_bytes(self, path: str) -> bytes:
        return self.read(path).to_bytes(path) if self._edit_of(path) else self.base.read_bytes(path)

    def exists(self, path: str) -> bool:
        return self.edits[path] is not None if path in self.edits else self.base.exists(path)

    def is_private(self, path: str) -> bool:
        return self.base.is_private(path) or (path in self.edits and super().is_private(path))

    def real_name(self, path: str) -> str:
        return self.base.real_name(path)

    @cached_property
    def _edited_files(self) -> dict[str, str]:
        return {self.real_name(path): path for path, text in self.edits.items() if text is not None}

    def _edit_of(self, path: str) -> str | None:
        return path if path in self.edits else self._edited_files.get(self.real_name(path))

    def read(self, path: str) -> TextFile:
        edited = self._edit_of(path)
        if not edited:
            return self.base.read(path)
        if path not in self._decoded:
            text = self.edits[edited]
            if text is None:
                raise missing(path)
            check_size(path, len(text))
            try:
                self._decoded[path] = self.base.read(path).edited(text)
            except WorkbenchError:
                self._decoded[path] = TextFile(text)
        return self._decoded[path]
