"""The least change to a selection under which a stretch of a file is rendered. Every answer has been rendered."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import islice
from typing import Any, Literal

from workbench.errors import WorkbenchError
from workbench.files.entry_names import file_of
from workbench.files.lines import line_at
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.choices import with_persona, with_scenario
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.project.template_source import source_of
from workbench.sweep.render_cache import render_of
from workbench.why.definitions import definitions_at, mentions
from workbench.why.include_graph import Hop, IncludeGraph, Route, tests_of
from workbench.why.search import assuming, changed_values, climbed, least, routes_of, supplied
from workbench.why.solver import Solver, with_changes
from workbench.why.subjects import Subject, quoted_in, stretch_of

_ROUTES_TRIED, _SOLUTIONS_TRIED, _SCENARIOS_TRIED, _PERSONAS_TRIED = 6, 8, 8, 4


@dataclass(frozen=True)
class Shown:
    selection: Selection
    values: dict[str, Any]  # those that the starting selection lacks or has otherwise, modes included
    assumed: tuple[str, ...] = ()  # the conditions that were taken as true


@dataclass(frozen=True)
class NotShown:
    kind: Literal["not-included", "uncalled-macro", "overridden-block", "error", "other"]
    reason: str


def show_text(tree: Tree, start: Selection, file: str, offset: int, end: int | None = None) -> Shown | NotShown:
    """Stays with the entry of `start`. Without `end`, the stretch is the rest of the line."""
    render = render_of(tree, start)
    if render.assembly.error:
        render = render_of(tree, replace(start, samples=True))
    graph = IncludeGraph(tree, render.project, render.assembly)
    if end is None:
        end = offset + len((tree.text(file) or "")[offset:].partition("\n")[0])
    subject = stretch_of(graph, file, offset, max(end, offset + 1))
    if subject.obstacle:
        return NotShown("other", subject.obstacle)
    routes = routes_of(graph, subject)[:_ROUTES_TRIED]
    if quoted := quoted_in(graph, subject, offset, end):
        result = _search(graph, quoted, [*_onwards(graph, routes), *routes], start, offset)
        if isinstance(result, Shown):
            return result
    return _search(graph, subject, routes, start, offset)


def _search(
    graph: IncludeGraph, subject: Subject, routes: list[Route], start: Selection, offset: int
) -> Shown | NotShown:
    error = graph.assembly.error
    for selection in _tries(graph, Solver(graph), subject, routes, start):
        assembly = render_of(graph.tree, selection).assembly
        if subject.is_in(assembly):
            selection = least(graph, subject, start, selection)
            assumed = render_of(graph.tree, selection).assembly.assumed
            return Shown(selection, changed_values(start, selection), assumed)
        if selection.samples:
            error = assembly.error
    return _why_not(graph, subject, routes, offset, error)


def _onwards(graph: IncludeGraph, routes: list[Route]) -> Iterator[Route]:
    """A route to a `set`, continued to each tag that uses its name."""
    for route in routes[:1]:
        place = route[-1]
        source = graph.source(place.file)
        if source and place.offset in source.tag_starts:
            site = source.tag_starts.index(place.offset) + 1
            (_, keyword), (_, name) = source.skeleton.tags[site - 1][1:3]
            users = ((other, at) for other in graph.sources() if keyword == "set" for at in mentions(other, name))
            for other, at in islice(users, _ROUTES_TRIED):
                for onward in graph.routes_to(other.path, other.tag(at).start)[:1]:
                    yield (Hop("", tuple(tests_of(route))), *onward)


def _tries(
    graph: IncludeGraph, solver: Solver, subject: Subject, routes: list[Route], start: Selection
) -> Iterator[Selection]:
    yield start
    tried = {start.key: start}
    for selection in _real(graph, solver, subject, routes, start):
        if selection.key not in tried:
            tried[selection.key] = selection
            yield selection
    for selection in tried.values():
        if not selection.samples and render_of(graph.tree, selection).assembly.error:
            yield replace(selection, samples=True)
    yield from climbed(graph, solver, subject, routes, start)
    yield from assuming(graph, solver, subject, routes, start)


def _real(
    graph: IncludeGraph, solver: Solver, subject: Subject, routes: list[Route], start: Selection
) -> Iterator[Selection]:
    project, starts = graph.project, list(supplied(graph, subject, start))
    found = [changes for route in routes for changes in islice(solver.solutions(tests_of(route)), _SOLUTIONS_TRIED)]
    solutions = sorted(found, key=len) or [{}]
    modes = {mode.name for mode in project.modes}
    by_modes = [changes for changes in solutions if changes.keys() <= modes]
    yield from (with_changes(project, start, changes) for changes in by_modes)
    # What the folder's author wrote down says more to a reader than values that are made up.
    nearest = {name: value for name, value in solutions[0].items() if name in modes}
    reachable = routes or subject.slot or any(subject.owns(layer) for layer in graph.assembly.layers)
    scenarios = [each for each in project.scenarios if reachable and each.entry in (None, graph.assembly.entry)]
    for scenario in scenarios[:_SCENARIOS_TRIED]:
        yield with_changes(project, with_scenario(project, start, scenario.name), nearest)
    if any(project.persona_slot in test.names for route in routes for test in tests_of(route)):
        for persona in project.personas[:_PERSONAS_TRIED]:
            yield with_changes(project, with_persona(project, start, persona), nearest)
    for changes in solutions:
        yield from (with_changes(project, selection, changes) for selection in starts)
    if reachable and start.without:
        yield with_changes(project, replace(starts[-1], without=frozenset()), solutions[0])


def _why_not(
    graph: IncludeGraph, subject: Subject, routes: list[Route], offset: int, error: Finding | None
) -> NotShown:
    path, source = subject.file, graph.source(subject.file)
    known = path in graph.scope or subject.slot or any(subject.owns(layer) for layer in graph.assembly.layers)
    if not known and not graph.assembly.error:
        return NotShown("not-included", tr("This prompt never includes the file."))
    if source and (obstacle := graph.obstacle_at(path, offset)):
        kinds = {each.kind for each in definitions_at(source, offset)}
        if "macro" in kinds:
            return NotShown("uncalled-macro", obstacle)
        return NotShown("overridden-block" if "block" in kinds else "other", obstacle)
    if error := (source and source.error) or error:
        return NotShown("error", tr("The prompt can't be rendered: {reason}", reason=error.message))
    if cut := graph.cut_at(path, line_at(graph.tree.text(path) or "", offset)):
        return NotShown("other", cut)
    if source and not routes:
        return NotShown("not-included", tr("This prompt never includes the file."))
    return NotShown("other", tr("No values were found under which it is printed."))


def carry_assumed(selection: Selection, from_tree: Tree, to_tree: Tree) -> Selection:
    """The same assumptions in another version of the files, where tags may have come and gone."""
    carried = set()
    for path in {path for path, _ in selection.assumed if to_tree.exists(path)}:
        entry = selection.entry or next(iter(discover(from_tree, selection).entries), "")
        read = entry if file_of(entry) == path else path
        try:
            old, new = (source_of(tree, discover(tree, selection), read) for tree in (from_tree, to_tree))
        except WorkbenchError:
            continue
        matcher = SequenceMatcher(None, old.skeleton.tags, new.skeleton.tags, autojunk=False)
        for _, low, high, new_low, new_high in matcher.get_opcodes():
            # A tag that was rewritten where it stands is still the same arm.
            if high - low == new_high - new_low:
                sites = (site for file, site in selection.assumed if file == path and low < site <= high)
                carried |= {(path, moved) for site in sites if (moved := site - low + new_low) in new.outline.arms}
    return replace(selection, assumed=frozenset(carried))
