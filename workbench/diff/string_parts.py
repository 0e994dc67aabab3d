"""The strings of a container that differ between two trees, each as parts. The code round them is no change."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from workbench.containers.agent_records import agent_texts
from workbench.containers.registry import container_of, contents_of
from workbench.containers.segments import Segment
from workbench.containers.strings import embedded_in, has_entry, strings_in
from workbench.diff.file_parts import FileParts, Part
from workbench.errors import WorkbenchError
from workbench.files.entry_names import file_of, split_entry
from workbench.files.tree import Tree
from workbench.hosts.file_kinds import PROMPT_FOLDER, skill_folders
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.project.string_entries import holds_strings
from workbench.project.template_source import source_of
from workbench.templating.contained.contained_source import ContainedSource, read_contained


class ChangedString(NamedTuple):
    entry: str
    sides: tuple[FileParts, FileParts]
    readers: frozenset[str]  # the entries that are this string, or embed it


def is_read_by_string(path: str, trees: Sequence[Tree], projects: Sequence[Project]) -> bool:
    """Otherwise the whole file counts, as a skill's script or a slot's value does."""
    if not any(holds_strings(project, path) for project in projects):
        return False
    if any(path in project.common_reads and not _listed_in(project, path) for project in projects):
        return False
    is_in_skill = path.startswith(skill_folders({each for tree in trees for each in tree.paths()}))
    return not is_in_skill or any(_listed_in(project, path) for project in projects)


def changed_strings(path: str, trees: Sequence[Tree], projects: Sequence[Project]) -> Iterator[ChangedString]:
    readers: dict[str, dict[str, None]] = {}
    for tree, project in zip(trees, projects, strict=True):
        for entry in project.entries:
            if split_entry(entry)[1] and path in project.reach(entry):
                for string in (entry, *embedded_in(tree, entry)):
                    readers.setdefault(string, {})[entry] = None
        listed = [entry for entry in project.entries if file_of(entry) == path]
        readers = {**{entry: {} for entry in _prose_strings(tree, path, listed)}, **readers}
    for entry, users in readers.items():
        if file_of(entry) == path and len({_spelling(tree, entry) for tree in trees}) > 1:
            old, new = (_parts(tree, project, entry, users) for tree, project in zip(trees, projects, strict=True))
            yield ChangedString(entry, (old, new), frozenset(users))


def _listed_in(project: Project, path: str) -> bool:
    return any(entry.startswith(f"{path}#") for entry in project.entries)


def _prose_strings(tree: Tree, path: str, listed: Collection[str]) -> Iterator[str]:
    """Any sentence may reach a model in a file that is named for prompts, and in data beside a prompt."""
    is_named, is_code = PROMPT_FOLDER.search(path), container_of(path).is_code
    holders = {split_entry(entry)[1].rpartition(".")[0] for entry in listed}
    yield from agent_texts(tree, path) if listed else ()
    for string in strings_in(path, tree.text(path) or "") if is_named or not is_code else ():
        if not is_named and string.key.rpartition(".")[0] not in holders:
            continue
        # Docstrings and the messages of logs and errors have no name.
        if string.definition.name and (len(string.text.split()) > 1 or not string.text.isascii()):
            yield string.entry


def _spelling(tree: Tree, entry: str) -> str | None:
    path, key = split_entry(entry)
    text = tree.text(path) or ""
    definition = contents_of(path, text).definitions.get(key)
    return text[definition.start : definition.end] if definition else None


def _parts(tree: Tree, project: Project, entry: str, readers: Collection[str]) -> FileParts:
    """A constant is read in the dialect of what embeds it."""
    text = tree.text(file_of(entry)) or ""
    try:
        reader = entry if entry in readers else next((each for each in readers if has_entry(tree, each)), entry)
        source = read_contained(tree, entry, source_of(tree, project, reader).dialect)
    except WorkbenchError as error:
        fault = error.finding if error.rule in ("syntax", "limit") else None
        return FileParts(text, (Part("comment", 0, len(text)),), error=fault)
    parts = sorted(set(_own_parts(source)), key=lambda part: part.start)
    edges = pairwise([Part("tag", 0, 0), *parts, Part("tag", len(text), len(text))])
    code = [Part("comment", one.end, other.start) for one, other in edges if one.end < other.start]
    ordered = tuple(sorted([*parts, *code], key=lambda part: part.start))
    return FileParts(text, ordered, None if source.error else source, source.error)


def _own_parts(source: ContainedSource) -> Iterator[Part]:
    decoded = source.decoded
    if source.error:
        yield from _runs([segment for segment in decoded.segments if not segment.via])
        return
    sites = {start: site for site, start in enumerate(decoded.tag_starts, 1)}
    for (kind, start, end), placed in zip(decoded.pieces, source.pieces, strict=True):
        segments = list(decoded.cut(start, end))
        yield from (Part("tag", each.via[0].start, each.via[0].end) for each in segments if each.via)
        own = [segment for segment in segments if not segment.via]
        if kind in ("text", "escape"):
            yield from _runs(own)
        elif own and kind != "comment" and placed.start < placed.end:
            yield Part("tag", placed.start, placed.end, sites.get(start, 0))


def _runs(segments: list[Segment]) -> list[Part]:
    """Prose, from one pair of quotes or one hole to the next."""
    runs: list[Part] = []
    for segment in segments:
        if runs and runs[-1].end == segment.start:
            runs[-1] = runs[-1]._replace(end=segment.end)
        else:
            runs.append(Part("prose", segment.start, segment.end))
    return runs


def with_all_strings(tree: Tree, selection: Selection) -> Project:
    """The project of the selection, which also knows the files of the strings that aren't chosen."""
    project = discover(tree, selection)
    if not any(split_entry(entry)[1] for entry in project.entries):
        return project
    whole = discover(tree, selection, every_entry=True)
    return replace(project, files={**whole.files, **project.files}, includes={**whole.includes, **project.includes})
