"""Giving prompts the dialects that were worked out for them, or that the user has put in their place."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from workbench import limits
from workbench.files.entry_names import split_entry
from workbench.files.tree import Tree
from workbench.hosts.registry import dialect_named
from workbench.hosts.survey import Survey
from workbench.model.project import TEMPLATE_ENDINGS, Detection, Project, PromptFile
from workbench.model.selection import Selection
from workbench.project.detection.kept_readings import to_record
from workbench.project.detection.prompt_dialect import reading_of
from workbench.project.detection.reading import Reading
from workbench.templating.dialects import JINJA, Dialect
from workbench.templating.include_names import Names
from workbench.templating.source import Source


def detection_for(
    survey: Survey, usual: Dialect, selection: Selection, stated: str, options: Mapping[str, Any]
) -> Detection:
    """`stated` and `options` are the manifest's dialect and options. They speak of files, not of strings in code."""
    has_delimiters = any(name.endswith("_string") for name in (*options, *selection.jinja))
    is_open = survey.guessed and usual.name == JINJA.name and not (selection.dialect or stated or has_delimiters)
    templates = (path for path, source in survey.sources.items() if source and _is_surely_jinja(source))
    folders = {path[: path.rfind("/") + 1] for path in templates if not split_entry(path)[1]}
    return Detection(is_open, not selection.dialect, tuple(sorted(folders)), options, selection.jinja)


def _is_surely_jinja(source: Source) -> bool:
    """Many programs fill a bare `{{name}}` by replacement."""
    is_marked = source.path.endswith(TEMPLATE_ENDINGS) or "{{ " in source.text or "{%" in source.text
    return bool(source.sites) and not source.error and is_marked


def with_own_dialects(
    tree: Tree, survey: Survey, project: Project, selection: Selection, entries: Collection[str]
) -> tuple[Survey, Project]:
    """Copies, in which these entries and what they include are read in their own dialects. The first one leads."""
    readings = {entry: found for entry in entries if (found := _reading(tree, project, selection, entry))}
    if not readings:
        return survey, project
    lead = next(iter(entries))
    survey = replace(survey, kinds={**survey.kinds}, sources={**survey.sources}, includes={**survey.includes})
    survey.maybe_included = {**survey.maybe_included}
    if lead in readings and (folder := readings[lead].folder) is not None and not project.dialect.roots:
        survey.names = Names((*Names.from_roots((folder,)).mounts, *survey.names.near(lead).mounts))
    dialects, files = {**project.dialects}, {**project.files}
    for entry in sorted(readings, key=lambda entry: entry == lead):
        dialect = readings[entry].dialect
        for path in survey.read_as(tree, dialect, entry, () if entry == lead else dialects):
            if path in survey.sources:  # a string's container is no template
                dialects[path] = dialect
            if path in survey.sources and not split_entry(path)[1]:
                files[path] = replace(files.get(path) or PromptFile(path, "fragment", path), template=True)
    evidence = {entry: reading.evidence for entry, reading in readings.items()}
    is_known = lead in readings and any(not each.is_guess for each in evidence[lead])
    return survey, replace(
        project,
        names=survey.names,
        dialects=dialects,
        files=files,
        includes={**project.includes, **survey.includes},
        evidence=evidence,
        advice=() if is_known or not dialects.get(lead, JINJA).has_blocks else project.advice,
    )


def dialect_of(tree: Tree, project: Project, path: str) -> Dialect:
    """As `Project.dialect_of`, but also right for the prompts that aren't chosen, and for what they include."""
    users = (prompt for prompt in project.prompts if project.includes.get(prompt) and path in project.reach(prompt))
    entry = path if path in project.prompts else next(users, path)
    found = None if path in project.dialects else _detected(tree, project, entry)
    return found.dialect if found else project.dialect_of(path)


def records_of_readings(tree: Tree, project: Project) -> Iterator[tuple[str, Any]]:
    for entry in project.entries:
        with limits.timed(entry):
            reading = reading_of(tree, project, entry)
        yield entry, to_record(reading)


def _reading(tree: Tree, project: Project, selection: Selection, entry: str) -> Reading | None:
    if own := selection.own_dialects.get(entry):
        return Reading(dialect_named(own.name).with_options(own.options), ())
    return None if entry in project.dialects else _detected(tree, project, entry)


def _detected(tree: Tree, project: Project, entry: str) -> Reading | None:
    """With the options that the user gave on top. One stack has one dialect."""
    with limits.timed(entry):
        found = None if project.stacks_entry else reading_of(tree, project, entry)
    if found is None:
        return None
    given = {**(project.detection.stated if found.dialect.has_blocks else {}), **project.detection.chosen}
    taken = {name: value for name, value in given.items() if found.dialect.takes_option(name)}
    return found._replace(dialect=found.dialect.with_options(taken))
