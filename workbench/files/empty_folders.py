"""A folder's files and its empty subfolders, for the Files tab."""

import os
import posixpath
from collections.abc import Iterator

from workbench import limits
from workbench.files.disk import DiskTree
from workbench.files.listing import is_litter


def empty_folders(disk: DiskTree) -> Iterator[str]:
    """Each ends in `/`. An unlisted folder that holds files is an ignored one, and isn't entered."""
    listed = {""}
    for path in disk.paths():
        while (path := posixpath.dirname(path)) not in listed:
            listed.add(path)
    pending = list(listed)
    for _ in range(limits.FILES_SCANNED):
        if not pending:
            return
        folder = pending.pop()
        try:
            with os.scandir(disk.root / folder) as scan:
                entries = [entry for entry in scan if not is_litter(entry.name)]
        except OSError:
            continue
        inner = [posixpath.join(folder, entry.name) for entry in entries if entry.is_dir(follow_symlinks=False)]
        if folder in listed or len(inner) == len(entries):
            pending += (path for path in inner if path not in listed)
        if folder and not entries:
            yield folder + "/"


def list_folder(disk: DiskTree) -> tuple[str, ...]:
    """The files, and the empty folders with a `/` at their end, sorted."""
    return tuple(sorted((*disk.paths(), *empty_folders(disk))))
