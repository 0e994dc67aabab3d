"""The cases of a sweep. Every feature that renders more than one prompt gets its list here."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from workbench.files.globs import clean_path
from workbench.files.headers import as_list
from workbench.i18n import tr
from workbench.model.choices import scenario_of
from workbench.model.project import Project, Scenario
from workbench.model.selection import Selection
from workbench.model.values import spell_mode_value
from workbench.sweep.axes import Axis, axes_of, check_count, count_of, unpinned, values_at

MOST_TRIED = 400  # by a search or a spot check, which does with some of the cases
_MOST_VALUES = 60  # of one axis in `single_changes`, so that a long one leaves room for the others


@dataclass(frozen=True)
class Case:
    label: str  # such as `work / plan`
    modes: Mapping[str, str]  # the value of every axis, pinned ones too
    selection: Selection
    scenario: str = ""  # the scenario, if the sweep went through them
    probe: bool = False  # it tries a switch, persona or entry that no combination covers
    entry: str = ""  # the prompt, if the sweep went through several

    @property
    def title(self) -> str:
        """The label, after any prompt and scenario."""
        before = [part for part in (self.entry, self.scenario) if part]
        return " · ".join([*before, self.label] if self.modes or not before else before)

    @property
    def settings(self) -> list[tuple[str, str]]:
        """Any scenario, then the modes."""
        scenario = [("scenario", self.scenario)] if self.scenario else []
        return [*scenario, *self.modes.items()]


class _Block(NamedTuple):
    """All combinations of some axes."""

    axes: Sequence[Axis]
    selection: Selection
    scenario: str = ""

    def cases(self) -> Iterator[Case]:
        return (case_at(self.axes, self.selection, index, self.scenario) for index in range(count_of(self.axes)))


def case_at(axes: Sequence[Axis], selection: Selection, index: int, scenario: str = "") -> Case:
    pairs = list(zip(axes, values_at(axes, index), strict=True))
    selection = selection.with_values({axis.name: axis.setting(value) for axis, value in pairs if axis.is_value})
    for axis, value in pairs:
        if not axis.is_value:
            selection = axis.applied(selection, value)
    label = " / ".join(axis.caption(value) for axis, value in pairs)
    return Case(label or tr("default"), {axis.name: value for axis, value in pairs}, selection, scenario)


def prompt_selections(project: Project, selection: Selection) -> list[Selection]:
    """`selection` once for each prompt, and for each other entry that has a scenario. Discover each for its modes.

    The first names no entry. It stands for the best prompt, and for all those that a mode picks.
    A selection that decides the entry, by name or through its scenario or persona, stands alone.
    """
    if selection.entry or _is_previewed_persona(project, selection):
        return [selection]
    scenario = scenario_of(project, selection)
    if scenario and scenario.entry:
        return [for_prompt(project, selection, scenario.entry)]
    with_scenarios = (each.entry for each in project.scenarios if each.entry in project.entries and not scenario)
    others = (
        for_prompt(project, selection, path) for path in dict.fromkeys((*project.prompts, *with_scenarios)) if path
    )
    return [selection, *(each for each in others if each.entry)]


def for_prompt(project: Project, selection: Selection, path: str) -> Selection:
    """The selection whose combinations render this entry."""
    return replace(selection, entry=None if path in entries_of(project, Selection()) else path)


def entries_of(project: Project, selection: Selection) -> tuple[str, ...]:
    """The entries that the combinations of a selection render: one, or all that a mode picks."""
    if selection.entry:
        return (clean_path(selection.entry),)
    if project.entry_mode:
        return tuple(project.entry_of.values())
    if selection.persona and _is_previewed_persona(project, selection):
        return (selection.persona,)
    return project.entries[:1]


def _is_previewed_persona(project: Project, selection: Selection) -> bool:
    """Where no slot takes a persona, the chosen one is the entry."""
    return not (project.persona_slot or project.entry_mode) and selection.persona in project.entries


def every_case(
    project: Project,
    selection: Selection,
    extra: Sequence[str | Axis] = (),
    *,
    scenarios: bool = False,
    as_written: Container[str] = (),
) -> list[Case]:
    """Every combination of the modes and the `extra` axes. A mode that `selection` gives a value is pinned.

    With `scenarios`, the combinations come again under each scenario, or only under the chosen one; a scenario then
    pins the modes that it sets, and one that names an entry goes with that prompt alone.
    Those `as_written` take no values from `selection`.
    Raises `TooManyCombinationsError`, or `UsageError` for an unknown axis.
    """
    blocks = list(_blocks(project, selection, extra, scenarios, as_written))
    for block in blocks:
        check_count(block.axes)
    return [case for block in blocks for case in block.cases()]


def some_cases(project: Project, selection: Selection, *, scenarios: bool = False) -> tuple[list[Case], int]:
    """Up to `MOST_TRIED` of `every_case` with no mode pinned, and how many there are. Scenarios take turns."""
    selection = unpinned(project, replace(selection, scenario=None) if scenarios else selection)
    blocks = list(_blocks(project, selection, (), scenarios, ()))
    in_turn = filter(None, chain.from_iterable(zip_longest(*(block.cases() for block in blocks))))
    return list(islice(in_turn, MOST_TRIED)), sum(count_of(block.axes) for block in blocks)


def placed_cases(project: Project, combinations: Iterable[Case]) -> Iterator[Case]:
    """For each host's stack among the combinations, one case for every `cwd` or `open_files` that brings a file in."""
    firsts: dict[str, Case] = {}
    for case in combinations:
        picked = project.entry_of.get(case.modes.get(project.entry_mode, ""))
        firsts.setdefault(picked or next(iter(entries_of(project, case.selection)), ""), case)
    for entry, first in firsts.items():
        needs = project.stacks[entry].sent_with.values() if entry in project.stacks else ()
        for values in {repr(each): each for each in needs}.values():
            if values.keys().isdisjoint({*first.selection.values, *first.modes}):
                spelled = {name: ", ".join(as_list(value)) for name, value in values.items()}
                label = " / ".join([*([first.label] if first.modes else []), *spelled.values()])
                selection = first.selection.with_values(values)
                yield replace(first, label=label, modes={**first.modes, **spelled}, selection=selection)


