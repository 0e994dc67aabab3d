"""Values to try where a changed tag or setting has made no difference yet."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any

from workbench.diff.stretches import ChangedFile, Stretch
from workbench.model.choices import with_scenario
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.sweep.axes import mode_axes, optional_axes
from workbench.sweep.cases import Case, single_changes
from workbench.why.solver import sample_of, with_changes

_MOST_MIXED = 64
_CONSTANT = re.compile(r"""(["'])(.*?)\1|\b(\d{1,4})\b""")


def around_tags(
    stretch: Stretch, file: ChangedFile, projects: Sequence[Project], start: Selection
) -> Iterator[Selection]:
    """The inputs of its tag, of what that tag was, and of the arms round it: one at a time, then together."""
    names: dict[str, None] = {}
    tags = []
    for each in filter(None, (stretch, stretch.twin)):
        if source := file.sides[each.side].source:
            arms = source.outline.arms
            chains = [site for own in (each.part.site, *each.guards) if own in arms for site in arms[own].chain]
            names.update(dict.fromkeys([*each.names, *(name for site in chains for name in arms[site].names)]))
            tags += [source.text[slice(*source.tag(site)[1:])] for site in filter(None, (each.part.site, *chains))]
    values = {name: _values_for(name, projects, " ".join(tags)) for name in names}
    singles = ({name: value} for name in values for value in values[name])
    mixed = (dict(zip(values, each, strict=True)) for each in islice(product(*values.values()), _MOST_MIXED))
    for changes in (*singles, *mixed):
        yield with_changes(projects[stretch.side], start, changes)


def _values_for(name: str, projects: Sequence[Project], tags: str) -> list[Any]:
    if modes := [value for project in projects for mode in project.modes if mode.name == name for value in mode.values]:
        return list(dict.fromkeys(modes))
    slot = next(filter(None, (project.slot(name) for project in reversed(projects))), None)
    if slot is None:
        return []
    if slot.type == "switch":
        return [slot.on, slot.off]
    constants = _CONSTANT.findall(tags)
    # A comparison with a number changes its outcome at that number or next to it.
    numbers = sorted({max(0, int(digits) + step) for *_, digits in constants if digits for step in (-1, 0, 1)})
    sample = sample_of(slot)
    if isinstance(sample, list):
        return [sample, [], *(sample[:1] * number for number in numbers if number <= 200)]
    if isinstance(sample, str):
        words = [*slot.choices, *(text for quote, text, _ in constants if quote)]
        return [sample, "", *dict.fromkeys(words), *numbers, *("x" * number for number in numbers)]
    return [sample, *numbers] if slot.type == "number" else [sample, None]


def scenarios_for(project: Project, start: Selection) -> Iterator[Selection]:
    """The prompt of `start` under each scenario that may belong to it."""
    for scenario in project.scenarios:
        if scenario.entry in (None, start.entry or next(iter(project.entries), "")):
            yield with_scenario(project, start, scenario.name)


def each_choice(project: Project, start: Selection) -> Iterator[Selection]:
    """The scenarios, then one other mode, switch, capability or persona at a time, then each empty slot filled."""
    yield from scenarios_for(project, start)
    axes = [axis for axis in (*mode_axes(project), *optional_axes(project)) if axis.kind not in ("entry", "scenario")]
    yield from (case.selection for case in single_changes(Case("", {}, start), axes))
    for slot in project.slots:
        if slot.type != "switch" and slot.name not in start.values:
            yield start.with_values({slot.name: sample_of(slot)})
