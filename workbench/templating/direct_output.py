"""Which parts of a template go straight to its output, where no tag can measure, test or change them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from jinja2 import nodes


@dataclass(frozen=True)
class DirectOutput:
    """What stands in a macro, a block or the body of a `set`, `filter` or `call` isn't direct."""

    prose: set[int] = field(default_factory=set)  # each stretch by the site that follows it
    includes: set[int] = field(default_factory=set)


def direct_output(template: nodes.Template) -> DirectOutput:
    found = DirectOutput()
    _visit(template.body, found)
    return found


def _visit(body: Iterable[nodes.Node], found: DirectOutput) -> None:
    for node in body:
        if isinstance(node, nodes.Output):
            found.prose.update(child.lineno for child in node.nodes if isinstance(child, nodes.TemplateData))
        elif isinstance(node, nodes.If):
            _visit([*node.body, *node.elif_, *node.else_], found)
        elif isinstance(node, nodes.For) and not node.recursive:
            _visit([*node.body, *node.else_], found)
        elif isinstance(node, nodes.With):
            _visit(node.body, found)
        # Without a context, Jinja runs a file once and keeps its output for every other tag that names it.
        elif isinstance(node, nodes.Include) and node.with_context:
            found.includes.add(node.lineno)
