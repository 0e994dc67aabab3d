"""One place on disk before and after a step of a write plan, and the way from each to the other."""

import errno
import os
import stat
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from workbench.files.saving import patiently, temporary_beside, write_atomically, write_error


@dataclass(frozen=True)
class Content:
    """A file's bytes, or where a link leads."""

    data: bytes = b""
    link: str | None = None
    mode: int | None = field(default=None, compare=False)


def content_at(place: Path) -> Content | None:
    """None also for a folder, and for a place that a link above it leads away from. Raises `OSError`."""
    if Path(os.path.realpath(place.parent)) != place.parent:
        return None
    if place.is_symlink():
        return Content(link=os.readlink(place))
    return Content(place.read_bytes(), mode=stat.S_IMODE(place.stat().st_mode)) if place.is_file() else None


@dataclass
class Change:
    """`place` has no link above it. `name` is what the user calls it."""

    name: str
    place: Path
    before: Content | None = None
    after: Content | None = None
    moves_to: Path | None = None
    new_folders: tuple[Path, ...] | None = None  # those that it needs, the innermost first

    def __post_init__(self) -> None:
        if self.new_folders is None:
            parents = (self.moves_to or self.place).parents
            self.new_folders = tuple(each for each in parents if each.is_symlink() or not os.path.isdir(each))

    def is_pending(self) -> bool:
        if self.moves_to:
            return _is_listed(self.place) and not _is_listed(self.moves_to)
        return self._holds(self.before)

    def is_done(self) -> bool:
        if self.moves_to:
            return _is_listed(self.moves_to) and not _is_listed(self.place)
        return self._holds(self.after)

    def apply(self, root: Path) -> None:
        """Raises `FileError`."""
        try:
            if self.moves_to:
                _move(self.place, self.moves_to)
            else:
                _put(self.place, self.after, self.name)
        except OSError as error:
            raise write_error(error, self.name) from error
        if not self.moves_to and self.after is None:
            _remove_empty([folder for folder in self.place.parents if root in folder.parents])

    def revert(self) -> None:
        """Whatever else stands there by now is left. Raises `FileError`."""
        try:
            if self.is_done() and self.moves_to:
                _move(self.moves_to, self.place)
            elif self.is_done():
                _put(self.place, self.before, self.name)
        except OSError as error:
            raise write_error(error, self.name) from error
        _remove_empty(list(self.new_folders or ()))

    def _holds(self, content: Content | None) -> bool:
        try:
            return content_at(self.place) == content
        except OSError:
            return False


def _is_listed(place: Path) -> bool:
    """By its exact name, also where case doesn't count."""
    return os.path.lexists(place) and place.name in os.listdir(place.parent)


def _move(source: Path, target: Path) -> None:
    # Where case doesn't count, a name that differs only in case is the source itself.
    if os.path.lexists(target) and (_is_listed(target) or str(source).casefold() != str(target).casefold()):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
    target.parent.mkdir(parents=True, exist_ok=True)
    patiently(os.rename, source, target)


def _put(place: Path, content: Content | None, name: str) -> None:
    if Path(os.path.realpath(place.parent)) != place.parent:
        raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR))
    if content is None:
        patiently(os.unlink, place)
    elif content.link is None:
        write_atomically(place, content.data, name=name, make_folders=True, mode=content.mode, follow=False)
    else:
        place.parent.mkdir(parents=True, exist_ok=True)
        temporary = temporary_beside(place)
        temporary.symlink_to(content.link, os.path.isdir(place.parent / content.link))
        try:
            patiently(os.replace, temporary, place)
        except OSError:
            temporary.unlink()
            raise


def _remove_empty(folders: list[Path]) -> None:
    for folder in folders:
        if Path(os.path.realpath(folder)) == folder:
            with suppress(OSError):  # a folder that holds anything stays
                folder.rmdir()
