"""How the user has set up the matrix: which axes it has, and which run across and which down."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from workbench.model.assembly import Assembly
from workbench.model.choices import mode_value
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.model.values import lookup
from workbench.sweep.axes import OFF, ON, Axis, axes_of, count_of, index_of, optional_axes, unpinned, values_at

_MOST_COLUMNS = 6
_MOST_ROWS = 12  # of one axis, beside short ones


@dataclass(frozen=True)
class Setup:
    """`extra` axes join the modes; `pins` hold axes to one value. Without `columns`, the last mode runs across."""

    extra: tuple[str, ...] = ()
    pins: Mapping[str, str] = field(default_factory=dict)
    columns: tuple[str, ...] | None = None

    def all_axes(self, project: Project) -> tuple[Axis, ...]:
        """Before pinning. Names that the folder no longer has are passed over."""
        offered = {axis.name for axis in optional_axes(project)}
        return axes_of(project, Selection(), [name for name in self.extra if name in offered])

    def axes(self, project: Project) -> tuple[Axis, ...]:
        return tuple(
            axis.pinned(self.pins[axis.name]) if self.pins.get(axis.name) in axis.values else axis
            for axis in self.all_axes(project)
        )

    def toggled(self, name: str) -> "Setup":
        """With this extra axis if it was without, and the reverse."""
        if name not in self.extra:
            return replace(self, extra=(*self.extra, name))
        return replace(self.pinned(name, None), extra=tuple(other for other in self.extra if other != name))

    def pinned(self, name: str, value: str | None) -> "Setup":
        pins = {**self.pins, name: value}
        return replace(self, pins={key: value for key, value in pins.items() if value is not None})

    def moved(self, axes: Sequence[Axis], name: str) -> "Setup":
        """Move an axis from the rows to the columns, or back."""
        across = {axis.name for axis in Grid.of(axes, self.columns).across}
        return replace(self, columns=tuple(sorted(across ^ {name})))

    def swapped(self, axes: Sequence[Axis]) -> "Setup":
        return replace(self, columns=tuple(axis.name for axis in Grid.of(axes, self.columns).down))


@dataclass(frozen=True)
class Grid:
    """The axes that run `down` and `across`. Pinned axes do neither."""

    axes: tuple[Axis, ...]
    down: tuple[Axis, ...]
    across: tuple[Axis, ...]

    @classmethod
    def of(cls, axes: Sequence[Axis], columns: Sequence[str] | None = None) -> "Grid":
        varying = [axis for axis in axes if len(axis.values) > 1]
        if columns is None:
            fitting = [axis for axis in varying if len(axis.values) <= _MOST_COLUMNS]
            fitting = fitting or (varying if len(varying) > 1 else [])
            columns = [axis.name for axis in [axis for axis in fitting if axis.kind == "mode"] or fitting][-1:]
        across = tuple(axis for axis in varying if axis.name in columns)
        return cls(tuple(axes), tuple(axis for axis in varying if axis.name not in columns), across)

    @property
    def is_list(self) -> bool:
        """Whether one axis is so long that a row for each cell reads better than cards."""
        lengths = sorted(len(axis.values) for axis in (*self.down, *self.across))
        if len(lengths) < 2:
            return any(length > _MOST_COLUMNS for length in lengths)
        return lengths[-1] > _MOST_ROWS and lengths[-2] <= _MOST_COLUMNS

    @property
    def rows(self) -> int:
        return count_of(self.down)

    @property
    def columns(self) -> int:
        return count_of(self.across)

    def row_captions(self, row: int) -> tuple[str, ...]:
        return tuple(map(Axis.caption, self.down, values_at(self.down, row)))

    def column_captions(self, column: int) -> tuple[str, ...]:
        return tuple(map(Axis.caption, self.across, values_at(self.across, column)))

    def index(self, row: int, column: int) -> int:
        """The cell's place in `Matrix.cells`."""
        modes = {axis.name: axis.values[0] for axis in self.axes}
        for axes, place in ((self.down, row), (self.across, column)):
            modes.update(zip((axis.name for axis in axes), values_at(axes, place), strict=True))
        return index_of(self.axes, modes) or 0

    def position(self, index: int) -> tuple[int, int]:
        modes = dict(zip((axis.name for axis in self.axes), values_at(self.axes, index), strict=True))
        return index_of(self.down, modes) or 0, index_of(self.across, modes) or 0


def base_selection(project: Project, selection: Selection, axes: Sequence[Axis]) -> Selection:
    """The window's selection without what the axes decide, so that choosing a cell leaves the matrix as it is."""
    selection = unpinned(project, selection)
    decided = {axis.name for axis in axes if axis.is_value}
    for axis in axes:
        if axis.kind == "scenario":
            # The user's own choices would hide the scenarios'.
            decided |= {name for scenario in project.scenarios for name in scenario.values}
            hides = any(scenario.persona for scenario in project.scenarios)
            selection = replace(selection, persona=None if hides else selection.persona)
        if not axis.is_value:
            selection = axis.applied(selection, axis.values[0])
    return replace(selection, values={key: value for key, value in selection.values.items() if key not in decided})


def current_index(project: Project, selection: Selection, assembly: Assembly, axes: Sequence[Axis]) -> int | None:
    """The cell that the preview shows, if it shows one."""
    return index_of(axes, {axis.name: _current(project, selection, assembly, axis) for axis in axes})


def _current(project: Project, selection: Selection, assembly: Assembly, axis: Axis) -> str | None:
    match axis.kind:
        case "mode":
            return next((mode_value(project, selection, m) for m in project.modes if m.name == axis.name), None)
        case "scenario":
            return selection.scenario
        case "capability":
            return OFF if axis.name in selection.without else ON
        case "persona":
            return project.label(selection.persona or assembly.persona or "")
        case "entry":
            return project.label(selection.entry or next(iter(project.entries), ""))
    value = selection.values.get(axis.name, lookup(assembly.values, axis.name))
    return (ON if value else OFF) if axis.kind == "switch" else str(value)
