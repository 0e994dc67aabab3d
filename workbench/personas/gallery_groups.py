"""Sorting the gallery's files into groups by kind and origin, and telling namesakes apart."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate

from workbench.files.tree import Tree
from workbench.hosts.file_kinds import is_candidate, short_labels
from workbench.i18n import mark, tr
from workbench.model.listings import Shelf, shelf_of
from workbench.model.project import Project
from workbench.personas.starters import home_of
from workbench.personas.summaries import Summary, listed

_TITLES = {"persona": mark("Personas"), "skill": mark("Skills"), "rule": mark("Rules")}
_MOST_ORIGINS = 8


@dataclass
class Group:
    title: str
    folded: bool = False  # at first
    kinds: dict[str, str] = field(default_factory=dict)  # by path


def groups_of(project: Project, shelved: Mapping[str, str]) -> list[Group]:
    """What the host loads comes first. `shelved` is what `shelved_files` found."""
    kinds, groups = listed(project), dict[str, Group]()
    origins = _origins({path: kind for path, kind in kinds.items() if path not in project.listings})
    for path, kind in kinds.items():
        listing = project.listings.get(path)
        title = listing.group if listing else " · ".join(filter(None, (tr(_TITLES[kind]), origins[path])))
        groups.setdefault(title, Group(title, bool(listing and listing.folded))).kinds[path] = kind
    loaded = sorted(groups.values(), key=lambda group: group.folded)
    aside: dict[str, Group] = {}
    for shelf, paths in _by_shelf(project.shelves, shelved):
        aside.setdefault(shelf.group, Group(shelf.group, True)).kinds.update({path: shelved[path] for path in paths})
    return [*loaded, *sorted(aside.values(), key=lambda group: group.title)]


def shelved_files(tree: Tree, shelves: Iterable[Shelf]) -> dict[str, str]:
    """The agents, skills and rules in folders that are set aside, by their paths alone."""
    folders, found = tuple(shelf.folder for shelf in shelves), {}
    for path in tree.paths():
        if path.endswith((".md", ".mdc")) and path.startswith(folders):
            folder, name = posixpath.split(path)
            kind = {"agents": "persona", "personas": "persona", "rules": "rule"}.get(posixpath.basename(folder))
            if name == "SKILL.md" or (kind and "/skills/" not in path and is_candidate(path)):
                found[path] = "skill" if name == "SKILL.md" else kind or ""
    return found


def told_apart(summaries: Iterable[Summary]) -> dict[str, str]:
    """For each file that looks like another, the part of its path that differs."""
    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    for summary in summaries:
        alike[summary.name.casefold(), summary.tag].append(summary.path)
    labels: dict[str, str] = {}
    for whole in (short_labels(paths) for paths in alike.values() if paths[1:]):
        firsts = {path: label.partition("/")[0] for path, label in whole.items()}
        labels.update(firsts if len(set(firsts.values())) == len(firsts) else whole)
    return labels


def _origins(kinds: Mapping[str, str]) -> dict[str, str]:
    """The folder in which each file is kept, where its kind is kept in a few."""
    origins = dict.fromkeys(kinds, "")
    for kind in _TITLES:
        homes = {path: home_of(path)[0] if "/" in path else "" for path in kinds if kinds[path] == kind}
        kept = set(homes.values()) - {""}
        # A skill inside another skill is kept where that one is.
        homes = {path: _outermost(home, kept) for path, home in homes.items()}
        tops = {path: home.partition("/")[0] for path, home in homes.items()}
        origins.update(next((each for each in (homes, tops) if 1 < len(set(each.values())) <= _MOST_ORIGINS), {}))
    return origins


def _outermost(folder: str, among: set[str]) -> str:
    above = accumulate(folder.split("/"), lambda outer, name: f"{outer}/{name}")
    return next((each for each in above if each in among), folder)


def _by_shelf(shelves: tuple[Shelf, ...], paths: Iterable[str]) -> Iterable[tuple[Shelf, list[str]]]:
    found: dict[Shelf, list[str]] = defaultdict(list)
    for path in paths:
        if shelf := shelf_of(shelves, path):
            found[shelf].append(path)
    return found.items()
