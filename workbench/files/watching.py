"""Noticing changes to a workspace, including its being replaced, without polling."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from workbench.files.home import home
from workbench.files.listing import SKIPPED_FOLDERS, is_litter
from workbench.files.personal_folders import is_authored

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
# These two are small and common: going around them would cost more watches than it saves.
_AVOIDED = SKIPPED_FOLDERS - {".git", "__pycache__"}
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
        self._flat: frozenset[Path] = frozenset()  # watched without their subfolders, as they lead to avoided ones
        self._room = 0  # for how many more folders
        self._observer: BaseObserver | None = None
        self._pending: set[str] = set()
        self._stamps: dict[Path, object] = {}
        self._restart = self._recheck = self._stopped = False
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

    def recheck(self) -> None:
        """Report everything if a file in use, or its folder, has changed without an event, as on a network drive."""
        with self._lock:
            self._recheck = True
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
            replaced = event.event_type not in ("modified", "attrib") and any(
                folder.is_relative_to(path) for folder in (self.root, *tuple(self._separate))
            )
            if replaced or (event.is_directory and self._outgrown(path, event.event_type == "created")):
                self.restart()
            elif (relative := self._relative(path)) is not None:
                with self._lock:
                    self._pending.add(relative)
                self._wake.set()

    def _outgrown(self, folder: Path, is_new: bool) -> bool:
        """Whether a folder that came or went calls for other watches. Linux would watch all that is below it."""
        if sys.platform != "linux" or self.state not in ("starting", "watching") or self.root not in folder.parents:
            return False
        if folder.parent in self._flat:
            return not _is_avoided(self.root, folder.parent, folder.name)
        self._room -= is_new
        return folder.name in _AVOIDED or self._room < 0

    def _relative(self, path: Path) -> str | None:
        if (followed := self._real.get(path)) is not None:
            return followed
        if not path.is_relative_to(self.root) or (self._own_data and path.is_relative_to(self._own_data)):
            return None
        relative = path.relative_to(self.root)
        if not all(is_authored(self.root, top) for top in relative.parts[:1]):
            return None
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
                recheck, self._recheck = self._recheck, False
            if recheck and any(_stamp(place) != stamp for place, stamp in self._stamps.items()):
                paths.add(EVERYTHING)
            # What is about to be reported gets a new stamp.
            for place in (self.root / path for path in paths):
                self._stamps.pop(place, None)
                self._stamps.pop(place.parent, None)
            if restart or EVERYTHING in paths:
                self._stamps = {}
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
        self._separate, self.state = set(), "starting"
        observer = self._observer = Observer()
        observer.start()
        # Only the folder above sees the workspace itself go and come back.
        above = _nearest_folder(self.root.parent)
        self._schedule(observer, above)
        if above != _nearest_folder(self.root.parent):
            self.restart()
        if not self.root.is_dir():
            self.state = "gone"
        elif self._watch_whole(observer):
            self.state = "watching"
        else:
            self.state = "partial" if self._schedule(observer, self.root) else "failed"
        self._watch_followed(observer)
        self._state_changed(self.state)

    def _watch_whole(self, observer: "BaseObserver") -> bool:
        self._flat, self._room = _survey(self.root) if sys.platform == "linux" else (frozenset(), 0)
        if self._room < 0 or len(self._flat) > MOST_SEPARATE_WATCHES:
            return False
        if not self._flat:
            return self._schedule(observer, self.root, recursive=True)
        # They are watched before they are listed, so that no new subfolder is missed.
        if not all(self._schedule(observer, folder) for folder in self._flat):
            return False
        below = {folder / name for folder in self._flat for name in next(os.walk(folder), ("", [], []))[1]}
        below = {folder for folder in below if not _is_avoided(self.root, folder.parent, folder.name)}
        deep = [folder for folder in below - self._flat if not (is_litter(folder.name) or folder.is_symlink())]
        return len(deep) + len(self._flat) <= MOST_SEPARATE_WATCHES and all(
            self._schedule(observer, folder, recursive=True) or not os.access(folder, os.R_OK) for folder in deep
        )

    def _watch_followed(self, observer: "BaseObserver") -> None:
        if self.state == "gone":
            return
        self._real = {Path(os.path.realpath(self.root / path)): path for path in self._wanted if "\0" not in path}
        folders = {_nearest_folder(real.parent) for real in self._real}
        self._stamps = {place: self._stamps.get(place) or _stamp(place) for place in {*self._real, *folders, self.root}}
        for folder in sorted(folders - self._separate):
            inside = folder.is_relative_to(self.root) and not any(map(is_litter, folder.relative_to(self.root).parts))
            covered = folder == self.root or (self.state == "watching" and inside)
            if not covered and len(self._separate) < MOST_SEPARATE_WATCHES:
                self._separate.add(folder)
                self._schedule(observer, folder)

    def _schedule(self, observer: "BaseObserver", folder: Path, *, recursive: bool = False) -> bool:
        from watchdog import events

        # Without a filter, reading a file is an event too, and each reload would cause the next.
        kinds: list[type[FileSystemEvent]] = [
            *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
            events.FileAttribEvent,  # all that Windows tells of a copy that keeps its time
            *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent, events.EventsLostEvent),
        ]
        try:
            observer.schedule(self, str(folder), recursive=recursive, event_filter=kinds)  # type: ignore[arg-type]
        except OSError:
            return False
        return True

    def _touched_after(self, moment: float) -> bool:
        """A folder's time tells of files that were made or deleted in it."""
        for place in self._stamps:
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


def _stamp(place: Path) -> object:
    try:
        status = place.stat()
    except OSError:
        return "missing"
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _nearest_folder(path: Path) -> Path:
    return next((folder for folder in (path, *path.parents) if os.path.isdir(folder)), path)


def _is_avoided(root: Path, folder: Path, name: str) -> bool:
    return name in _AVOIDED or (folder == root and not is_authored(root, name))


def _survey(root: Path) -> tuple[frozenset[Path], int]:
    """The folders that lead to an avoided one, and how many more folders there may be."""
    flat: set[Path] = set()
    room = MOST_FOLDERS
    for folder, names, _ in os.walk(root):
        if (room := room - 1) < 0:
            break
        if avoided := {name for name in names if _is_avoided(root, Path(folder), name)}:
            names[:] = set(names) - avoided
            flat.update(each for each in (Path(folder), *Path(folder).parents) if each.is_relative_to(root))
    return frozenset(flat), room
