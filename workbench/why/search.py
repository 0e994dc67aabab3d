"""The search for values under which something appears. Every answer has been rendered and checked."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from workbench.i18n import tr
from workbench.model.choices import with_entry
from workbench.model.selection import FromFile, Selection
from workbench.model.values import lookup, spell
from workbench.personas.placement import has_own_place
from workbench.sweep.axes import mode_axes, optional_axes
from workbench.sweep.cases import MOST_TRIED, Case, single_changes, some_cases
from workbench.sweep.render_cache import render_of
from workbench.why.answers import Way
from workbench.why.climbing import climb
from workbench.why.include_graph import IncludeGraph, Route, Test, tests_of
from workbench.why.solver import Solver, sample_of, with_changes
from workbench.why.subjects import Subject, carrier_of

_SOLUTIONS_TRIED, _ROUTES_ASSUMED = 6, 4
_ROUTES_CLIMBED, _RENDERS_CLIMBED = 3, 60
_LONGEST_VALUE = 120


def find_way(
    graph: IncludeGraph, solver: Solver, subject: Subject, routes: list[Route], start: Selection
) -> Way | None:
    tried = {start.key}
    near = _solved(graph, solver, subject, routes, start)
    for selection in chain(near, _candidates(graph, subject, start)):
        if selection.key not in tried:
            tried.add(selection.key)
            if subject.is_in(render_of(graph.tree, selection).assembly):
                return _way(graph, subject, start, selection)
            if len(tried) > MOST_TRIED:
                break
    return None


def find_assumption(
    graph: IncludeGraph, solver: Solver, subject: Subject, routes: list[Route], start: Selection
) -> Way | None:
    for selection in assuming(graph, solver, subject, routes, start):
        if subject.is_in(render_of(graph.tree, selection).assembly):
            return _way(graph, subject, start, selection)
    return None


def _way(graph: IncludeGraph, subject: Subject, start: Selection, found: Selection) -> Way:
    found = least(graph, subject, start, found)
    return Way(start, found, _label(graph, start, found), render_of(graph.tree, found).assembly.assumed)


def _solved(
    graph: IncludeGraph, solver: Solver, subject: Subject, routes: list[Route], start: Selection
) -> Iterator[Selection]:
    """What the conditions call for."""
    starts = list(supplied(graph, subject, start))
    indirect = not subject.obstacle and any(test.arm and not test.plain for route in routes for test in tests_of(route))
    if indirect:
        yield from climbed(graph, solver, subject, routes, start)
    solutions = [changes for route in routes for changes in islice(solver.solutions(tests_of(route)), _SOLUTIONS_TRIED)]
    for changes in sorted(solutions, key=len) or [{}]:
        yield from (with_changes(graph.project, selection, changes) for selection in starts)
    if not (indirect or subject.obstacle):
        yield from climbed(graph, solver, subject, routes, start)


def climbed(
    graph: IncludeGraph, solver: Solver, subject: Subject, routes: list[Route], start: Selection
) -> Iterator[Selection]:
    """For conditions that can't be solved without rendering."""
    start = list(supplied(graph, subject, start))[-1]
    for route in routes[:_ROUTES_CLIMBED]:
        for changes in islice(_partial_solutions(solver, route), 1):
            if found := climb(graph, subject, route, with_changes(graph.project, start, changes), _RENDERS_CLIMBED):
                yield found


def _partial_solutions(solver: Solver, route: Route) -> Iterator[dict[str, Any]]:
    """For as many of a route's conditions as can be solved."""
    solvable: list[Test] = []
    # Only a template's arm can be assumed, so the other conditions are solved first.
    for test in sorted(tests_of(route), key=lambda test: bool(test.arm)):
        if (test.plain or not test.arm) and next(solver.solutions([*solvable, test]), None) is not None:
            solvable.append(test)
    return solver.solutions(solvable)


def _candidates(graph: IncludeGraph, subject: Subject, start: Selection) -> Iterator[Selection]:
    """As conditions don't tell all: other entries, one change at a time, and all modes."""
    project = graph.project
    starts = list(supplied(graph, subject, start))
    if subject.obstacle and subject.kind == "line":
        return
    if (listing := project.listings.get(subject.file)) and listing.needs_persona:
        yield replace(start, persona=listing.needs_persona)
    wanted = {*subject.files, subject.file, *(file for file, _ in subject.places)}
    for entry, stack in project.stacks.items():
        if entry != graph.assembly.entry and subject.file in stack.reads:
            yield with_entry(project, start, entry).with_values(stack.sent_with.get(subject.file, {}))
    # That a host's file can be previewed alone doesn't get it sent.
    is_hosts = graph.assembly.entry in project.stacks and project.is_in_a_stack(subject.file)
    for entry in () if is_hosts else project.entries:
        if entry not in (*graph.scope, graph.assembly.entry) and wanted & project.reach(entry):
            yield from _in_other_entry(graph, subject, with_entry(project, starts[-1], entry))
    axes = [axis for axis in (*mode_axes(project), *optional_axes(project)) if axis.kind != "entry"]
    for case in single_changes(Case("", {}, starts[-1]), axes):
        yield replace(case.selection, entry=None) if project.entry_mode in case.modes else case.selection
    for case in some_cases(project, start)[0]:
        yield with_changes(project, starts[-1], case.modes)


