"""Writing what the user chose in the window into the manifest's text, changing nothing else in it."""

from dataclasses import replace
from typing import Any

from workbench.files.yaml import yaml_edit
from workbench.model.choices import entry_named, mode_value, scenario_of
from workbench.model.dialect_choices import lead_entry, without_dialect
from workbench.model.project import MANIFEST, Project, Scenario
from workbench.model.selection import FromFile, Selection, as_data
from workbench.project.manifest import edit_prompts


def with_dialect(text: str, project: Project, chosen: Selection) -> str:
    dialect = project.dialect
    options = dialect.options() | {name: getattr(dialect, name) for name in chosen.jinja}
    written = {name: list(value) if isinstance(value, tuple) else value for name, value in options.items()}
    if project.usual_dialect:
        return edit_prompts.with_own_dialect(text, project, lead_entry(project, chosen), dialect.name, written)
    return _set(_set(text, ("dialect",), dialect.name), ("jinja",), written or None)


def with_settings(text: str, project: Project, chosen: Selection) -> str:
    """The dialect, the entry, the persona, and each slot's value as its default. Modes belong in scenarios."""
    # To write down a dialect that nobody chose would end the working out of each prompt's own.
    is_found = project.detection.of_files or bool(project.evidence)
    if not is_found or chosen.dialect or chosen.jinja or lead_entry(project, chosen) in chosen.own_dialects:
        text = with_dialect(text, project, chosen)
    if chosen.entry and chosen.entry != MANIFEST and not project.entry_mode:
        text = with_entry(text, project, chosen.entry)
    if chosen.persona:
        text = _set(text, ("personas", "default"), chosen.persona)
    for name, value in _slot_values(project, chosen).items():
        kept, dropped = ("file", "default") if isinstance(value, FromFile) else ("default", "file")
        text = _set(text, ("slots", name, kept), value.path if isinstance(value, FromFile) else value)
        text = _set(text, ("slots", name, dropped), None)
    return text


def with_entry(text: str, project: Project, entry: str) -> str:
    """The other prompts stay prompts."""
    return _set(edit_prompts.keeping_prompts(text, project), ("entry",), entry)


def after_settings(project: Project, chosen: Selection) -> Selection:
    """The choices that are left once the folder holds the rest. Those that beat the scenario have to stay."""
    scenario = scenario_of(project, chosen) or Scenario("")
    saved = {name for name, value in _slot_values(project, chosen).items() if value is not None} - set(scenario.values)
    values = {name: value for name, value in chosen.values.items() if name not in saved}
    return without_dialect(project, replace(chosen, values=values))


def with_new_scenario(text: str, name: str, project: Project, selection: Selection) -> str:
    """All that is in effect besides the defaults: entry, present scenario, the user's values, and every mode."""
    base = scenario_of(project, selection) or Scenario("")
    modes = {mode.name: mode_value(project, selection, mode) for mode in project.modes}
    given = {**base.values, **selection.values}
    values = {key: value for key, value in modes.items() if value is not None} | {
        key: as_data(value) for key, value in given.items()
    }
    record: dict[str, Any] = {
        "entry": _entry_to_keep(project, selection),
        "values": values,
        "message": values.pop("message") if isinstance(values.get("message"), str) else None,
        "history": values.pop("history") if _is_history(values.get("history")) else None,
        "persona": base.persona if selection.persona is None else selection.persona,
        "without": sorted(base.without | selection.without) or None,
    }
    return _set(text, ("scenarios", name), {key: value for key, value in record.items() if value is not None})


def _entry_to_keep(project: Project, selection: Selection) -> str | None:
    """The best-ranked entry too, since another may outrank it later. None where there is no choice to keep."""
    entry = entry_named(project, selection)
    if not entry and selection.persona in project.entries and not project.persona_slot:
        entry = selection.persona
    entry = entry or next(iter(project.entries), None)
    is_picked = project.entry_mode and entry in project.entry_of.values()
    return None if is_picked or project.prompts == (entry,) else entry


def _is_history(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(
        isinstance(turn, dict) and turn.keys() == {"role", "text"} and turn["role"] in ("user", "assistant")
        for turn in value
    )


def _slot_values(project: Project, chosen: Selection) -> dict[str, Any]:
    return {name: value for name, value in chosen.values.items() if project.slot(name) and name != "message"}


def _set(text: str, path: tuple[str, ...], value: Any) -> str:
    if value is None:
        return yaml_edit.remove(text, path, file=MANIFEST)
    return yaml_edit.set_value(text, path, value, file=MANIFEST)
