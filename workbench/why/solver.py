"""Finding values that pass a route's conditions, or showing that there are none, without rendering."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice, product
from typing import Any

from workbench.errors import WorkbenchError
from workbench.model.project import ANYTHING_ELSE, Project, Slot
from workbench.model.selection import Selection
from workbench.model.values import assign, lookup
from workbench.project.expressions import evaluate
from workbench.project.manifest.effective import manifest_of
from workbench.templating.outline import Use
from workbench.templating.scan import STRING
from workbench.why.include_graph import IncludeGraph, Test

_MOST_CHOICES = 2_000
_MOST_EVALUATIONS = 5_000
# Uses whose outcome depends on nothing but which of the known values a name has.
_BY_VALUE = {"test", "optional", "equals"}
_STRICT = re.compile(rf"({STRING.pattern})|([=!]=)=", STRING.flags)


class _GaveUpError(Exception):
    """The search has used up its allowance."""


class Solver:
    """Starts from the values in effect in the graph's assembly."""

    def __init__(self, graph: IncludeGraph) -> None:
        self._graph, self._project = graph, graph.project
        self._modes = {mode.name: mode for mode in graph.project.modes}
        self._domains: dict[str, list[Any]] = {}
        self._outcomes: dict[tuple[str, str], bool | None] = {}
        self._fuel = 0

    def outcome(self, test: Test, changes: Mapping[str, Any]) -> bool | None:
        """None if it can't be told without rendering."""
        if not test.plain:
            return None
        values: dict[str, Any] = {}
        for name in test.names:
            own = self._own(name)
            assign(values, name, changes[own] if own in changes else lookup(self._graph.assembly.values, own))
        key = test.text, repr(values)
        if key not in self._outcomes:
            try:
                result = bool(evaluate(_STRICT.sub(lambda match: match[1] or match[2], test.text), values))
            except WorkbenchError:
                result = None
            self._outcomes[key] = result
        return self._outcomes[key]

    def solutions(self, tests: Sequence[Test]) -> Iterator[dict[str, Any]]:
        """Changes to the values that may pass all tests, the smaller first. Only a render can confirm one."""
        self._fuel = _MOST_EVALUATIONS
        with suppress(_GaveUpError):
            yield from self._search(tests, keep=True)

    def impossible(self, tests: Sequence[Test]) -> bool:
        """Whether the tests that name only modes and switches rule each other out. Any other test may pass."""
        self._fuel = _MOST_EVALUATIONS
        try:
            return next(self._search([test for test in tests if self.is_closed(test)], keep=False), None) is None
        except _GaveUpError:
            return False

    def is_closed(self, test: Test) -> bool:
        """Whether every value that could matter to a test is known."""
        return test.plain and all(self._is_closed(self._own(name), test) for name in test.names)

    def _is_closed(self, name: str, test: Test) -> bool:
        mode, slot = self._modes.get(name), self._project.slot(name)
        if mode and not mode.inferred:
            return True
        if not (mode or (slot and slot.type in ("switch", "choice"))) or not test.site:
            return False
        uses = (use for file, use in self._uses.get(name, ()) if (file, use.site) == (test.file, test.site))
        return all(use.how in _BY_VALUE for use in uses)

    def _search(self, tests: Sequence[Test], keep: bool) -> Iterator[dict[str, Any]]:
        # A stack of its own, as a chain may have more arms than Python has frames.
        pending: list[Iterator[dict[str, Any]]] = [iter([{}])]
        while pending:
            chosen = next(pending[-1], None)
            if chosen is None:
                pending.pop()
            elif len(pending) <= len(tests):
                pending.append(self._passing(tests[len(pending) - 1], chosen, keep))
            else:
                yield {name: value for name, value in chosen.items() if not self._is_current(name, value)}

    def _passing(self, test: Test, chosen: dict[str, Any], keep: bool) -> Iterator[dict[str, Any]]:
        names = [name for name in dict.fromkeys(map(self._own, test.names)) if name not in chosen]
        domains = [self._domain(name, keep) for name in names]
        picks = list(islice(product(*(range(len(domain)) for domain in domains)), _MOST_CHOICES + 1))
        if len(picks) > _MOST_CHOICES and not keep:
            raise _GaveUpError
        for pick in sorted(picks, key=lambda pick: sum(map(bool, pick))):
            self._fuel -= 1
            if self._fuel < 0:
                raise _GaveUpError
            more = {**chosen, **{name: domain[n] for name, domain, n in zip(names, domains, pick, strict=True)}}
            # What the manifest derives follows from other values, so only a render tells.
            known = all(self._domain(name, False) for name in map(self._own, test.names))
            if not known or self.outcome(test, more) in (test.wanted, None):
                yield more

    def _own(self, name: str) -> str:
        return self._project.aliases.get(name, name)

    def _is_current(self, name: str, value: Any) -> bool:
        return repr(value) == repr(lookup(self._graph.assembly.values, name))

    def _domain(self, name: str, keep: bool) -> list[Any]:
        """The values worth trying. With `keep`, the one in effect comes first."""
        if name not in self._domains:
            self._domains[name] = list({repr(value): value for value in self._values(name)}.values())
        values = self._domains[name]
        if not keep:
            return values
        return [lookup(self._graph.assembly.values, name), *(v for v in values if not self._is_current(name, v))]

    def _values(self, name: str) -> Iterator[Any]:
        mode, slot = self._modes.get(name), self._project.slot(name)
        if mode and not mode.inferred:
            # A toggle's value is text, but the manifest may list numbers or switches.
            yield from (
                manifest.modes.get(name, mode.values) if (manifest := manifest_of(self._project)) else mode.values
            )
            return
        if mode:
            yield from (*mode.values, ANYTHING_ELSE)
        elif slot is None:
            return
        elif slot.type == "switch":
            yield from (slot.on, slot.off)
        constants = [use.value for _, use in self._uses.get(name, ()) if use.how in ("equals", "contains")]
        if slot:
            yield from slot.choices
            yield from ([value] for value in constants if slot.type == "list")
        yield from constants
        if slot and slot.type != "switch":
            bounds = (use.value for _, use in self._uses.get(name, ()) if use.how == "number")
            yield from (bound + step for bound in bounds if isinstance(bound, int | float) for step in (1, 0, -1))
            yield from (0, 1, 1000) if slot.type == "number" else ()
            yield sample_of(slot)
            yield [] if slot.type == "list" else "" if slot.type in ("text", "multiline") else None
        yield None

    @cached_property
    def _uses(self) -> dict[str, list[tuple[str, Use]]]:
        uses: dict[str, list[tuple[str, Use]]] = {}
        for source in self._graph.sources():
            for use in source.outline.uses:
                uses.setdefault(self._own(use.name), []).append((source.path, use))
        return uses


def sample_of(slot: Slot) -> Any:
    """Something to fill a slot with."""
    return f"‹{slot.name}›" if slot.sample is None else slot.sample


def with_changes(project: Project, selection: Selection, changes: Mapping[str, Any]) -> Selection:
    """A solution as a selection: a mode's value is spelled as its toggle is."""
    modes = {mode.name for mode in project.modes if not mode.inferred}
    spelled = {
        name: str(changes[name]).lower() for name in modes & changes.keys() if not isinstance(changes[name], str)
    }
    selection = selection.with_values({**changes, **spelled})
    return replace(selection, entry=None) if project.entry_mode in changes else selection
