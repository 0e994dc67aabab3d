"""The selections in which a package is tried: every combination and scenario, and those that call for it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from workbench.assembly.item_scores import clauses
from workbench.files.headers import as_list, header_fields
from workbench.files.tree import Tree
from workbench.i18n import tr
from workbench.model.choices import with_persona
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.sweep.cases import MOST_TRIED, Case, some_cases

_MOST_OWN_FILES = 30


@dataclass(frozen=True)
class PackageCase:
    setting: str  # names its scenario, message or persona
    modes: str  # names its combination, where those are varied
    selection: Selection
    before: Selection  # what to render without the package
    own: bool = False  # it is made up to call for the package


def summary(cases: Iterable[PackageCase], tried: Collection[PackageCase]) -> tuple[str, ...]:
    """Some cases in few lines: settings that share their combinations stand together."""
    among, every = _modes_by_setting(cases), _modes_by_setting(tried)
    lines: dict[str, list[str]] = {}
    for setting, modes in among.items():
        whole = len(modes) > 1 and modes == every[setting]
        lines.setdefault(tr("every combination") if whole else ", ".join(modes), []).append(setting)
    return tuple(
        " · ".join(filter(None, (modes, tr("every scenario") if _all(settings, tried) else "; ".join(settings))))
        or tr("the window's values")
        for modes, settings in lines.items()
    )


def _all(settings: list[str], tried: Collection[PackageCase]) -> bool:
    return len(settings) > 1 and set(settings) == {case.setting for case in tried if not case.own}


def _modes_by_setting(cases: Iterable[PackageCase]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for case in cases:
        found.setdefault(case.setting, []).append(case.modes)
    return found


def usual_cases(project: Project, selection: Selection) -> tuple[list[PackageCase], int]:
    """Those that are tried, and how many there are."""
    cases, possible = some_cases(project, selection, scenarios=True)

    def setting(case: Case) -> str:
        if case.scenario:
            return tr("scenario {name}", name=case.scenario)
        return tr("no scenario") if project.scenarios else ""

    return [PackageCase(setting(case), _modes(case), case.selection, case.selection) for case in cases], possible


def _modes(case: Case) -> str:
    return case.label if case.modes else ""


def own_cases(
    project: Project, tree: Tree, selection: Selection, paths: Collection[str], candidates: dict[str, str]
) -> Iterator[PackageCase]:
    """`candidates` maps the package's files that a collection considers to their items' names."""
    for path, name in islice(candidates.items(), _MOST_OWN_FILES):
        fields = header_fields(tree.text(path) or "")
        message = " ".join(as_list(fields.get("triggers")) or as_list(fields.get("tags"))) or name
        needs = _needs(project, clauses(fields, "when"))
        called = selection.with_values({**needs, "message": message})
        label = ", ".join([tr("message “{message}”", message=message), *(f"{k}={v}" for k, v in needs.items())])
        yield PackageCase(label, "", called, called, own=True)
        # A host may load an item only when a list names it.
        for slot in project.slots:
            if slot.type == "list" and slot.name not in ("history", "messages", "tools"):
                listed = called.with_values({slot.name: [name]})
                yield PackageCase(f"{label}, {slot.name}=[{name}]", "", listed, listed, own=True)
    for path in [path for path in project.personas if path in paths][:_MOST_OWN_FILES]:
        label = tr("persona {name}", name=project.label(path))
        for case in some_cases(project, selection)[0][: MOST_TRIED // 8]:
            yield PackageCase(
                label, _modes(case), with_persona(project, case.selection, path), case.selection, own=True
            )


def _needs(project: Project, wanted: list[str]) -> dict[str, Any]:
    """Values that satisfy `when` clauses, which disregard case."""
    choices = {slot.name: slot.choices for slot in project.slots} | {mode.name: mode.values for mode in project.modes}
    needs: dict[str, Any] = {}
    for clause in wanted:
        key, _, value = (part.strip() for part in clause.partition("="))
        name = next((name for name in choices if name.lower() == key.lower()), key)
        fitting = (choice for choice in choices.get(name, ()) if value in ("", "*") or choice.lower() == value.lower())
        needs[name] = next(fitting, value or "*")
    return needs
