"""Faults that would stop a render, found in every template without rendering it."""

from collections.abc import Collection, Iterator, Mapping

from jinja2 import TemplateNotFound, TemplateSyntaxError

from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.templating.failures import explain, include_too_deep, refuse_to_compile
from workbench.templating.include_names import Names
from workbench.templating.source import Source

_Edge = tuple[str, int, str]


def template_faults(source: Source, tree: Tree, names: Names) -> Iterator[Finding]:
    """In the engine's own words, so that a fault reads the same whether or not a render meets it."""
    if source.error:
        yield source.error
    for call in source.skeleton.unknown:
        yield refuse_to_compile(source, TemplateSyntaxError(f"No {call.kind} named '{call.name}'", call.site)).finding
    for include in source.outline.includes:
        required = include.names and not include.patterns and not include.optional
        if required and not any(names.resolve(name, tree) for name in include.names):
            cause = explain(TemplateNotFound(include.names[0]), source.path, tree, names).finding
            yield source.finding(include.site, cause.rule, "error", cause.message, cause.remedy)


def include_cycles(
    sources: Mapping[str, Source], tree: Tree, names: Names, reported: Collection[str] = ()
) -> Iterator[Finding]:
    """Circles that no condition can end, except those through a file in which one was already `reported`."""
    finished: set[str] = set()
    for start in sources:
        trail: list[_Edge] = []
        pending = [_certain_includes(sources[start], tree, names)] if start not in finished else []
        while pending:
            edge = next(pending[-1], None)
            if edge is None:
                pending.pop()
                finished.add(trail.pop()[2] if trail else start)
                continue
            path, site, target = edge
            visiting = [start, *(step[2] for step in trail)]
            if target in visiting:
                if not set(visiting[visiting.index(target) :]) & set(reported):
                    cause = include_too_deep([*visiting, target])
                    yield sources[path].finding(site, cause.rule, "error", cause.cause, cause.remedy)
            elif target in sources and target not in finished:
                trail.append(edge)
                pending.append(_certain_includes(sources[target], tree, names))


def _certain_includes(source: Source, tree: Tree, names: Names) -> Iterator[_Edge]:
    for include in source.outline.includes:
        certain = not include.guards and not include.patterns and len(include.names) == 1
        if certain and (target := names.near(source.path).resolve(include.names[0], tree)):
            yield source.path, include.site, target
