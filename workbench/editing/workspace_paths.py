"""Checking a path that the user typed, and finding its place inside the workspace."""

import os
import posixpath
import re
from dataclasses import replace
from itertools import count
from pathlib import Path

from workbench.errors import FileError
from workbench.files import globs
from workbench.files.disk import DiskTree
from workbench.files.entry_names import file_of
from workbench.i18n import tr
from workbench.model.project import Project
from workbench.model.selection import FromFile, Selection

# Prompt folders travel between systems, so a new name has to suit Windows too.
_FORBIDDEN = re.compile(r'[<>:"|?*\x00-\x1f]')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)


def typed_path(typed: str) -> str:
    """A relative path with `/`. Raises `FileError` for one that can't name a file of the workspace."""
    path = globs.clean_path(typed)
    if path == ".":
        raise FileError(tr("The name is empty."), tr("Type a name, such as rules.md."))
    if path.startswith("/") or path.split("/")[0] == ".." or re.match(r"[A-Za-z]:", path):
        raise FileError(tr("This path is outside the workspace."), tr("Give a path inside the folder."), file=path)
    if found := _FORBIDDEN.search(path):
        raise FileError(
            tr("A name can't hold {character}.", character=repr(found[0])), tr("Choose another name."), file=path
        )
    if any(_DEVICE.fullmatch(part) or part.endswith((".", " ")) for part in path.split("/")):
        raise FileError(tr("Windows can't store this name."), tr("Choose another name."), file=path)
    return path


def free_entry(disk: DiskTree, path: str, moving: str = "") -> Path:
    """The place for a new file. `moving` may hold it already, where only the case of its name changes."""
    target = disk.entry(path)
    recased = path != moving and path.casefold() == moving.casefold()
    if os.path.lexists(target) and not (recased and target.name not in os.listdir(target.parent)):
        raise FileError(tr("This name is taken."), tr("Choose another name."), file=path)
    if any(os.path.isfile(parent) for parent in target.parents):
        raise FileError(tr("Part of this path is a file, not a folder."), tr("Choose another name."), file=path)
    if moving and path.startswith(moving + "/"):
        raise FileError(tr("A folder can't move into itself."), tr("Choose another name."), file=path)
    return target


def within(path: str, place: str) -> bool:
    """Whether `path` is the file `place`, a string in it, or lies in the folder `place`. All lies in ""."""
    return not place or path == place or path.startswith(place + "/") or file_of(path) == place


def moved_path(path: str, old: str, new: str) -> str:
    """Where `path` is once the file or folder `old` is called `new`."""
    return new + path[len(old) :] if within(path, old) else path


def moved_selection(selection: Selection, old: str, new: str, project: Project | None = None) -> Selection:
    """With `project`, an entry that was in use for its rank is now chosen, since its new name may rank lower."""
    best = project.entries[0] if project and project.entries and not project.entry_mode else ""
    if not selection.entry and within(best, old):
        selection = replace(selection, entry=best)
    values = {
        name: FromFile(moved_path(value.path, old, new)) if isinstance(value, FromFile) else value
        for name, value in selection.values.items()
    }
    entry, persona = (path and moved_path(path, old, new) for path in (selection.entry, selection.persona))
    return replace(selection, entry=entry, persona=persona, values=values)


def spare_name(disk: DiskTree, path: str, word: str) -> str:
    """A name beside `path` that isn't taken, such as `rules-copy.md` or `rules-copy-2.md`."""
    stem, suffix = posixpath.splitext(path)
    names = (f"{stem}-{word}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    return next(name for name in names if not os.path.lexists(disk.root / name))


def suggested_fragment(disk: DiskTree, beside: str, text: str) -> str:
    """A path for a new fragment, named after its first words."""
    words = re.findall(r"[^\W_]+", re.sub(r"\{[{%#].*?[}%#]\}", "\n", text[:500]).strip().partition("\n")[0])
    suffix = "".join(Path(beside).suffixes[-2:]).replace(".tpl", ".md") or ".md"
    path = posixpath.join(posixpath.dirname(beside), ("-".join(words[:3]).lower()[:32] or "fragment") + suffix)
    return spare_name(disk, path, "new") if os.path.lexists(disk.root / path) else path
