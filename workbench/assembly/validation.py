"""Holding what a caller chose to what the folder offers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from workbench.assembly.scope import chosen_scenario, given_values
from workbench.errors import UsageError, suggestion
from workbench.files.entry_names import file_of
from workbench.files.globs import clean_path
from workbench.files.tree import Tree
from workbench.i18n import tr
from workbench.model.choices import entry_named
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.model.values import check_mode_value, lookup, parse_value, spell_mode_value
from workbench.project.discovery import discover
from workbench.project.string_entries import best_string
from workbench.tokens import check_tokenizer


def validate(tree: Tree, selection: Selection, typed: Mapping[str, str]) -> tuple[Project, Selection, list[str]]:
    """The selection with the `typed` values read into it, and remarks on likely slips. Raises `UsageError`."""
    check_tokenizer(selection.tokenizer)
    project = discover(tree, selection)
    values = {**selection.values, **{name: parse_value(project, name, text) for name, text in typed.items()}}
    for name, value in values.items():
        check_mode_value(project, name, value)
        if isinstance(value, bool) and any(mode.name == name and not mode.inferred for mode in project.modes):
            values[name] = spell_mode_value(value)
    nulls = frozenset(name for name, value in values.items() if value is None)
    selection = replace(selection, values=values, nulls=nulls, persona=_persona_named(selection.persona, tree, project))
    # A broken manifest offers nothing, and its own error says more.
    if not any(finding.severity == "error" for finding in project.findings):
        check_capabilities(project, selection)
        chosen_scenario(project, selection)
        if selection.entry:
            choose_entry(tree, project, selection)
    return project, selection, list(_slips(typed, project))


def check_capabilities(project: Project, selection: Selection) -> None:
    for name in sorted(selection.without - set(project.capabilities)):
        cause = tr("There is no capability named {name}.", name=name)
        raise UsageError(cause, suggestion(name, project.capabilities))


def choose_entry(tree: Tree, project: Project, selection: Selection) -> str:
    if named := entry_named(project, selection):
        path = best_string(tree, project, clean_path(named))
        path = path if path in project.stacks or tree.exists(file_of(path)) else project.names.resolve(path, tree) or ""
        if not path:
            cause = tr("There is no entry named {name}.", name=named)
            raise UsageError(cause, suggestion(named, project.entries))
        return path
    if project.entry_mode:
        value = str(lookup(given_values(project, selection), project.entry_mode))
        if value in project.entry_of:
            return project.entry_of[value]
        cause = tr("The mode {name} has no value {value}.", name=project.entry_mode, value=value)
        raise UsageError(cause, suggestion(value, project.entry_of))
    if selection.persona and not project.persona_slot and selection.persona in project.entries:
        return selection.persona
    return next(iter(project.entries), "")


def _persona_named(word: str | None, tree: Tree, project: Project) -> str | None:
    """A persona's file may be named without its folder and ending, or as its host shows it."""
    if not word or tree.exists(clean_path(word)):
        return word and clean_path(word)
    named = [path for path in project.personas if word in (Path(path).name, Path(path).stem)]
    named = named or [path for path, each in project.listings.items() if each.choosable and word in each.all_names]
    if len(named) != 1:
        raise UsageError(
            tr("There is no persona named {name}.", name=word), suggestion(word, named or project.personas)
        )
    return named[0]


def _slips(names: Iterable[str], project: Project) -> Iterator[str]:
    """A name that nothing uses is no error, because another entry or version may use it."""
    known = [*project.input_names, *(slot.name for slot in project.slots), *project.aliases, *project.shapes]
    for name in names:
        if name not in known and (near := get_close_matches(name, known, n=1, cutoff=0.8)):
            yield f"{tr('Nothing uses {name}.', name=name)} {suggestion(name, near)}"
