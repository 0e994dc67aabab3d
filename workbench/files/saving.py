"""Atomic writes: a file holds either its old bytes or its new ones."""

import contextlib
import errno
import os
import secrets
import stat
import time
from collections.abc import Callable
from pathlib import Path

from workbench.errors import FileError
from workbench.i18n import tr

TEMPORARY_SUFFIX = ".workbench-tmp"

_IN_USE = (32, 33)  # Windows' sharing and lock violations
_MAYBE_IN_USE = (5, *_IN_USE)  # replacing an open file gives "access denied"
_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.5)


def write_atomically(
    path: Path, data: bytes, *, name: str = "", make_folders: bool = False, mode: int | None = None, follow: bool = True
) -> None:
    """Keeps permissions; a new file gets `mode`. A user's file is written through `write_plan`, which calls this.

    `name` is what an error calls the file. Without `follow`, a link is replaced, and its target left.
    """
    target = Path(os.path.realpath(path)) if follow else path
    temporary = temporary_beside(target)
    try:
        if make_folders:
            target.parent.mkdir(parents=True, exist_ok=True)
        old = target.stat() if target.exists() and not target.is_symlink() else None
        # A rename would replace a read-only file without a word.
        if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        with open(temporary, "xb") as file:
            if old:
                _copy_access(old, temporary)
            elif mode is not None:
                _set_mode(temporary, mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        patiently(os.replace, temporary, target)
    except OSError as error:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise write_error(error, name or str(path)) from error


def temporary_beside(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(4)}{TEMPORARY_SUFFIX}")


def patiently(operation: Callable[..., object], *paths: Path) -> None:
    """On Windows, a file can't be replaced while a virus scanner, an indexer or a sync client has it open."""
    for pause in _PAUSES:
        try:
            operation(*paths)
            return
        except OSError as error:
            if getattr(error, "winerror", None) not in _MAYBE_IN_USE:
                raise
        time.sleep(pause)
    try:
        operation(*paths)
    except OSError as error:
        if getattr(error, "winerror", None) in _MAYBE_IN_USE:
            raise OSError(errno.EBUSY, os.strerror(errno.EBUSY)) from error
        raise


def _copy_access(old: os.stat_result, path: Path) -> None:
    if hasattr(os, "chown"):
        with contextlib.suppress(OSError):
            os.chown(path, old.st_uid, old.st_gid)
    _set_mode(path, stat.S_IMODE(old.st_mode))


def _set_mode(path: Path, mode: int) -> None:
    with contextlib.suppress(OSError):  # some file systems have no permissions
        os.chmod(path, mode)


def write_error(error: OSError, name: str) -> FileError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        cause, remedy = tr("The disk is full."), tr("Free some space and save again.")
    elif error.errno == errno.EBUSY or getattr(error, "winerror", None) in _IN_USE:
        cause, remedy = tr("Another program is using this file."), tr("Close it there, and try again.")
    elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        cause, remedy = tr("The file or its folder is read-only."), tr("Make it writable and save again.")
    elif error.errno in (errno.ENOENT, errno.ENOTDIR):
        cause, remedy = tr("Its folder doesn't exist."), tr("Put the folder back, or save elsewhere.")
    else:
        cause = tr("It can't be written: {reason}.", reason=error.strerror or error)
        remedy = tr("Save it elsewhere.")
    return FileError(cause, remedy, file=name)
