"""The cases that a run of the checks renders: those of every prompt, then probes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest

from workbench.checks.user_checks import checks_of, entries_named
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.sweep.axes import OFF, TooManyCombinationsError, axes_of, mode_axes, optional_axes, unpinned
from workbench.sweep.cases import (
    MOST_TRIED,
    Case,
    entries_of,
    every_case,
    placed_cases,
    prompt_selections,
    single_changes,
)


@dataclass(frozen=True)
class Plan:
    selections: tuple[Selection, ...]  # one for each prompt
    cases: tuple[Case, ...]
    entries: tuple[str, ...]  # all that the cases are meant to render
    left_out: Mapping[str, Finding]  # the prompts with too many combinations
    whole: bool  # nothing narrows the run to some of the combinations


def plan_checks(tree: Tree, selection: Selection, axes: Sequence[str] = (), live: bool = False) -> Plan:
    """In a `live` run, the selection's entry and modes narrow nothing. Raises `UsageError`."""
    shown, selection = selection, replace(selection, entry=None) if live else selection
    project = discover(tree, selection)
    axes = [name for name in axes if name != "scenario" or project.slot(name)]
    prompts = [(discover(tree, each), each) for each in _selections(project, selection, axes)]
    if live:
        prompts = [(own, replace(unpinned(own, each), entry=each.entry)) for own, each in prompts]
    offered = [{axis.name for axis in (*mode_axes(own), *optional_axes(own))} if axes else set() for own, _ in prompts]
    # This refuses an axis that no prompt has.
    axes_of(project, selection, [name for name in axes if not any(name in names for names in offered)])

    # What the user tries out in the window must not fail a check that was written for the scenario.
    as_written = {check.scenario or "" for check in checks_of(project) if live}
    cases, probes, left_out = list[Case](), list[Iterator[Case]](), dict[str, Finding]()
    for (own, each), names in zip(prompts, offered, strict=True):
        try:
            found = every_case(own, each, [a for a in axes if a in names], scenarios=True, as_written=as_written)
        except TooManyCombinationsError as error:
            if not each.entry or each.entry == selection.entry:
                raise
            left_out[each.entry] = error.finding
            continue
        if len(prompts) > 1 and (each.entry or not own.entry_mode):
            found = [replace(case, entry=entries_of(own, each)[0]) for case in found]
        cases += [*found, *placed_cases(own, found)]
        probes.append(_probes(own, found[0], axes))
    cases += islice(filter(None, chain.from_iterable(zip_longest(*probes))), MOST_TRIED)

    entries = [entry for own, each in prompts for entry in entries_of(own, each)]
    if live and shown.entry and shown.entry not in entries:
        cases.append(Case(shown.entry, {}, replace(shown, samples=True), probe=True))
        entries.append(shown.entry)
    pinned = any(mode.name in each.values for own, each in prompts for mode in own.modes)
    narrowed = pinned or selection.scenario or selection.without or entries_of(project, selection) != _best(project)
    whole = not (narrowed or selection.entry)
    return Plan(tuple(each for _, each in prompts), tuple(cases), tuple(entries), left_out, whole)


def _best(project: Project) -> tuple[str, ...]:
    return entries_of(project, Selection())


def _selections(project: Project, selection: Selection, axes: Sequence[str]) -> list[Selection]:
    """Those of the prompts, and of any other file that a check names."""
    if selection.entry or (not project.slot("entry") and "entry" in axes) or "@entry" in axes:
        return [selection]
    selections = prompt_selections(project, selection)
    if selections[0] != selection or entries_of(project, selection) != _best(project):
        return selections
    if project.entries and not project.prompts:
        del selections[0]
    covered = {entry for each in selections for entry in entries_of(project, each)}
    return selections + [replace(selection, entry=path) for path in entries_named(project) if path not in covered]


def _probes(project: Project, first: Case, axes: Sequence[str]) -> Iterator[Case]:
    """Each switch, capability and persona in turn, with samples for whatever they need."""
    varied = [
        axis.pinned(OFF) if axis.kind == "capability" else axis
        for axis in optional_axes(project)
        if axis.kind in ("switch", "capability", "persona") and axis.name not in axes
    ]
    return single_changes(replace(first, selection=replace(first.selection, samples=True)), varied)
