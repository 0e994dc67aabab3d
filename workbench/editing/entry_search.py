"""The entry picker's rows: prompts before other entries, by folder, and narrowed by what was typed."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from workbench.editing.name_ranking import rank
from workbench.model.project import Project


class Group(NamedTuple):
    folder: str  # empty for the workspace's own
    are_prompts: bool
    paths: list[str]


def group_entries(project: Project, paths: Sequence[str], query: str = "") -> list[Group]:
    """`paths` are ranked. A group stands where its best entry would."""
    prompts, folders = set(project.prompts), _folders(paths)
    groups: dict[tuple[str, bool], list[str]] = {}
    for path in sorted(_matching(paths, query), key=lambda path: path not in prompts):
        groups.setdefault((folders[path], path in prompts), []).append(path)
    return [Group(folder, are_prompts, members) for (folder, are_prompts), members in groups.items()]


def _matching(paths: Sequence[str], query: str) -> list[str]:
    """Scattered letters fit most long paths, so they count only when no path holds the words whole."""
    words = query.casefold().replace("\\", "/").split()
    whole = [path for path in paths if all(word in path.casefold() for word in words)] or paths
    return [whole[index] for index in rank(query, whole, len(whole))]


def _folders(paths: Sequence[str]) -> dict[str, str]:
    """A folder with one entry, such as a skill's, joins its parent: a heading for each row would help nobody."""
    own = {path: posixpath.dirname(path) for path in paths}
    sizes = Counter(own.values())
    above = {path: posixpath.dirname(folder) if sizes[folder] == 1 else folder for path, folder in own.items()}
    joined = Counter(above.values())
    return {path: folder if joined[folder] > 1 else own[path] for path, folder in above.items()}