def _in_other_entry(graph: IncludeGraph, subject: Subject, selection: Selection) -> Iterator[Selection]:
    yield selection
    render = render_of(graph.tree, selection)
    other = IncludeGraph(graph.tree, render.project, render.assembly)
    solver = Solver(other)
    for route in routes_of(other, subject):
        for changes in islice(solver.solutions(tests_of(route)), _SOLUTIONS_TRIED):
            yield with_changes(other.project, selection, changes)


def routes_of(graph: IncludeGraph, subject: Subject) -> list[Route]:
    routes = [route for place in subject.places for route in graph.routes_to(*place)]
    return routes + [route for path in subject.files for route in graph.routes(path)]


def supplied(graph: IncludeGraph, subject: Subject, start: Selection) -> Iterator[Selection]:
    """The selection, and then with what the subject needs besides its conditions: a value, or to be chosen."""
    project, assembly = graph.project, graph.assembly
    yield start
    for path in dict.fromkeys((*subject.files, subject.file)):
        slot, stack = project.slot(carrier_of(graph, path)), project.stacks.get(assembly.entry)
        if stack and path in stack.sent_with:
            yield start.with_values(stack.sent_with[path])
        if path in project.personas:
            # The chosen persona may be what shadows one that has a place of its own.
            yield replace(start, persona=None if has_own_place(assembly, path) else path)
        elif slot and slot.file == path:
            yield start.with_values({slot.name: FromFile(path)})
        # A collection that matches the message picks an item that the message names.
        for item in assembly.candidates:
            if item.file == path and item.score is not None:
                yield start.with_values({"message": item.name})
    slot = project.slot(subject.slot) if subject.kind == "slot" and not subject.obstacle else None
    if slot and lookup(assembly.values, slot.name) in (None, "", [], {}):
        if slot.name == project.persona_slot and project.personas:
            yield replace(start, persona=project.personas[0])
        else:
            yield start.with_values({slot.name: sample_of(slot)})


def least(graph: IncludeGraph, subject: Subject, start: Selection, found: Selection) -> Selection:
    """Without the changed values, assumptions and samples that it turns out not to need."""
    for arm in sorted(found.assumed - start.assumed):
        fewer = replace(found, assumed=found.assumed - {arm})
        if subject.is_in(render_of(graph.tree, fewer).assembly):
            found = fewer
    for name in changed_values(start, found):
        fewer = found.with_values({name: start.values[name]}) if name in start.values else found.without_value(name)
        if subject.is_in(render_of(graph.tree, fewer).assembly):
            found = fewer
    if found.samples and not start.samples and not render_of(graph.tree, found).assembly.samples:
        fewer = replace(found, samples=False)
        if subject.is_in(render_of(graph.tree, fewer).assembly):
            found = fewer
    return found


def assuming(
    graph: IncludeGraph, solver: Solver, subject: Subject, routes: list[Route], start: Selection
) -> Iterator[Selection]:
    """Selections that take every arm of a route, with values for as many of its conditions as can be solved."""
    start = replace(list(supplied(graph, subject, start))[-1], samples=True)
    for route in routes[:_ROUTES_ASSUMED]:
        if arms := {(test.file, test.arm) for test in tests_of(route) if test.arm}:
            for changes in islice(_partial_solutions(solver, route), 2):
                yield replace(with_changes(graph.project, start, changes), assumed=start.assumed | arms)


def changed_values(start: Selection, found: Selection) -> dict[str, Any]:
    return {
        name: value
        for name, value in found.values.items()
        if name not in start.values or repr(start.values[name]) != repr(value)
    }


def _written(value: Any) -> str | None:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if isinstance(value, list | dict) and len(text) <= _LONGEST_VALUE else spell(value)


def _label(graph: IncludeGraph, start: Selection, found: Selection) -> str:
    project, parts = graph.project, []
    if found.entry and found.entry != start.entry:
        parts.append(tr("the entry {name}", name=project.label(found.entry)))
    if found.scenario != start.scenario:
        parts.append(tr("the scenario {name}", name=found.scenario))
    if found.persona != start.persona:
        parts.append(tr("the persona {name}", name=project.label(found.persona)) if found.persona else tr("no persona"))
    parts += [tr("{name} on", name=name) for name in sorted(start.without - found.without)]
    parts += [tr("{name} off", name=name) for name in sorted(found.without - start.without)]
    for name in changed_values(start, found):
        value, slot = found.values[name], project.slot(name)
        if value is None:
            parts.append(tr("{name} unset", name=name))
        elif slot and slot.type == "switch" and value in (slot.on, slot.off):
            parts.append(tr("{name} on", name=name) if value else tr("{name} off", name=name))
        elif isinstance(value, list) and value[:-1] and value[:-1] == lookup(graph.assembly.values, name):
            parts.append(tr("{name} with the further item {item}", name=name, item=_written(value[-1])))
        else:
            parts.append(f"{name} = {value.path if isinstance(value, FromFile) else _written(value)}")
    if found.samples and not start.samples:
        parts.append(tr("sample values"))
    return ", ".join(parts)
