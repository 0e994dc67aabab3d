"""Text that is in no file of the workspace, kept in the per-user folder so that it is never lost."""

import contextlib
import hashlib
import secrets
import tempfile
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.errors import FileError
from workbench.files.home import workspace_home
from workbench.files.records import load_record, save_record
from workbench.files.saving import write_error
from workbench.files.tree import Tree
from workbench.i18n import tr

if TYPE_CHECKING:
    from filelock import BaseFileLock

FORMAT = 1

Unsaved = Mapping[str, tuple[str, str]]
"""Path → the unsaved text, and the saved text that it began from."""


@dataclass(frozen=True)
class Draft:
    """`base` is the `digest` of the saved text that `text` began from. `record` is the file that holds it."""

    path: str
    text: str
    base: str
    time: float
    record: Path

    def remove(self) -> None:
        with contextlib.suppress(OSError):
            self.record.unlink()


@dataclass(frozen=True)
class LeftDrafts:
    """`drafts` come newest first. `errors` name the records that can't be read, which stay as they are."""

    drafts: tuple[Draft, ...] = ()
    errors: tuple[FileError, ...] = ()


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


class DraftBox:
    """One window's drafts. It holds a lock that ends with its process, which is how others know it is alive."""

    def __init__(self, folder: Path) -> None:
        self._place = workspace_home(folder) / "drafts"
        self._window = secrets.token_hex(6)
        self._alive: BaseFileLock | None = None
        self._written: dict[str, tuple[str, str]] = {}
        self._turn = threading.RLock()
        self._closed = False

    def keep(self, unsaved: Unsaved) -> None:
        """Make the stored drafts equal to `unsaved`. Any thread may call it. Raises `FileError`."""
        with self._turn:
            if self._closed:
                return
            for path, (text, base) in unsaved.items():
                if self._written.get(path) != (text, base):
                    self._claim()
                    record = {"path": path, "text": text, "base": digest(base), "time": time.time()}
                    save_record(self._record(path), FORMAT, record)
                    self._written[path] = (text, base)
            for path in self._written.keys() - unsaved.keys():
                del self._written[path]
                with contextlib.suppress(OSError):
                    self._record(path).unlink()

    def close(self, unsaved: Unsaved) -> None:
        """Keep `unsaved` for the next window."""
        with self._turn:
            try:
                self.keep(unsaved)
            finally:
                self._closed = True
                if self._alive:
                    _give_up(self._alive)

    def left_behind(self, disk: Tree) -> LeftDrafts:
        """The drafts of windows that have ended. One whose text is on disk by now is cleared away."""
        drafts, errors = [], []
        records = sorted(self._place.glob("*-*.json"))
        ended = set(filter(self._has_ended, {record.name.partition("-")[0] for record in records}))
        for record in records:
            try:
                draft = _read(record) if record.name.partition("-")[0] in ended else None
            except FileError as error:
                errors.append(error)
                continue
            if draft and disk.text(draft.path) == draft.text:
                draft.remove()
            elif draft:
                drafts.append(draft)
        return LeftDrafts(tuple(sorted(drafts, key=lambda draft: -draft.time)), tuple(errors))

    def _record(self, path: str) -> Path:
        return self._place / f"{self._window}-{digest(path)[:16]}.json"

    def _lock(self, window: str) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self._place / f"{window}.lock", timeout=0, thread_local=False)

    def _claim(self) -> None:
        if self._alive is None:
            self._alive = self._lock(self._window)
            # Where locks don't work, drafts are still written, and at worst offered early.
            with contextlib.suppress(OSError, NotImplementedError):
                self._place.mkdir(parents=True, exist_ok=True)
                self._alive.acquire()

    def _has_ended(self, window: str) -> bool:
        lock = self._lock(window)
        try:
            lock.acquire()
        except TimeoutError:
            return False
        except (OSError, NotImplementedError):
            return window != self._window
        _give_up(lock)
        return True


def _give_up(lock: "BaseFileLock") -> None:
    lock.release()
    with contextlib.suppress(OSError):
        Path(lock.lock_file).unlink()


def _read(place: Path) -> Draft | None:
    match load_record(place, FORMAT):
        case None:
            return None
        case {"path": str(path), "text": str(text), "base": str(base), "time": float(when) | int(when)}:
            return Draft(path, text, base, when, place)
    raise FileError(tr("This file is damaged."), tr("Restore it from a backup, or move it away."), file=str(place))


def aside_folder(folder: Path) -> Path:
    """Holds text that a choice would otherwise have destroyed. Nothing there is ever cleared away."""
    return workspace_home(folder) / "set-aside"


def aside_place(folder: Path, name: str) -> Path:
    """A fresh place there for a file or folder."""
    shelf = aside_folder(folder)
    try:
        shelf.mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-%H%M%S-"), dir=shelf)) / Path(name).name
    except OSError as error:
        raise write_error(error, str(shelf)) from error


def set_aside(folder: Path, name: str, text: str) -> Path:
    place = aside_place(folder, name)
    try:
        place.write_bytes(text.encode("utf-8", "replace"))
    except OSError as error:
        raise write_error(error, str(place)) from error
    return place
