"""A route or a layer's ancestry as steps, each with the outcome and the values that this render had."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from workbench.assembly.conditions import negated, state_values
from workbench.files.lines import line_at
from workbench.i18n import tr
from workbench.model.values import lookup, spell
from workbench.why.answers import Step
from workbench.why.include_graph import IncludeGraph, Route, Test
from workbench.why.solver import Solver


class Chains:
    def __init__(self, graph: IncludeGraph, solver: Solver) -> None:
        self._graph, self._solver, self._project = graph, solver, graph.project
        self._taken = {(branch.file, branch.site) for branch in graph.assembly.branches if branch.taken}
        self._ran = {branch.file for branch in graph.assembly.branches}

    def best(self, routes: Sequence[Route]) -> list[Step]:
        """The route that was taken, or else the one that came nearest."""
        chains = [list(self._steps(route)) for route in routes]
        return min(chains, key=_distance, default=[])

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

    def _steps(self, route: Route) -> Iterator[Step]:
        label, alive = self._project.label, True
        for hop in route:
            for _, tests in groupby(hop.tests, key=lambda test: test.arm or test):
                outcomes = []
                for test in tests:
                    outcomes.append((test, self._passed(test, alive)))
                    alive = alive and outcomes[-1][1] is not False
                yield self._arm(outcomes)
            if hop.through:
                text = tr("{parent} uses {name}", parent=label(hop.file), name=hop.through)
                yield Step("include", text, alive or None, "", hop.file, self.line(hop.file, hop.offset))
            elif hop.target and hop.file:
                text = tr("{parent} includes {name}", parent=label(hop.file), name=label(hop.target))
                yield Step("include", text, alive or None, "", hop.file, self.line(hop.file, hop.offset))
            elif hop.target:
                text = tr("The prompt starts from {name}", name=label(hop.target))
                yield Step("start", text, alive or None, "", hop.target, 1)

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


def _distance(steps: list[Step]) -> tuple[int, int]:
    """How many conditions fail, and how early the first does."""
    failed = [number for number, step in enumerate(steps) if step.passed is False]
    return len(failed), -failed[0] if failed else 0
