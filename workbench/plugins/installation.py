"""Copying a package into the workspace, and finding those that are there."""

import os
import posixpath
from collections.abc import Iterable

from workbench.editing.workspace_paths import free_entry, typed_path, within
from workbench.errors import FileError
from workbench.files.disk import DiskTree
from workbench.files.listing import is_litter
from workbench.files.tree import Tree
from workbench.files.write_plan import Write, carry_out
from workbench.hosts.registry import PLUGIN_LISTINGS
from workbench.i18n import tr
from workbench.model.project import MANIFEST
from workbench.personas.creation import registration, text_write
from workbench.plugins.destinations import Placement
from workbench.plugins.package import SKILL, Package


def taken_targets(disk: DiskTree, package: Package, placement: Placement) -> tuple[str, ...]:
    """What would have to go first. Raises `FileError` for a place that the package can't have."""
    taken = []
    for target in placement.targets:
        entry = disk.entry(typed_path(target))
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
    for target in placement.targets:
        free_entry(disk, typed_path(target))
    steps = [
        Write(target, package.tree.read_bytes(path), 0o755 if path in package.executables else None)
        for path, target in placement.files(package).items()
    ]
    for path, text in registrations(disk, package, placement).items():
        steps.append(text_write(disk, path, text))
    carry_out(disk, tr("Add {name}", name=placement.targets[0]), steps)


def registrations(tree: Tree, package: Package, placement: Placement) -> dict[str, str]:
    """The new texts of the lists in which a host has to find the package."""
    whole = [target for part, target in placement.moves if not part and package.settings]
    return {path: text for target in whole for path, text in registration(tree, target, package.settings).items()}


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
