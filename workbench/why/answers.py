"""What Why is asked, and what it answers."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from workbench.i18n import tr
from workbench.model.project import Project
from workbench.model.selection import Selection

SubjectKind = Literal["file", "slot", "tool", "layer", "line"]
# What a way can change besides values.
FIELDS = ("entry", "scenario", "persona", "without")


@dataclass(frozen=True)
class Question:
    """The `name` of a file, slot, skill, tool or layer; or else a `line` of a `file`."""

    name: str = ""
    file: str = ""
    line: int = 0
    layer: str = ""  # the id of the layer that is meant, where a name is in the stack more than once


class Step(NamedTuple):
    """A link in the chain from the entry to the subject."""

    kind: Literal["start", "include", "condition", "origin", "fact"]
    text: str
    passed: bool | None = True  # False if it keeps the subject out; None where that can't be told
    detail: str = ""  # the values that a condition saw
    file: str = ""  # this and `line` are where the link is written
    line: int = 0

    @property
    def symbol(self) -> str:
        if self.kind == "origin":
            return "↳"
        return {True: "✓", False: "✗", None: "·"}[self.passed]


@dataclass(frozen=True)
class Way:
    """A selection under which the subject was rendered and found. `label` says how it differs from `start`."""

    start: Selection
    selection: Selection
    label: str
    assumed: tuple[str, ...] = ()  # the conditions that it takes as true, as no values were found for them

    def _changes(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The values that differ from those of `start`, and the other fields that do."""
        before, after = self.start, self.selection
        values = {
            name: value
            for name, value in after.values.items()
            if name not in before.values or repr(before.values[name]) != repr(value)
        }
        keys = (*FIELDS, "samples", "assumed")
        return values, {key: getattr(after, key) for key in keys if getattr(after, key) != getattr(before, key)}

    @property
    def proviso(self) -> str:
        conditions = "; ".join(self.assumed)
        if self.label:
            return tr(
                "It appears with {values}, if this is assumed: {conditions}.", values=self.label, conditions=conditions
            )
        return tr("It appears if this is assumed: {conditions}.", conditions=conditions)

    def toggle(self, project: Project) -> tuple[str, str] | None:
        """A mode's title and value as the top bar shows them, if pressing that one button is all that it takes."""
        values, fields = self._changes()
        mode = next((mode for mode in project.modes if [mode.name] == list(values)), None)
        if fields or mode is None or values[mode.name] not in mode.values:
            return None
        return tr(mode.label) if mode.label else mode.name, values[mode.name]

    def applied(self, project: Project, chosen: Selection) -> Selection:
        """The user's own choices, changed in the same way."""
        values, fields = self._changes()
        if project.entry_mode in values:
            fields["entry"] = None
        return replace(chosen.with_values(values), **fields)


@dataclass(frozen=True)
class Explanation:
    """`name` is the subject as the workspace spells it. `way` is set if it is out and some values bring it in.

    Failing that, `assumption` is set if it can be shown by taking conditions as true.
    """

    kind: SubjectKind
    name: str
    included: bool
    reason: str
    steps: tuple[Step, ...] = ()
    way: Way | None = None
    file: str = ""
    line: int = 0
    assumption: Way | None = None

    def verdict(self, name: str) -> str:
        if self.included:
            return tr("{name} is in this prompt", name=name)
        return tr("{name} is not in this prompt", name=name)
