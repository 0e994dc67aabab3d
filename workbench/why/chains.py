"""A route or a layer's ancestry as steps, each with the outcome and the values that this render had."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

from workbench.assembly.assemble import Seen, watch
from workbench.assembly.conditions import negated, state_values
from workbench.files.lines import line_at
from workbench.i18n import tr
from workbench.model.selection import Selection
from workbench.model.values import lookup, spell
from workbench.why.answers import Step
from workbench.why.include_graph import IncludeGraph, Route, Test, tests_of
from workbench.why.origins import Trail
from workbench.why.solver import Solver


class Chains:
    def __init__(self, graph: IncludeGraph, solver: Solver, selection: Selection) -> None:
        self._selection = selection
        self._graph, self._solver, self._project = graph, solver, graph.project
        self._taken = graph.assembly.taken_arms
        self._ran = {branch.file for branch in graph.assembly.branches}

    def best(self, routes: Sequence[Route]) -> list[Step]:
        """The route that was taken, or else the one that came nearest."""
        nearest = min(routes, key=lambda route: _distance(list(self._steps(route))), default=())
        steps: list[Step] = []
        for step in self._steps(nearest, with_origins=True):
            if step.kind != "origin" or step not in steps:
                steps.append(step)
        return steps

    def of_layer(self, index: int) -> list[Step]:
        """For a layer of the manifest, which no include leads to."""
        layers, steps = self._graph.assembly.layers, list[Step]()
        while index >= 0:
            layer = layers[index]
            own = [
                self._condition(test, bool(test.seen) == test.wanted)
                for test in self._graph.own_tests(layer)
                if test.wanted or test.seen
            ]
            text = tr("The stack lists {name}", name=layer.name)
            if layer.parent >= 0:
                text = tr("{parent} holds {name}", parent=layers[layer.parent].name, name=layer.name)
            steps[:0] = [*own, Step("include", text, True, "", layer.origin, self.line(layer.origin, layer.offset))]
            index = layer.parent
        return steps

    def line(self, file: str, offset: int) -> int:
        return line_at(self._graph.tree.text(file) or "", offset) if file else 0

    def _steps(self, route: Route, with_origins: bool = False) -> Iterator[Step]:
        label, alive = self._project.label, True
        for hop in route:
            for _, tests in groupby(hop.tests, key=lambda test: test.arm or test):
                outcomes = []
                for test in tests:
                    outcomes.append((test, self._passed(test, alive)))
                    alive = alive and outcomes[-1][1] is not False
                step = self._arm(outcomes)
                indirect = [test for test, _ in outcomes if test.site and not test.plain and with_origins]
                yield from self._traced(step, indirect, route) if indirect else [step]
            if hop.through:
                text = tr("{parent} uses {name}", parent=label(hop.file), name=hop.through)
                yield Step("include", text, alive or None, "", hop.file, self.line(hop.file, hop.offset))
            elif hop.target and hop.file:
                text = tr("{parent} includes {name}", parent=label(hop.file), name=label(hop.target))
                yield Step("include", text, alive or None, "", hop.file, self.line(hop.file, hop.offset))
            elif hop.target:
                text = tr("The prompt starts from {name}", name=label(hop.target))
                yield Step("start", text, alive or None, "", hop.target, 1)

    def _traced(self, step: Step, tests: list[Test], route: Route) -> Iterator[Step]:
        """A condition with the values of the templates' own names in it, and then where those come from."""
        trail = Trail(self._graph, route, [(test.file, test.site) for test in tests])
        seen = {name: values for test in tests for name, values in self._seen.get((test.file, test.site), {}).items()}
        own = [_stated(name, values) for name, values in seen.items() if name not in trail.inputs]
        inputs = state_values((name, self._spelled(name)) for name in trail.inputs)
        yield step._replace(detail=", ".join(filter(None, [*own, inputs])))
        for origin in trail.origins:
            source = self._graph.source(origin.file)
            # A loop on the route is a step already.
            if source and not any((test.file, test.site) == (origin.file, origin.site) for test in tests_of(route)):
                detail = state_values((name, self._spelled(name)) for name in origin.inputs)
                yield Step("origin", origin.text, None, detail, origin.file, source.line(origin.site))

    @cached_property
    def _seen(self) -> Seen:
        return watch(self._graph.tree, self._selection)

    def _arm(self, outcomes: list[tuple[Test, bool | None]]) -> Step:
        """One step for an arm. The arms before it are named only for an `else`, or if one of them took its turn."""
        last, passed = outcomes[-1]
        failed = next((test for test, outcome in outcomes if outcome is False), None)
        if last.wanted or len(outcomes) == 1:
            return self._condition(failed, False) if failed and passed is not False else self._condition(last, passed)
        texts = " or ".join(test.text for test, _ in outcomes)
        names = tuple(dict.fromkeys(name for test, _ in outcomes for name in test.names))
        source = self._graph.source(last.file)
        merged = last._replace(text=texts, names=names, offset=source.tag(last.arm).start if source else last.offset)
        unknown = any(outcome is None for _, outcome in outcomes)
        return self._condition(merged, False if failed else None if unknown else True)

    def _passed(self, test: Test, alive: bool) -> bool | None:
        """What the render recorded, as far as it got; beyond that, what the values in effect would give."""
        if test.seen is not None:
            return test.seen == test.wanted
        if alive and test.site and test.file in self._ran:
            return (test.file, test.arm) in self._taken or ((test.file, test.site) in self._taken) == test.wanted
        outcome = self._solver.outcome(test, {})
        return None if outcome is None else outcome == test.wanted

    def _condition(self, test: Test, passed: bool | None) -> Step:
        detail = state_values((name, self._spelled(name)) for name in test.names)
        text = test.text if test.wanted else negated(test.text)
        return Step("condition", text, passed, detail, test.file, self.line(test.file, test.offset))

    def _spelled(self, name: str) -> str | None:
        value, slot = lookup(self._graph.assembly.values, name), self._project.slot(name)
        return spell(False if slot and slot.type == "switch" and value == slot.off else value)


def _stated(name: str, values: list[Any]) -> str:
    if len(values) == 1:
        return state_values([(name, spell(values[0]))])
    spelled = ", ".join(spell(value) or tr("not set") for value in values)
    return tr("{name} is in turn {values}", name=name, values=spelled)


def _distance(steps: list[Step]) -> tuple[int, int]:
    """How many conditions fail, and how early the first does."""
    failed = [number for number, step in enumerate(steps) if step.passed is False]
    return len(failed), -failed[0] if failed else 0