def single_changes(start: Case, axes: Iterable[Axis]) -> Iterator[Case]:
    """Probes that differ from `start` in one axis each."""
    for axis in axes:
        for value in axis.values[:_MOST_VALUES]:
            selection = axis.applied(start.selection, value)
            modes = {**dict(start.settings), axis.name: value}
            yield Case(axis.caption(value), modes, selection, probe=True, entry=start.entry)


def _blocks(
    project: Project, selection: Selection, extra: Sequence[str | Axis], scenarios: bool, as_written: Container[str]
) -> Iterator[_Block]:
    if not (scenarios and selection.scenario):
        yield _Block(axes_of(project, selection, extra), selection)
    for scenario in project.scenarios if scenarios else ():
        if scenario.name == selection.scenario:
            own: Selection | None = selection
        elif selection.scenario is None:
            base = replace(selection, values={}, persona=None) if scenario.name in as_written else selection
            own = _under(scenario, project, base)
        else:
            continue
        if own and (scenario.name == selection.scenario or scenario.entry in (None, *entries_of(project, own))):
            pinned = replace(own, values={**scenario.values, **own.values})
            if scenario.entry and scenario.entry in entries_of(project, own) and project.entry_mode:
                pinned = replace(pinned, entry=scenario.entry)
            yield _Block(axes_of(project, pinned, extra), own, scenario.name)


def _under(scenario: Scenario, project: Project, selection: Selection) -> Selection | None:
    """The scenario as its author wrote it, or None if it is about another value of a pinned mode."""
    shared = selection.values.keys() & scenario.values.keys()
    if any(
        spell_mode_value(selection.values[mode.name]) != spell_mode_value(scenario.values[mode.name])
        for mode in project.modes
        if mode.name in shared
    ):
        return None
    values = {name: value for name, value in selection.values.items() if name not in shared}
    return replace(selection, scenario=scenario.name, values=values, persona=scenario.persona or selection.persona)


def live_selection(project: Project, selection: Selection) -> Selection:
    """The window's toggles choose what is previewed; every prompt, mode and scenario is checked regardless."""
    # A snapshot would pin its frozen text in every scenario, and the checks are about the files.
    selection = replace(unpinned(project, selection), scenario=None, without=frozenset(), snapshot=None)
    if _is_previewed_persona(project, selection):
        selection = replace(selection, entry=selection.entry or selection.persona, persona=None)
    # Every prompt is checked anyway, so choosing another one needs no new run.
    return replace(selection, entry=None) if selection.entry in project.prompts else selection
