"""Strings of containers among a project's entries. Only those that are asked for are parsed."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

from workbench.containers.agent_records import agent_texts
from workbench.containers.registry import container_of
from workbench.containers.strings import embedded_in, strings_in
from workbench.files.entry_names import file_of, is_container, split_entry
from workbench.files.globs import is_outside
from workbench.files.tree import OverlayTree, Tree
from workbench.hosts.survey import Survey, outlined
from workbench.i18n import tr
from workbench.model.project import MANIFEST, Project, PromptFile
from workbench.project.record_lists import first_record
from workbench.templating.contained.contained_source import ContainedSource
from workbench.templating.contained.hole_tags import is_computed, slot_name

_SHORTEST_IN_DATA = 200  # characters. A data file without so long a string is previewed whole


def best_string(tree: Tree, project: Project, entry: str) -> str:
    """A container that is named alone stands for its best string. Any other entry stands for itself."""
    if split_entry(entry)[1]:
        return first_record(tree, entry)
    if not is_container(entry) or entry == MANIFEST or is_outside(entry):
        return entry
    if listed := next((each for each in project.entries if file_of(each) == entry), None):
        return listed
    shortest = 1 if container_of(entry).is_code else _SHORTEST_IN_DATA
    strings = [] if tree.is_private(entry) else strings_in(entry, tree.text(entry) or "", shortest)
    strings = [string for string in strings if string.definition.place != "docstring"]
    return max(strings, key=lambda string: len(string.text)).entry if strings else entry


def with_strings(tree: Tree, survey: Survey, project: Project, entries: Iterable[str]) -> tuple[Survey, Project]:
    """Copies that know the tags of the strings among these entries, and the files that those are made of."""
    strings = [entry for entry in entries if split_entry(entry)[1] and tree.exists(file_of(entry))]
    if not strings:
        return survey, project
    survey = replace(survey, kinds={**survey.kinds}, sources={**survey.sources}, includes={**survey.includes})
    for entry in strings:
        if entry not in survey.sources:
            survey.read_as(tree, project.dialect_of(entry), entry, survey.sources)
    read = sorted(path for path in survey.reach(*strings) - project.files.keys() if path in survey.kinds)
    files = {path: PromptFile(path, survey.kinds[path], path, path in survey.sources) for path in read}
    return survey, replace(
        project,
        read_strings=tuple(dict.fromkeys(strings)),
        entries=tuple(dict.fromkeys([*project.entries, *strings])),
        files={**project.files, **files},
        includes={**project.includes, **survey.includes},
    )


def with_computed_slots(survey: Survey, project: Project) -> Project:
    """Each slot that stands for a computation says which."""
    sources = (source for source in survey.sources.values() if isinstance(source, ContainedSource))
    holes = (hole for source in sources for hole in source.decoded.holes.values() if hole.kind in ("hole", "if"))
    codes = {slot_name(hole.expression): hole.expression for hole in holes if is_computed(hole)}
    slots = tuple(
        replace(slot, description=tr("Computed when the program runs: {code}", code=codes[slot.name]))
        if slot.name in codes and not slot.description
        else slot
        for slot in project.slots
    )
    return replace(project, slots=slots) if codes else project


def strings_of(tree: Tree, project: Project) -> list[str]:
    """The entries that are strings, the other texts of their agents, and the constants that they embed."""
    strings = [entry for entry in project.entries if split_entry(entry)[1]]
    strings += [entry for path in project.agent_files for entry in agent_texts(tree, path)]
    return list(dict.fromkeys(each for entry in strings for each in (entry, *embedded_in(tree, entry))))


def holds_strings(project: Project, path: str) -> bool:
    """Whether a file matters for its strings alone, so that no edit of it changes what else the folder holds."""
    known = project.files.get(path)
    if not is_container(path) or path == MANIFEST or (known and known.template):
        return False
    return container_of(path).is_code or any(entry.startswith(f"{path}#") for entry in project.entries)


def changed_strings(tree: OverlayTree, saved: Project) -> frozenset[Hashable]:
    """What the unsaved edits change of the tags and files of the strings that `saved` has read."""
    edited = (entry for entry in saved.read_strings if not tree.edits.keys().isdisjoint(saved.includes[entry]))
    marks = ((_mark(tree, entry, saved), _mark(tree.base, entry, saved)) for entry in edited)
    return frozenset(now for now, then in marks if now != then)


def _mark(tree: Tree, entry: str, project: Project) -> Hashable:
    source = outlined(tree, entry, project.dialect_of(entry))
    return entry, source and source.skeleton, isinstance(source, ContainedSource) and source.string.files
