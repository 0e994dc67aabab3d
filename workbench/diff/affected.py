"""Which files differ between two trees, which prompts read them, and those prompts' combinations."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from workbench.containers.strings import has_entry
from workbench.diff.source_diff import content_of
from workbench.diff.text_diff import NEW, OLD
from workbench.files.disk import DiskTree
from workbench.files.globs import clean_path
from workbench.files.headers import data_format
from workbench.files.tree import OverlayTree, Tree
from workbench.hosts.file_kinds import PROMPT_FOLDER, is_repository, skill_folders
from workbench.hosts.file_places import is_guide, makes_no_prose, place_of, voice_of
from workbench.model.choices import entry_named
from workbench.model.project import MANIFEST, Project
from workbench.model.selection import FromFile, Selection
from workbench.project.discovery import discover
from workbench.project.manifest.effective import manifest_of
from workbench.sweep.axes import mode_axes, optional_axes
from workbench.sweep.cases import Case, every_case


@dataclass(frozen=True)
class Prompt:
    selection: Selection
    present: tuple[bool, bool]  # in each tree
    reads: frozenset[str]  # every file that it can read, in either
    name: str = ""  # what a label calls it; nothing, where it is the only one


class CasePair(NamedTuple):
    old: Case | None
    new: Case | None


def differing_paths(trees: Sequence[Tree], projects: Sequence[Project], selection: Selection) -> list[str]:
    """The prompt files whose bytes differ, and the other files that a program is likely to send to a model."""
    old, new = trees
    given = (clean_path(value.path) for value in selection.values.values() if isinstance(value, FromFile))
    paths = {MANIFEST, *given, *(path for project in projects for path in (*project.files, *project.in_prompts))}
    paths.update(filter(None, [selection.entry and clean_path(selection.entry)]))
    listed = set(old.paths()), set(new.paths())
    homes = frozenset(posixpath.dirname(path) for project in projects for path in project.prompts) - {""}
    beside = _beside_prompts(frozenset(listed[OLD] | listed[NEW]), homes)
    known = paths | beside
    for tree, own in zip(trees, listed, strict=True):
        # A version holds little but prompt files, so another file that it lacks was not necessarily absent.
        if not isinstance(tree, DiskTree | OverlayTree) and own <= known:
            beside &= own
    paths |= beside
    return sorted(path for path in paths if content_of(old, path) != content_of(new, path))


@lru_cache(maxsize=2)  # it is asked at each pause in typing, about the same files
def _beside_prompts(paths: frozenset[str], homes: frozenset[str]) -> frozenset[str]:
    """A skill's own files, files named for prompts, and data in a subfolder of prompts: code loads these."""
    skills, found = skill_folders(paths), []
    for path in paths:
        folder, name = posixpath.split(path)
        is_data = data_format(name) and (folder in homes or PROMPT_FOLDER.search(path))
        is_named = PROMPT_FOLDER.match(name) and name.endswith((".py", ".ts", ".js"))
        if path.startswith(skills) or is_data or is_named:
            found.append(path)
    return frozenset(found)


def is_no_prompt(path: str, trees: Sequence[Tree], projects: Sequence[Project]) -> bool:
    """That no prompt reads a file isn't enough, as code may load it. Its place or the manifest has to say so."""
    side = NEW if trees[NEW].exists(path) else OLD
    tree, project, old = trees[side], projects[side], projects[OLD]
    if path == MANIFEST or path in project.in_prompts or (path in old.in_prompts and path not in old.prompts):
        return False
    manifest = manifest_of(project)
    if manifest and manifest.prompts is not None and path in project.files:
        return not path.startswith(skill_folders(project.in_prompts))
    if path.startswith(tuple(filter(None, skill_folders(project.prompts)))):
        return False  # the agent reads whatever lies in a skill's folder
    repository = is_repository(tree.paths())
    if place_of(path) not in ("", "examples") or (repository and is_guide(path)):
        return True
    return path in project.files and makes_no_prose(path, voice_of(tree.text(path) or ""), repository)


