"""Noticing changes to a workspace, including its being replaced, without polling."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from workbench.files.home import home
from workbench.files.listing import is_litter

if TYPE_CHECKING:
    from watchdog.events import FileSystemEvent
    from watchdog.observers.api import BaseObserver

State = Literal["starting", "watching", "partial", "gone", "failed"]

EVERYTHING = ""
"""Among changed paths: any file may have changed."""

QUIET_SECONDS = 0.04
LONGEST_WAIT = 0.5
# Linux spends one of the user's limited watches on each folder, and watchdog one thread on each separate watch.
MOST_FOLDERS = 3000
MOST_SEPARATE_WATCHES = 128
_BUSY_SUFFIXES = (".log", ".pyc", ".db", ".sqlite", ".sqlite3", "-wal", "-shm", "-journal", ".DS_Store")


class FolderWatcher:
    """Calls `changed(relative paths)` once for a burst of events, and `state_changed`, both on its own thread.

    The state is `partial` where the folder is too big to watch whole: then only the folders of the files
    given to `follow` are watched. A change to those files after the time `since` is reported at the start.
    """

    def __init__(
        self,
        root: Path,
        changed: Callable[[frozenset[str]], object],
        state_changed: Callable[[State], object],
        since: float | None = None,
    ) -> None:
        self.root = Path(os.path.realpath(root))
        self.state: State = "starting"
        self._changed, self._state_changed, self._since = changed, state_changed, since
        own = Path(os.path.realpath(home()))
        self._own_data = None if self.root.is_relative_to(own) else own
        self._wanted: frozenset[str] = frozenset()
        self._real: dict[Path, str] = {}
        self._separate: set[Path] = set()
        self._observer: BaseObserver | None = None
        self._pending: set[str] = set()
        self._restart = self._stopped = False
        self._lock = threading.Lock()
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def follow(self, paths: Iterable[str]) -> None:
        """Name the files in use. They are watched even where they are ignored, or are links to another folder."""
        if (wanted := frozenset(paths)) != self._wanted:
            self._wanted = wanted
            self._wake.set()

    def restart(self) -> None:
        """Watch afresh and report everything, for changes that send no event, such as a disk plugged in again."""
        with self._lock:
            self._restart = True
        self._wake.set()

    def stop(self) -> None:
        self._stopped = True
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join(1)

    def dispatch(self, event: "FileSystemEvent") -> None:
        """Called by watchdog. Write-and-rename names the file only as `dest_path`."""
        for name in filter(None, (event.src_path, event.dest_path)):
            path = Path(os.fsdecode(name))
            # A watch ends without a word when its folder is replaced.
            if event.event_type != "modified" and any(
                folder.is_relative_to(path) for folder in (self.root, *tuple(self._separate))
            ):
                self.restart()
            elif (relative := self._relative(path)) is not None:
                with self._lock:
                    self._pending.add(relative)
                self._wake.set()

    def _relative(self, path: Path) -> str | None:
        if (followed := self._real.get(path)) is not None:
            return followed
        if not path.is_relative_to(self.root) or (self._own_data and path.is_relative_to(self._own_data)):
            return None
        relative = path.relative_to(self.root)
        return (
            None if path.name.endswith(_BUSY_SUFFIXES) or any(map(is_litter, relative.parts)) else relative.as_posix()
        )

    def _serve(self) -> None:
        self._watch_afresh()
        if self._since is not None and self._touched_after(self._since):
            self._changed(frozenset({EVERYTHING}))
        while self._await_quiet():
            with self._lock:
                paths, self._pending = self._pending, set()
                restart, self._restart = self._restart, False
            if restart:
                self._watch_afresh()
                paths.add(EVERYTHING)
            elif self._observer:
                self._watch_followed(self._observer)
            if paths and not self._stopped:
                self._changed(frozenset(paths))
        self._end_observer()

    def _await_quiet(self) -> bool:
        self._wake.wait()
        deadline = time.monotonic() + LONGEST_WAIT
        while not self._stopped:
            self._wake.clear()
            if time.monotonic() > deadline or not self._wake.wait(QUIET_SECONDS):
                break
        return not self._stopped

    def _watch_afresh(self) -> None:
        from watchdog.observers import Observer

        self._end_observer()
        self._separate = set()
        observer = self._observer = Observer()
        observer.start()
        # Only the folder above sees the workspace itself go and come back.
        above = _nearest_folder(self.root.parent)
        self._schedule(observer, above)
        if above != _nearest_folder(self.root.parent):
            self.restart()
        if not self.root.is_dir():
            self.state = "gone"
        elif not _too_big(self.root) and self._schedule(observer, self.root, recursive=True):
            self.state = "watching"
        else:
            self.state = "partial" if self._schedule(observer, self.root) else "failed"
        self._watch_followed(observer)
        self._state_changed(self.state)

    def _watch_followed(self, observer: "BaseObserver") -> None:
        if self.state == "gone":
            return
        self._real = {Path(os.path.realpath(self.root / path)): path for path in self._wanted if "\0" not in path}
        for folder in sorted({_nearest_folder(real.parent) for real in self._real} - self._separate):
            covered = folder == self.root or (self.state == "watching" and folder.is_relative_to(self.root))
            if not covered and len(self._separate) < MOST_SEPARATE_WATCHES:
                self._separate.add(folder)
                self._schedule(observer, folder)

    def _schedule(self, observer: "BaseObserver", folder: Path, *, recursive: bool = False) -> bool:
        from watchdog import events

        # Without a filter, reading a file is an event too, and each reload would cause the next.
        kinds: list[type[FileSystemEvent]] = [
            *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
            *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent, events.EventsLostEvent),
        ]
        try:
            observer.schedule(self, str(folder), recursive=recursive, event_filter=kinds)  # type: ignore[arg-type]
        except OSError:
            return False
        return True

    def _touched_after(self, moment: float) -> bool:
        """A folder's time tells of files that were made or deleted in it."""
        for place in {*self._real, *(_nearest_folder(real.parent) for real in self._real), self.root}:
            with contextlib.suppress(OSError):
                status = place.stat()
                if max(status.st_mtime, status.st_ctime) >= moment:
                    return True
        return self.state == "gone"

    def _end_observer(self) -> None:
        observer, self._observer = self._observer, None
        if observer:
            observer.stop()
            observer.join()


def _nearest_folder(path: Path) -> Path:
    return next((folder for folder in (path, *path.parents) if os.path.isdir(folder)), path)


def _too_big(root: Path) -> bool:
    return sys.platform == "linux" and next(islice(os.walk(root), MOST_FOLDERS, None), None) is not None
