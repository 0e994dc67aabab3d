"""Each slot's present value and where it comes from, as the Slots panel shows them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from workbench.i18n import tr, trn
from workbench.model.assembly import Assembly
from workbench.model.choices import scenario_of
from workbench.model.project import MANIFEST, Project, Slot
from workbench.model.selection import FromFile, Selection
from workbench.model.values import lookup, nested

Origin = Literal["user", "scenario", "default", "persona", "sample", "unset"]
Control = Literal["switch", "choice", "suggest", "line", "long", "structured", "conversation", "file"]


@dataclass(frozen=True)
class SlotState:
    """With a `file`, `value` is the text that was read from it."""

    slot: Slot
    origin: Origin
    value: Any = None
    file: str = ""

    @property
    def filled(self) -> bool:
        return self.origin != "sample" and self.value not in (None, "")

    @property
    def control(self) -> Control:
        kind = self.slot.type
        if self.file:
            return "file"
        if self.slot.name in ("messages", "history") and is_conversation(self.value or self.slot.sample):
            return "conversation"
        if kind in ("list", "mapping") or isinstance(self.value, list | tuple | Mapping):
            return "structured"
        if kind in ("switch", "choice"):
            return "switch" if kind == "switch" else "choice"
        if kind == "multiline" or (isinstance(self.value, str) and "\n" in self.value):
            return "long"
        return "suggest" if self.slot.choices else "line"

    @property
    def is_on(self) -> bool:
        return bool(self.value)

    @property
    def text(self) -> str:
        """The value as it is typed."""
        if self.value is None or isinstance(self.value, str):
            return self.value or ""
        structured = isinstance(self.value, list | tuple | Mapping | bool)
        return json.dumps(self.value, ensure_ascii=False, indent=2, default=str) if structured else str(self.value)

    @property
    def summary(self) -> str:
        if self.file:
            return self.file
        if self.value is None:
            return tr("not set")
        if self.control == "conversation":
            return trn("{n} message", "{n} messages", len(self.value))
        if isinstance(self.value, Mapping):
            return trn("{n} key", "{n} keys", len(self.value))
        if isinstance(self.value, list | tuple):
            return trn("{n} item", "{n} items", len(self.value))
        return " ".join(self.text[:200].split()) or tr("empty")


def is_conversation(value: Any) -> bool:
    """Whether every item has a role, and plain text or none."""
    turns = value if isinstance(value, list | tuple) else ()
    return bool(turns) and all(map(_is_turn, turns))


def slot_states(project: Project, selection: Selection, assembly: Assembly) -> list[SlotState]:
    """The slots that the present entry can use, those that the manifest declares, and the scenario's message."""
    scenario = scenario_of(project, selection)
    reach = project.reach(assembly.entry, *(layer.file for layer in assembly.layers), *assembly.reads)
    reach.add(MANIFEST)
    slots = [slot for slot in project.slots if slot.declared or not slot.files or reach.intersection(slot.files)]
    in_host_bar = ("cwd", "open_files") if assembly.entry in project.stacks else ()
    slots = [slot for slot in slots if not (slot.ignored or slot.name in in_host_bar)]
    by_user, by_scenario = nested(selection.values), nested(scenario.values if scenario else {})
    for extra in (Slot("message", "multiline"), Slot("history", "list")):
        given = extra.name in selection.values or by_scenario.get(extra.name)
        if given and all(slot.name != extra.name for slot in slots):
            slots.append(extra)

    states = []
    for slot in slots:
        name, rendered = slot.name, lookup(assembly.values, slot.name)
        origin: Origin
        if name == project.persona_slot and assembly.persona and by_user.get(name) is None:
            origin, value = "persona", FromFile(assembly.persona)
        elif (value := lookup(by_user, name)) is not None:
            origin = "user"
        elif name in assembly.samples:
            origin, value = "sample", slot.sample
        elif name in selection.values:
            origin = "user"
        elif (value := lookup(by_scenario, name)) is not None or (scenario and name in scenario.values):
            origin = "scenario"
        else:
            value = FromFile(slot.file) if slot.file else slot.default
            value = lookup(assembly.own_values, name) if value is None else value
            origin = "unset" if value is None else "default"
        if isinstance(value, FromFile):
            states.append(SlotState(slot, origin, rendered, value.path))
        else:
            states.append(SlotState(slot, origin, value))
    return states


def grouped(states: list[SlotState]) -> dict[str, list[SlotState]]:
    """Dotted names under their first part, where there are several; any other slot alone under its name."""
    groups: dict[str, list[SlotState]] = {}
    for state in states:
        groups.setdefault(state.slot.name.partition(".")[0], []).append(state)
    return groups


def _is_turn(turn: Any) -> bool:
    has_role = isinstance(turn, Mapping) and isinstance(turn.get("role"), str)
    return has_role and isinstance(turn.get("content", turn.get("text")), str | None)
