"""What can be found in the strings of a container without rendering them. The code round them isn't checked."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from workbench.checks import comments, no_effect, template_faults, unfilled_slots, unknown_slots, whitespace
from workbench.checks.fix_screening import screened
from workbench.containers.registry import contents_of
from workbench.containers.strings import embedded_in
from workbench.errors import WorkbenchError
from workbench.files.entry_names import split_entry
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.model.project import Project
from workbench.project.template_source import source_of
from workbench.templating.contained.contained_source import ContainedSource


def string_sources(tree: Tree, project: Project, entries: Iterable[str]) -> Iterator[ContainedSource]:
    """Of those that are strings. One that can't be read is reported where it is rendered."""
    for entry in entries:
        with suppress(WorkbenchError):
            if split_entry(entry)[1] and isinstance(source := source_of(tree, project, entry), ContainedSource):
                yield source


def faults_of(source: ContainedSource, tree: Tree, project: Project) -> Iterator[Finding]:
    return map(source.placed, template_faults.template_faults(source.decoded, tree, project.names))


def findings_of(source: ContainedSource, tree: Tree, project: Project, known: Collection[str]) -> Iterator[Finding]:
    """The rules of templates look at the decoded text. `known` are the names that have a value or a declaration."""
    decoded = source.decoded
    slots = {*known, *(use.path[0] for use in decoded.outline.uses)}
    with_fixes = [
        *comments.commented_slots(decoded, project.persona_slot),
        *comments.swallowed_text(decoded),
        *(unfilled_slots.unfilled_slots(decoded, slots) if decoded.sites and decoded.dialect.has_blocks else ()),
    ]
    found = [
        *(screened(finding, decoded, project, known) for finding in with_fixes),
        *(() if decoded.holes else whitespace.glued_lines(decoded, lambda name: False)),
        *(finding for finding in unknown_slots.unknown_slots([decoded], known) if not decoded.holes),
        *no_effect.without_effect({decoded.path: decoded}, tree, project),
    ]
    return map(source.placed, found)


def within_strings(findings: Collection[Finding], tree: Tree, project: Project, path: str) -> Iterator[Finding]:
    """Those of a container's findings that lie in a string which is an entry, or which one embeds."""
    if not findings:
        return
    readers = [entry for entry in project.entries if split_entry(entry)[1] and path in project.reach(entry)]
    strings = (split_entry(each) for entry in readers for each in (entry, *embedded_in(tree, entry)))
    definitions = contents_of(path, tree.text(path) or "").definitions
    ranges = [each for file, key in strings if file == path and key in definitions for each in definitions[key].ranges]
    yield from (finding for finding in findings if any(start <= finding.start < end for start, end in ranges))
