"""Correcting the dialect, for the chosen prompt alone or for the whole folder."""

import re
from dataclasses import replace
from typing import Any

from workbench.model.choices import entry_named
from workbench.model.project import Evidence, Project
from workbench.model.selection import OwnDialect, Selection

_LIKE_A_TAG = re.compile(r"[{$]|%\(|<%")


def lead_entry(project: Project, chosen: Selection) -> str:
    """The entry whose dialect is `project.dialect`."""
    return entry_named(project, chosen) or next(iter(project.entries), "")


def evidence_for(project: Project, chosen: Selection) -> tuple[Evidence, ...]:
    return project.evidence.get(lead_entry(project, chosen), ())


def has_own_dialect(project: Project, chosen: Selection) -> bool:
    return project.usual_dialect is not None or lead_entry(project, chosen) in project.evidence


def with_dialect_named(project: Project, chosen: Selection, name: str, alone: bool) -> Selection:
    if alone:
        return _with_own(project, chosen, OwnDialect(name, {}))
    return replace(without_dialect(project, chosen), dialect=name)


def with_option(project: Project, chosen: Selection, name: str, value: Any, alone: bool) -> Selection:
    """Raises `UsageError` for a value that the option can't have."""
    if not alone:
        options = {**chosen.jinja, name: value}
        project.dialect.with_options(options)
        return replace(chosen, jinja=options)
    # The project may not have caught up with the last change.
    own = chosen.own_dialects.get(lead_entry(project, chosen))
    own = own or OwnDialect(project.dialect.name, project.dialect.options())
    project.dialect.with_options(options := {**own.options, name: value})
    return _with_own(project, chosen, OwnDialect(own.name, options))


def with_guess_kept(project: Project, chosen: Selection, typed: str) -> Selection:
    """A dialect that no code confirms is guessed again at each save, when `typed` could pass for another's tags."""
    entry, dialect = lead_entry(project, chosen), project.dialect
    is_guessed = entry in project.evidence and all(each.is_guess for each in project.evidence[entry])
    if is_guessed and not dialect.has_blocks and entry not in chosen.own_dialects and _LIKE_A_TAG.search(typed):
        return _with_own(project, chosen, OwnDialect(dialect.name, dialect.options()))
    return chosen


def without_dialect(project: Project, chosen: Selection) -> Selection:
    """Back to what the folder says. The corrections of other prompts stay."""
    others = {entry: own for entry, own in chosen.own_dialects.items() if entry != lead_entry(project, chosen)}
    return replace(chosen, dialect=None, jinja={}, own_dialects=others)


def _with_own(project: Project, chosen: Selection, own: OwnDialect) -> Selection:
    return replace(chosen, own_dialects={**chosen.own_dialects, lead_entry(project, chosen): own})
