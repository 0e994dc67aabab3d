"""The prompts that are checked: every combination, alone and under each scenario, and then the probes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from workbench.checks.report import Case
from workbench.checks.user_checks import checks_of
from workbench.model.choices import describe
from workbench.model.project import Project, Scenario
from workbench.model.selection import Selection
from workbench.sweep.axes import ON, axes_of, combine, optional_axes, unpinned

_MOST_PROBES = 300
_MOST_OF_A_KIND = 60


def cases_of(
    project: Project,
    selection: Selection,
    axes: Sequence[str] = (),
    live: bool = False,
    only_first: bool = False,
) -> tuple[Case, ...]:
    """Raises `UsageError` for an unknown axis, or for too many combinations."""
    if only_first:
        return (Case(describe(project, selection), (), selection),)
    axes = [name for name in axes if name != "scenario" or project.slot(name)]
    chosen = next((scenario for scenario in project.scenarios if scenario.name == selection.scenario), None)
    cases = list(_combinations(project, selection, chosen, axes))
    if selection.scenario is None:
        for scenario in project.scenarios:
            # What the user tries out in the window must not fail a check that was written for the scenario.
            exact = live and any(check.scenario == scenario.name for check in checks_of(project))
            if own := _under(scenario, project, replace(selection, values={}, persona=None) if exact else selection):
                cases += _combinations(project, own, scenario, axes)
    return (*cases, *islice(_probes(project, selection, cases[0], axes, live), _MOST_PROBES))


def _under(scenario: Scenario, project: Project, selection: Selection) -> Selection | None:
    """The scenario as its author wrote it, or None if it is about another value of a pinned mode."""
    shared = selection.values.keys() & scenario.values.keys()
    if any(
        str(selection.values[mode.name]) != str(scenario.values[mode.name])
        for mode in project.modes
        if mode.name in shared
    ):
        return None
    values = {name: value for name, value in selection.values.items() if name not in shared}
    return replace(selection, scenario=scenario.name, values=values, persona=scenario.persona or selection.persona)


def _combinations(
    project: Project, selection: Selection, scenario: Scenario | None, axes: Sequence[str]
) -> Iterator[Case]:
    """A scenario pins the modes that it sets."""
    pinned = replace(selection, values={**scenario.values, **selection.values}) if scenario else selection
    varied = axes_of(project, pinned, axes)
    for combination in combine(varied, selection):
        label, modes = combination.label, tuple(combination.modes.items())
        if scenario:
            label = f"{scenario.name} · {label}" if varied else scenario.name
            modes = (("scenario", scenario.name), *modes)
        yield Case(label, modes, combination.selection)


def _probes(project: Project, selection: Selection, first: Case, axes: Sequence[str], live: bool) -> Iterator[Case]:
    """One change at a time to the first combination, with sample values for whatever that makes necessary."""
    base = replace(first.selection, samples=True)
    for axis in optional_axes(project):
        if (
            axis.kind in ("scenario", "choice")
            or axis.name in axes
            or (axis.kind == "entry" and selection.entry and not live)
        ):
            continue
        for value in axis.values[:_MOST_OF_A_KIND]:
            if not (axis.kind == "capability" and value == ON):
                yield Case(axis.caption(value), (*first.modes, (axis.name, value)), axis.applied(base, value), True)


def live_selection(project: Project, selection: Selection) -> Selection:
    """The window's toggles choose what is previewed; every mode, scenario and capability is checked regardless."""
    # A snapshot would pin its frozen text in every scenario, and the checks are about the files.
    selection = replace(unpinned(project, selection), scenario=None, without=frozenset(), snapshot=None)
    # The user's own checks are about the main prompt, not about whichever file is previewed.
    return replace(selection, entry=None) if project.has_checks else selection
