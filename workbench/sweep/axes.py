"""The axes along which a workspace's prompt varies."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Any, Literal

from workbench.errors import UsageError, suggestion
from workbench.files.entry_names import stack_entry
from workbench.i18n import mark, tr
from workbench.model.persona_names import choosable_personas
from workbench.model.project import Project
from workbench.model.selection import Selection

MAX_COMBINATIONS = 5_000
ON, OFF = "on", "off"

AxisKind = Literal["mode", "switch", "choice", "capability", "scenario", "persona", "entry"]


class TooManyCombinationsError(UsageError):
    """`axes` are those that still vary; pinning some of them brings `count` under the limit."""

    rule = "limit"
    count = 0
    axes: tuple["Axis", ...] = ()


@dataclass(frozen=True)
class Axis:
    """`values` are spelled as users read them. `settings` are what a slot is set to for each, if that differs."""

    name: str
    kind: AxisKind
    values: tuple[str, ...]
    label: str = ""
    settings: tuple[Any, ...] = ()

    @property
    def title(self) -> str:
        return tr(self.label) if self.label else self.name

    @property
    def is_value(self) -> bool:
        """Whether it sets one of the selection's `values`."""
        return self.kind in ("mode", "switch", "choice")

    def caption(self, value: str) -> str:
        """A value that can be understood without its axis: `plan`, `IsWindows on`."""
        return f"{self.name} {value}" if self.kind in ("switch", "capability") else value

    def setting(self, value: str) -> Any:
        return self.settings[self.values.index(value)] if self.settings else value

    def pinned(self, value: str) -> "Axis":
        return replace(self, values=(value,), settings=(self.setting(value),) if self.settings else ())

    def applied(self, selection: Selection, value: str) -> Selection:
        match self.kind:
            case "scenario":
                return replace(selection, scenario=value)
            case "persona":
                return replace(selection, persona=self.setting(value))
            case "entry":
                return replace(selection, entry=self.setting(value))
            case "capability":
                others = selection.without - {self.name}
                return replace(selection, without=others if value == ON else others | {self.name})
        return selection.with_values({self.name: self.setting(value)})


def mode_axes(project: Project) -> tuple[Axis, ...]:
    return tuple(Axis(mode.name, "mode", mode.values, mode.label) for mode in project.modes if mode.values)


def optional_axes(project: Project) -> tuple[Axis, ...]:
    """What can become an axis besides the modes: switches, choices, capabilities, scenarios, personas, entries."""
    taken = {mode.name for mode in project.modes}
    axes = []
    for slot in project.slots:
        if slot.name in taken or slot.ignored:
            continue
        if slot.type == "switch":
            axes.append(Axis(slot.name, "switch", (OFF, ON), settings=(slot.off, slot.on)))
        elif len(slot.choices) > 1:
            axes.append(Axis(slot.name, "choice", slot.choices))
    axes += [Axis(name, "capability", (ON, OFF)) for name in project.capabilities]
    taken |= {axis.name for axis in axes}

    def add(kind: AxisKind, label: str, values: Iterable[str], settings: tuple[str, ...] = ()) -> None:
        axes.append(Axis(f"@{kind}" if kind in taken else kind, kind, tuple(values), label, settings))

    if project.scenarios:
        add("scenario", tr("Scenario"), (scenario.name for scenario in project.scenarios))
    if len(project.personas) > 1 and project.persona_slot and (personas := choosable_personas(project)):
        add("persona", tr("Persona"), map(project.label, personas), personas)
    if len(project.hosts) > 1 and "host" not in taken:
        axes.append(Axis("host", "entry", project.hosts, mark("Host"), tuple(map(stack_entry, project.hosts))))
    if len(project.entries) > 1 and not project.entry_mode:
        add("entry", tr("Entry"), map(project.label, project.entries), project.entries)
    return tuple(axes)


def unpinned(project: Project, selection: Selection) -> Selection:
    """The selection without its values for modes. The window's toggles choose a cell, and pin nothing."""
    modes = {mode.name for mode in project.modes}
    entry = None if selection.entry in project.entry_of.values() else selection.entry
    values = {name: value for name, value in selection.values.items() if name not in modes}
    return replace(selection, values=values, entry=entry)


def axes_of(project: Project, selection: Selection, extra: Sequence[str | Axis] = ()) -> tuple[Axis, ...]:
    """The modes, then the `extra` axes. A mode that `selection` gives a value has only that value.

    A scenario's values pin nothing, so that it can be seen in every mode. Raises `UsageError` for an unknown name.
    """
    given = dict(selection.values)
    if project.entry_mode and selection.entry:
        picked = (value for value, entry in project.entry_of.items() if entry == selection.entry)
        given[project.entry_mode] = next(picked, given.get(project.entry_mode))
    axes = {}
    for axis in mode_axes(project):
        if axis.name not in given:
            axes[axis.name] = axis
        elif given[axis.name] is not None:
            axes[axis.name] = replace(axis, values=(str(given[axis.name]),), settings=(given[axis.name],))
    optional = {axis.name: axis for axis in optional_axes(project)} if extra else {}
    for name in extra:
        if isinstance(name, Axis):
            axes[name.name] = name
        elif name in optional:
            axes[name] = optional[name]
        elif name not in axes:
            raise UsageError(tr("{name} can't be an axis of the matrix.", name=name), suggestion(name, optional))
    return tuple(axes.values())


def count_of(axes: Iterable[Axis]) -> int:
    return prod(len(axis.values) for axis in axes)


def check_count(axes: Sequence[Axis]) -> None:
    """Raises `TooManyCombinationsError`."""
    if (count := count_of(axes)) > MAX_COMBINATIONS:
        raise _too_many(count, tuple(axis for axis in axes if len(axis.values) > 1))


def values_at(axes: Sequence[Axis], index: int) -> tuple[str, ...]:
    """The value of each axis in one combination; the last axis changes fastest."""
    values = []
    for axis in reversed(axes):
        index, position = divmod(index, len(axis.values))
        values.append(axis.values[position])
    return tuple(reversed(values))


def index_of(axes: Sequence[Axis], modes: Mapping[str, str | None]) -> int | None:
    """The combination that has these values, if there is one."""
    index = 0
    for axis in axes:
        value = modes.get(axis.name)
        if value is None or value not in axis.values:
            return None
        index = index * len(axis.values) + axis.values.index(value)
    return index


def _too_many(count: int, axes: tuple[Axis, ...]) -> TooManyCombinationsError:
    error = TooManyCombinationsError(
        tr(
            "There are {count} combinations, more than the limit of {limit}.",
            count=f"{count:,}",
            limit=f"{MAX_COMBINATIONS:,}",
        ),
        tr(
            "Pin some of these to one value (--set NAME=VALUE on the command line): {axes}.",
            axes=", ".join(f"{axis.name} ({len(axis.values)})" for axis in axes),
        ),
    )
    error.count, error.axes = count, axes
    return error
