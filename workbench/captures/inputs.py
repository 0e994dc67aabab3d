"""What a search may change in a draft: each input, with the values that are worth trying for it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from workbench.captures.attempts import Attempt, Attempts
from workbench.captures.blanks import Blank
from workbench.captures.capture import BLOCK_GAP
from workbench.captures.drafts import Steps, alternatives, draft_of, part_at, places_in, shape_of, toggled, with_part
from workbench.model.choices import with_mode, with_persona
from workbench.model.project import Mode, Scenario, Slot
from workbench.model.selection import Selection
from workbench.sweep.axes import Axis, optional_axes
from workbench.templating.shapes import Shape

_MOST_PERSONAS = 12
_MOST_PARAGRAPHS = 12
_MOST_ITEMS = 40


class Input(NamedTuple):
    name: str
    others: Callable[[Attempt], Iterator[Selection]]  # drafts that differ in this input alone


class Inputs:
    """`given` is what the user has settled; no value of it is changed."""

    def __init__(self, attempts: Attempts, given: Selection) -> None:
        self._attempts, self._given = attempts, given
        self._project, self._capture, self._evidence = attempts.project, attempts.capture, attempts.evidence
        project = self._project
        self.modes = [mode for mode in project.modes if mode.name not in (*given.values, project.entry_mode)]
        taken = {*given.values, *(mode.name for mode in project.modes)}
        self.slots = [slot for slot in project.slots if slot.name not in taken and not slot.ignored]
        if attempts.hosted:
            self.slots = [slot for slot in self.slots if slot.name != "message"]

    def starts(self) -> Iterator[Selection]:
        """The folder's defaults with as little else as will render; then with all turned on; then each scenario."""
        yield self._start(False)
        yield self._start(True)
        for scenario in self._project.scenarios:
            yield self.under(self._start(False), scenario)

    def _start(self, full: bool) -> Selection:
        values: dict[str, Any] = {mode.name: mode.values[0] for mode in self.modes if mode.values}
        for slot in self.slots:
            if slot.name == "message" and "message" not in self._project.shapes:
                value = None
            elif slot.default is None and not slot.file and slot.name != self._project.persona_slot:
                value = draft_of(slot, shape_of(self._project, slot.name), full)
            else:
                continue
            if slot.name == "message" and self._capture.last_said is not None:
                value = self._capture.last_said.rpartition(BLOCK_GAP)[2]
            if value is not None:
                values[slot.name] = value
        return self._given.with_values(values)

    def under(self, draft: Selection, scenario: Scenario) -> Selection:
        """A scenario's choices are copied, so that the result can be told without it."""
        skipped = {"history", self._project.entry_mode, *self._given.values}
        if self._capture.last_said is not None:
            skipped.add("message")
        draft = draft.with_values({name: value for name, value in scenario.values.items() if name not in skipped})
        persona = self._given.persona if self._given.persona is not None else scenario.persona or draft.persona
        return replace(draft, persona=persona, without=self._given.without | scenario.without)

    def all(self) -> Iterator[Input]:
        """Those that decide most come first."""
        project = self._project
        yield from (Input(mode.name, partial(self._other_modes, mode)) for mode in self.modes)
        if project.personas and self._given.persona is None and project.persona_slot not in self._given.values:
            yield Input("persona", self._other_personas)
        for axis in optional_axes(project):
            if axis.kind == "capability" and axis.name not in self._given.without:
                yield Input(axis.name, partial(_other_settings, axis))
        for slot in sorted(self.slots, key=lambda slot: slot.type != "switch"):
            yield Input(slot.name, partial(self._other_values, slot))

    def parts(self, draft: Selection) -> Iterator[Input]:
        """The items and fields of lists and mappings."""
        for slot in self.slots:
            for steps, shape in places_in(draft.values.get(slot.name), shape_of(self._project, slot.name)):
                yield Input(slot.name, partial(self._other_parts, slot.name, steps, shape))

    def _other_modes(self, mode: Mode, best: Attempt) -> Iterator[Selection]:
        for value in (*mode.values, *((None, Blank("line")) if mode.inferred else ())):
            yield with_mode(self._project, best.draft, mode.name, value)

    def _other_personas(self, best: Attempt) -> Iterator[Selection]:
        personas = sorted(self._project.personas, key=lambda path: -self._evidence.weight_of(path))
        if self._project.persona_slot or best.assembly.entry not in personas:
            for path in (None, "", *personas[:_MOST_PERSONAS]):
                yield with_persona(self._project, best.draft, path)

    def _other_values(self, slot: Slot, best: Attempt) -> Iterator[Selection]:
        draft = best.draft
        if slot.name == self._project.persona_slot and self._given.persona is None:
            draft = replace(draft, persona=None)
        yield best.draft.without_value(slot.name)
        for value in self._values(slot, draft.values.get(slot.name), best):
            if value is not None or slot.default is not None or slot.file:
                yield draft.with_values({slot.name: value})

    def _values(self, slot: Slot, value: Any, best: Attempt) -> Iterator[Any]:
        shape = shape_of(self._project, slot.name)
        if slot.type == "switch":
            yield from (slot.on, slot.off)
            return
        yield from slot.choices
        if slot.type == "choice" or (slot.choices and self._attempts.hosted):
            return
        if slot.name == "message" and (said := self._capture.last_said) is not None:
            paragraphs = said.split(BLOCK_GAP)
            counts = range(1, min(len(paragraphs), _MOST_PARAGRAPHS))
            yield from (said, *(BLOCK_GAP.join(paragraphs[-count:]) for count in counts))
        else:
            yield from (each.values[slot.name] for each in self._project.scenarios if slot.name in each.values)
        yield draft_of(slot, shape, True)
        if slot.type == "multiline" or slot.default is None or not isinstance(slot.default, str):
            yield from alternatives(slot.default if value is None else value, shape)
        elif slot.type == "text":
            yield from ("", None, Blank())
        yield from self._naming_items(slot, value, best)

    def _naming_items(self, slot: Slot, value: Any, best: Attempt) -> Iterator[Any]:
        """Values that bring in a file of which the capture has some text, and the render none."""
        shown = set(best.assembly.files)
        stack = self._project.stacks.get(best.assembly.entry)
        for path, values in stack.sent_with.items() if stack else ():
            if slot.name in values and path not in shown and self._evidence.weight_of(path):
                wanted = values[slot.name]
                yield [*(value or ()), *wanted] if slot.type == "list" else wanted
        items = [item for item in best.assembly.candidates if self._evidence.weight_of(item.file) or item.chosen]
        for name in list(dict.fromkeys(item.name for item in items))[:_MOST_ITEMS]:
            if slot.type == "list":
                yield toggled(value, name)
            elif slot.name == "message" and self._capture.last_said is None:
                yield f"{value} {name}" if isinstance(value, str) else name

    def _other_parts(self, name: str, steps: Steps, shape: Shape, best: Attempt) -> Iterator[Selection]:
        whole = best.draft.values.get(name)
        with suppress(LookupError):
            for part in alternatives(part_at(whole, steps), shape):
                yield best.draft.with_values({name: with_part(whole, steps, part)})


def _other_settings(axis: Axis, best: Attempt) -> Iterator[Selection]:
    return (axis.applied(best.draft, value) for value in axis.values)
