"""The entry picker's rows: the best guesses, then prompts before other entries, by folder or container."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from workbench.editing.name_ranking import rank
from workbench.files.entry_names import file_of, split_entry
from workbench.model.project import Project


class Group(NamedTuple):
    place: str  # a folder, ending in `/`, or a container, ending in `#`; empty for the workspace's own folder
    are_prompts: bool
    paths: list[str]
    are_contenders: bool = False  # they come from any place


def group_entries(project: Project, paths: Sequence[str], query: str = "") -> list[Group]:
    """`paths` are ranked. A group stands where its best entry would."""
    contenders = [] if query.strip() else list(project.contenders)
    prompts, places = set(project.prompts), _places(paths)
    groups: dict[tuple[str, bool], list[str]] = {}
    for path in sorted(_matching(project, paths, query), key=lambda path: path not in prompts):
        if path not in contenders:
            groups.setdefault((places[path], path in prompts), []).append(path)
    first = [Group("", True, contenders, are_contenders=True)] if contenders else []
    return first + [Group(place, are_prompts, members) for (place, are_prompts), members in groups.items()]


def _matching(project: Project, paths: Sequence[str], query: str) -> list[str]:
    """Scattered letters fit most long paths, so they count only when no path holds the words whole."""
    words = query.casefold().replace("\\", "/").split()
    names = {path: f"{path} {project.label(path)}" if path in project.stacks else path for path in paths}
    whole = [path for path in paths if all(word in names[path].casefold() for word in words)] or paths
    return [whole[index] for index in rank(query, [names[path] for path in whole], len(whole))]


def _places(paths: Sequence[str]) -> dict[str, str]:
    """A container with several entries is a place of its own."""
    strings = Counter(file for file, key in map(split_entry, paths) if key)
    shared = {path: f"{file_of(path)}#" for path in paths if path != file_of(path) and strings[file_of(path)] > 1}
    folders = _folders([path for path in paths if path not in shared])
    return shared | {path: folder and f"{folder}/" for path, folder in folders.items()}


def _folders(paths: Sequence[str]) -> dict[str, str]:
    """A folder with one entry, such as a skill's, joins its parent: a heading for each row would help nobody."""
    own = {path: posixpath.dirname(file_of(path)) for path in paths}
    sizes = Counter(own.values())
    above = {path: posixpath.dirname(folder) if sizes[folder] == 1 else folder for path, folder in own.items()}
    joined = Counter(above.values())
    return {path: folder if joined[folder] > 1 else own[path] for path, folder in above.items()}