def shared_entry(old: Project, new: Project) -> str | None:
    """An edit can change which entry ranks best. Unless a tree names its own, both render the new tree's."""
    if not _is_ranked(old, new):
        return None
    reranked = old.entries[0] != new.entries[0] and old.entries[0] in new.entries and new.entries[0] in old.entries
    return new.entries[0] if reranked else None


def _is_ranked(*projects: Project) -> bool:
    """Whether the best entry is discovery's choice in both trees."""
    return all(
        each.entries and not each.entry_mode and not ((own := manifest_of(each)) and own.entry) for each in projects
    )


def prompts_of(trees: Sequence[Tree], projects: Sequence[Project], selection: Selection) -> list[Prompt]:
    """Those of either tree, best first; or the one that `selection` names."""
    old, new = projects

    def prompt(entry: str, name: str) -> Prompt:
        present = (
            entry in old.stacks or has_entry(trees[OLD], entry),
            entry in new.stacks or has_entry(trees[NEW], entry),
        )
        reads = frozenset({entry, MANIFEST, *old.read_by(entry), *new.read_by(entry)})
        return Prompt(replace(selection, entry=entry), present if any(present) else (True, True), reads, name)

    if entry := entry_named(new, selection) or entry_named(old, selection):
        return [prompt(clean_path(entry), "")]
    best = [*new.entries[:1], *old.entries[:1]]
    # Where the best prompt was renamed, or the manifest names another, the two are compared with each other.
    by_name = _is_ranked(old, new) and best[0] != best[1] and (best[0] in old.entries or best[1] in new.entries)
    picked = (
        set()
        if by_name
        else {*best, *(path for each in projects if each.entry_mode for path in each.entry_of.values())}
    )
    others = [path for path in dict.fromkeys((*new.prompts, *old.prompts)) if path not in picked]
    several = len(others) + (not by_name) > 1
    found = [prompt(path, (new if path in new.entries else old).label(path) if several else "") for path in others]
    if by_name and found:
        return found
    reads = frozenset(
        {MANIFEST, *picked, *(path for each in projects for entry in picked for path in each.read_by(entry))}
    )
    name = (new if new.entries else old).label(best[0]) if several and best and not new.entry_mode else ""
    present = (bool(old.entries), bool(new.entries)) if best else (True, True)
    return [Prompt(selection, present, reads, name), *found]


def combinations_of(trees: Sequence[Tree], prompts: Sequence[Prompt], extra: Sequence[str]) -> list[list[CasePair]]:
    """For each prompt. Raises `UsageError` for too many, or for an `extra` axis that no prompt has."""
    projects = [[discover(tree, prompt.selection) for tree in trees] for prompt in prompts]
    offered = [[{axis.name for axis in optional_axes(each) + mode_axes(each)} for each in pair] for pair in projects]
    known = {name for pair in offered for names in pair for name in names}
    found = []
    for prompt, pair, names in zip(prompts, projects, offered, strict=True):
        # An axis that nothing has is left in, for `every_case` to refuse.
        sides = [
            every_case(
                pair[side], prompt.selection, [name for name in extra if name in names[side] or name not in known]
            )
            if prompt.present[side]
            else []
            for side in (OLD, NEW)
        ]
        found.append(list(_paired(*sides)))
    return found


def _paired(old: Sequence[Case], new: Sequence[Case]) -> Iterator[CasePair]:
    """Pairs agree on the axes that both trees have, so a new mode doesn't make every combination a new one."""
    shared = [name for name in new[0].modes if name in old[0].modes] if old and new else []
    groups: dict[tuple[str, ...], tuple[list[Case], list[Case]]] = {}
    for side, found in ((NEW, new), (OLD, old)):
        for combination in found:
            groups.setdefault(tuple(combination.modes[name] for name in shared), ([], []))[side].append(combination)
    for before, after in groups.values():
        for index in range(max(len(before), len(after))):
            yield CasePair(
                before[index % len(before)] if before else None, after[index % len(after)] if after else None
            )
