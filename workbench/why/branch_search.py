"""Trying to reach every arm: solve its conditions, render with the solution, and see what was taken."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from workbench.files.entry_names import file_of
from workbench.files.tree import Tree
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.sweep.cases import MOST_TRIED, some_cases
from workbench.sweep.render_cache import Render, render_of
from workbench.sweep.runaways import runaways_in
from workbench.templating.outline import Arm
from workbench.templating.source import Source
from workbench.why.coverage import Coverage, Unreached
from workbench.why.include_graph import MOST_ROUTES, IncludeGraph, Test, tests_of
from workbench.why.solver import Solver, with_changes

_STARTS_TRIED, _ROUTES_TRIED, _SOLUTIONS_TRIED = 12, 4, 3
_LONGEST_TAG = 80


def _taken(render: Render) -> frozenset[tuple[str, int]] | None:
    assembly = render.assembly
    return None if assembly.error else frozenset((each.file, each.site) for each in assembly.branches if each.taken)


def _lenient(tree: Tree, selection: Selection) -> Render:
    """A render that fails for want of a value records no branch, so it is made again with samples."""
    render = render_of(tree, selection)
    return render if render.fact(_taken) is not None else render_of(tree, replace(selection, samples=True))


def measure_coverage(tree: Tree, selection: Selection) -> Iterator[Coverage | None]:
    """Yields None between renders, and the coverage last; after a runaway, nothing. No mode is pinned."""
    if not runaways_in(tree):
        exploration = Exploration(tree, selection)
        yield from exploration.steps()
        yield exploration.coverage()


def coverage_of(tree: Tree, selection: Selection) -> Coverage | None:
    return next(filter(None, measure_coverage(tree, selection)), None)


class Exploration:
    def __init__(self, tree: Tree, selection: Selection) -> None:
        project = discover(tree, selection)
        # With every mode spelled out, these selections are the matrix's own, and share its renders.
        for case in some_cases(project, selection)[0][:_STARTS_TRIED]:
            render = _lenient(tree, case.selection)
            if render.fact(_taken) is not None:
                break
        self._tree, self._start = tree, render.selection
        self._graph = IncludeGraph(tree, project, render.assembly)
        self._solver = Solver(self._graph)
        self._taken = set(render.fact(_taken) or ())
        self._tried = {repr({})}
        self._dead: set[tuple[str, int]] = set()
        self._arms = [(source, arm) for source in self._graph.sources() for arm in source.outline.arms.values()]
        # Another entry may include a file under conditions of its own.
        others = (path for path in project.includes if file_of(path) not in self._graph.scope)
        self._shared = project.reach(*others)

    def steps(self) -> Iterator[None]:
        for source, arm in self._arms:
            if (source.path, arm.site) not in self._taken:
                guards = self._graph.guards(source.path, (*arm.guards, arm.site))
                if self._is_dead(source.path, guards):
                    self._dead.add((source.path, arm.site))
                else:
                    yield from self._approach((source.path, arm.site), guards)
                yield

    def coverage(self) -> Coverage:
        missed = (
            self._unreached(source, arm) for source, arm in self._arms if (source.path, arm.site) not in self._taken
        )
        return Coverage(len(self._arms), tuple(missed))

    def _is_dead(self, path: str, guards: Sequence[Test]) -> bool:
        routes = self._graph.routes(path)
        if not routes or len(routes) == MOST_ROUTES or path in self._shared:
            routes = [()]
        return all(self._solver.impossible([*tests_of(route), *guards]) for route in routes)

    def _approach(self, goal: tuple[str, int], guards: Sequence[Test]) -> Iterator[None]:
        tried = 0
        for route in self._graph.routes(goal[0]):
            solutions = list(islice(self._solver.solutions([*tests_of(route), *guards]), _SOLUTIONS_TRIED))
            for changes in solutions:
                self._try(changes)
                yield
                if goal in self._taken:
                    return
            if (tried := tried + bool(solutions)) == _ROUTES_TRIED:
                return

    def _try(self, changes: dict[str, Any]) -> None:
        if repr(changes) not in self._tried and len(self._tried) <= MOST_TRIED:
            self._tried.add(repr(changes))
            render = _lenient(self._tree, with_changes(self._graph.project, self._start, changes))
            taken = render.fact(_taken)
            self._taken.update(taken or ())

    def _unreached(self, source: Source, arm: Arm) -> Unreached:
        piece, path = source.tag(arm.site), source.path
        tag = " ".join(source.text[piece.start : piece.end].split())
        dead = (path, arm.site) in self._dead
        nested = dead and (any((path, guard) in self._dead for guard in arm.guards) or self._is_dead(path, ()))
        tests = [
            *tests_of(next(iter(self._graph.routes(path)), ())),
            *self._graph.guards(path, (*arm.guards, arm.site)),
        ]
        names = dict.fromkeys(name for test in tests if not self._solver.is_closed(test) for name in test.names)
        tag = tag if len(tag) <= _LONGEST_TAG else tag[: _LONGEST_TAG - 1] + "…"
        return Unreached(path, source.line(arm.site), piece.start, piece.end, tag, dead, nested, tuple(names))
