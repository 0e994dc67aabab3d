"""Turning what the user chose in the window into the selection that is rendered."""

from dataclasses import replace
from typing import Any

from workbench.findings import Finding
from workbench.model.project import MANIFEST, Advice, Mode, Project, Scenario
from workbench.model.selection import Selection


def scenario_of(project: Project, selection: Selection) -> Scenario | None:
    return next((scenario for scenario in project.scenarios if scenario.name == selection.scenario), None)


def entry_named(project: Project, selection: Selection) -> str | None:
    """The entry that the selection names, itself or through its scenario."""
    scenario = scenario_of(project, selection)
    # A mode that picks the entry is a choice of the user's too, and so beats the scenario.
    is_picked = project.entry_mode and selection.values.get(project.entry_mode) is not None
    return selection.entry or (scenario.entry if scenario and not is_picked else None)


def effective(project: Project, chosen: Selection) -> Selection:
    """Start inferred modes on their first value, and pass over choices that the folder no longer offers."""
    scenario = scenario_of(project, chosen)
    values, entry = dict(chosen.values), entry_named(project, chosen)
    for mode in project.modes:
        if values.get(mode.name) is not None and str(values[mode.name]) not in mode.values:
            del values[mode.name]
        if mode.inferred and mode.values and not (scenario and mode.name in scenario.values):
            values.setdefault(mode.name, mode.values[0])
    return replace(
        chosen,
        values=values,
        entry=entry if entry in project.files or entry in project.entries else None,
        scenario=scenario.name if scenario else None,
        persona=chosen.persona if chosen.persona in ("", *project.personas) else None,
        without=chosen.without & frozenset(project.capabilities),
    )


def mode_value(project: Project, selection: Selection, mode: Mode) -> str | None:
    """The value that a mode has, or None if it is unset."""
    if mode.name == project.entry_mode and (named := entry_named(project, selection)):
        return next((value for value, entry in project.entry_of.items() if entry == named), None)
    scenario = scenario_of(project, selection)
    given: dict[str, Any] = {**(scenario.values if scenario else {}), **selection.values}
    value = given.get(mode.name, None if mode.inferred or not mode.values else mode.values[0])
    return None if value is None else str(value)


def with_scenario(project: Project, chosen: Selection, name: str | None) -> Selection:
    """Choose a scenario, dropping the user's own choices where they would hide it."""
    chosen = replace(chosen, scenario=name)
    scenario = scenario_of(project, chosen)
    if scenario is None:
        return chosen
    named = {key.partition(".")[0] for key in scenario.values}
    if scenario.entry:
        named.add(project.entry_mode)
    return replace(
        chosen,
        values={key: value for key, value in chosen.values.items() if key.partition(".")[0] not in named},
        entry=None if scenario.entry or project.entry_mode in named else chosen.entry,
        persona=None if scenario.persona else chosen.persona,
        without=frozenset(),
    )


def with_mode(project: Project, chosen: Selection, name: str, value: str | None) -> Selection:
    chosen = chosen.with_values({name: value})
    if name == project.persona_slot and name:
        return replace(chosen, persona="" if value is None else None)
    return replace(chosen, entry=None) if name == project.entry_mode else chosen


def with_entry(project: Project, chosen: Selection, path: str) -> Selection:
    """An entry that a mode picks is chosen through that mode, so that both agree."""
    if path not in project.stacks:
        chosen = replace(chosen, stacks_first=False)
    elif project.entries[0] not in project.stacks:
        chosen = replace(chosen, stacks_first=True)
    for value, entry in project.entry_of.items():
        if entry == path:
            return with_mode(project, chosen, project.entry_mode, value)
    return replace(chosen, entry=path)


def with_picked_entry(project: Project, chosen: Selection, path: str) -> Selection:
    """As `with_entry`, and a scenario that belongs to another prompt makes way."""
    scenario = scenario_of(project, chosen)
    is_foreign = scenario and scenario.entry not in (None, path)
    return with_entry(project, replace(chosen, scenario=None) if is_foreign else chosen, path)


def describe(project: Project, selection: Selection) -> str:
    """The combination in a few words, such as `work · plan`."""
    return " · ".join(filter(None, (mode_value(project, selection, mode) for mode in project.modes)))


def with_persona(project: Project, chosen: Selection, path: str | None) -> Selection:
    """An empty path is no persona. A value that was typed into the persona's slot makes way."""
    return replace(chosen.without_value(project.persona_slot), persona=path)


def with_advice(chosen: Selection, advice: Advice) -> Selection:
    return replace(chosen, dialect=advice.dialect or chosen.dialect, jinja={**chosen.jinja, **advice.jinja})


def with_last_good_inputs(old: Project, new: Project, error: Finding | None) -> Project:
    """While a file doesn't parse, discovery loses what it declares. The controls for that have to stay."""
    if (
        error is None
        or not (error.rule == "syntax" or error.file == MANIFEST)
        or old.dialect.syntax != new.dialect.syntax
    ):
        return new
    return replace(new, modes=old.modes, slots=old.slots, scenarios=old.scenarios, personas=old.personas)


def message_of(project: Project, selection: Selection) -> str:
    """The user's message as it is chosen, which a render may not have caught up with."""
    scenario, slot = scenario_of(project, selection), project.slot("message")
    given = {"message": slot and slot.default, **(scenario.values if scenario else {}), **selection.values}
    return given["message"] if isinstance(given["message"], str) else ""
