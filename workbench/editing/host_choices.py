"""What the window offers for a host's stack: the hosts, working directories, open files and folders to allow."""

import posixpath
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from workbench.editing.name_ranking import rank
from workbench.files.globs import clean_path, is_outside
from workbench.i18n import tr
from workbench.model.project import Project, StackEntry
from workbench.model.selection import Selection
from workbench.shortening import shortened

MOST_ROWS = 100
_JOIN_LATER = ("rule", "fragment", "skill")  # of a subfolder, once the agent reads a file there


class PathChoice(NamedTuple):
    path: str
    detail: str = ""


def host_entries(project: Project, selection: Selection) -> dict[str, str]:
    """The entry of each host's stack, with its title. The folder's own prompts come first, if it has any."""
    hosts = {entry: stack.title for entry, stack in project.stacks.items() if not stack.agent}
    own = next((entry for entry in project.entries if entry not in project.stacks), "")
    has_own = own and (selection.stacks_first or own == project.entries[0])
    return {own: tr("Own prompts"), **hosts} if has_own else hosts


def folder_choices(project: Project, stack: StackEntry, paths: Iterable[str], query: str) -> list[PathChoice]:
    """The top, then the folders that bring in further files, then all others."""
    brings: dict[str, list[str]] = {".": []}
    for file, values in sorted(stack.sent_with.items()):
        if "cwd" in values:
            brings.setdefault(values["cwd"], []).append(file)
    folders = {posixpath.dirname(path) for path in paths}
    folders = {parent.as_posix() for folder in folders for parent in (PurePath(folder), *PurePath(folder).parents)}
    return _found(project, brings, sorted(folders, key=_hidden_last), query)


def file_choices(
    project: Project, stack: StackEntry, paths: Sequence[str], chosen: Sequence[str], query: str
) -> list[PathChoice]:
    """The open files, then one for each way to bring in further files, then all others. Any path can be typed."""
    brings: dict[str, list[str]] = {path: [] for path in chosen}
    for file, values in sorted(stack.sent_with.items()):
        if "open_files" not in values and file in project.files and project.files[file].kind not in _JOIN_LATER:
            continue
        inside = (path for path in paths if path.startswith(f"{values['cwd']}/") and "/." not in path)
        for path in values.get("open_files") or [next(inside, file)]:
            brings.setdefault(path, []).append(file)
    found = _found(project, brings, sorted(paths, key=_hidden_last), query)
    typed = clean_path(query)
    is_new = "." in typed[1:] and not is_outside(typed) and all(choice.path != typed for choice in found)
    return [*found, PathChoice(typed, tr("as typed"))] if is_new else found


def outermost(folders: Sequence[str]) -> list[str]:
    """Without those that lie in one of the others' hidden folders, as ~/.claude/skills does in ~/.claude."""
    hidden = [PurePath(folder) for folder in folders if PurePath(folder).name.startswith(".")]
    return [folder for folder in folders if not any(each in PurePath(folder).parents for each in hidden)]


def _hidden_last(path: str) -> tuple[bool, int, str]:
    return path.startswith("."), path.count("/"), path


def _found(project: Project, brings: dict[str, list[str]], others: list[str], query: str) -> list[PathChoice]:
    paths = list(dict.fromkeys([*brings, *others]))
    choices = []
    for path in (paths[index] for index in rank(query, paths, MOST_ROWS)):
        names = shortened(", ".join(map(project.label, brings.get(path, ()))), 200)
        choices.append(PathChoice(path, tr("brings in {files}", files=names) if names else ""))
    return choices
