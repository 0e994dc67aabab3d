"""Atomic writes: a file holds either its old bytes or its new ones."""

import contextlib
import errno
import os
import secrets
import stat
from pathlib import Path

from workbench.errors import FileError
from workbench.i18n import tr

TEMPORARY_SUFFIX = ".workbench-tmp"


def write_atomically(path: Path, data: bytes, *, name: str = "", make_folders: bool = False) -> None:
    """Write through symlinks and keep permissions. `name` is what an error calls the file."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".{secrets.token_hex(4)}{TEMPORARY_SUFFIX}")
    try:
        if make_folders:
            target.parent.mkdir(parents=True, exist_ok=True)
        old = target.stat() if target.exists() else None
        # A rename would replace a read-only file without a word.
        if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        with open(temporary, "xb") as file:
            if old:
                _copy_access(old, temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except OSError as error:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise write_error(error, name or str(path)) from error


def _copy_access(old: os.stat_result, path: Path) -> None:
    if hasattr(os, "chown"):
        with contextlib.suppress(OSError):
            os.chown(path, old.st_uid, old.st_gid)
    with contextlib.suppress(OSError):  # some file systems have no permissions
        os.chmod(path, stat.S_IMODE(old.st_mode))


def write_error(error: OSError, name: str) -> FileError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        cause, remedy = tr("The disk is full."), tr("Free some space and save again.")
    elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        cause, remedy = tr("The file or its folder is read-only."), tr("Make it writable and save again.")
    elif error.errno in (errno.ENOENT, errno.ENOTDIR):
        cause, remedy = tr("Its folder doesn't exist."), tr("Put the folder back, or save elsewhere.")
    else:
        cause = tr("It can't be written: {reason}.", reason=error.strerror or error)
        remedy = tr("Save it elsewhere.")
    return FileError(cause, remedy, file=name)
