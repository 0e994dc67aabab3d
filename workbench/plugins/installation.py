"""Copying a package into the workspace, and finding those that are there."""

import os
import posixpath
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from workbench.editing.workspace_paths import entry_of, free_entry, typed_path, within
from workbench.errors import FileError
from workbench.files.disk import DiskTree
from workbench.files.listing import is_litter
from workbench.files.saving import TEMPORARY_SUFFIX, write_error
from workbench.hosts.registry import PLUGIN_LISTINGS
from workbench.i18n import tr
from workbench.model.project import MANIFEST
from workbench.plugins.destinations import Placement
from workbench.plugins.package import SKILL, Package


def taken_targets(disk: DiskTree, package: Package, placement: Placement) -> tuple[str, ...]:
    """What would have to go first. Raises `FileError` for a place that the package can't have."""
    taken = []
    for target in placement.targets:
        entry = entry_of(disk, typed_path(target))
        if target.casefold() == MANIFEST or any(map(is_litter, target.split("/"))):
            raise FileError(tr("A skill or plugin can't go there."), tr("Choose another folder."), file=target)
        if package.source.is_relative_to(entry) or entry.is_relative_to(package.source):
            raise FileError(tr("The folder to add is already there."), tr("Choose another folder."), file=target)
        if os.path.lexists(entry):
            taken.append(target)
        else:
            free_entry(disk, target)
    return tuple(taken)


def install(disk: DiskTree, package: Package, placement: Placement) -> None:
    """All of it arrives or none does, and nothing is overwritten. Raises `FileError`."""
    entries = {target: free_entry(disk, typed_path(target)) for target in placement.targets}
    arrived: list[tuple[Path, Path]] = []
    try:
        with tempfile.TemporaryDirectory(TEMPORARY_SUFFIX, ".", disk.root, ignore_cleanup_errors=True) as name:
            for path, target in placement.files(package).items():
                staged = Path(name, target)
                staged.parent.mkdir(parents=True, exist_ok=True)
                with staged.open("xb") as file:
                    file.write(package.tree.read_bytes(path))
                if path in package.executables:
                    staged.chmod(staged.stat().st_mode | 0o100)
            try:
                for target, entry in entries.items():
                    entry.parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(Path(name, target), entry)
                    arrived.append((entry, Path(name, target)))
            except OSError:
                for entry, staged in arrived:
                    shutil.move(entry, staged)
                raise
    except OSError as error:
        raise write_error(error, placement.targets[0]) from error


def installed(paths: Iterable[str]) -> dict[str, bool]:
    """The folder of each skill and plugin among these files, and whether it is a skill."""
    found = {}
    for path in paths:
        if path.endswith("/" + SKILL):
            found[posixpath.dirname(path)] = True
        elif path.endswith(tuple("/" + manifest for manifest in PLUGIN_LISTINGS)):
            found.setdefault(path.rsplit("/", 2)[0], False)
    return dict(sorted(found.items()))


def holder_of(path: str, folders: Iterable[str]) -> str | None:
    """The innermost of these folders that holds a file."""
    return max((folder for folder in folders if within(path, folder)), key=len, default=None)
