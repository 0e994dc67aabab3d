"""Putting values into fields. A field without a value stays in sight, so that the prompt can still be read."""

from collections.abc import Callable
from typing import Any

from jinja2 import ChainableUndefined, Undefined, nodes, pass_environment
from jinja2.compiler import Frame

from workbench.templating.dialects import Dialect
from workbench.templating.environment import TracedEnvironment
from workbench.templating.internals import TracingGenerator
from workbench.templating.placeholders import is_made_up, placeholder
from workbench.templating.traced_text import from_origin


def filled_node(value: nodes.Expr, written: str, name: str) -> nodes.Expr:
    return nodes.Filter(value, "fill", [nodes.Const(written), nodes.Const(name)], [], None, None)


def slot_node(name: str) -> nodes.Expr:
    """A dotted name is one key of a mapping."""
    first, *keys = name.split(".")
    # Jinja would make a Python variable of a name that it loads, and `0` or `user-name` can't be one.
    node: nodes.Expr = nodes.Name(first, "field")
    for key in keys:
        node = nodes.Getitem(node, nodes.Const(key), "load")
    return node


class _Generator(TracingGenerator):
    folds_constants = False

    def visit_Name(self, node: nodes.Name, frame: Frame) -> None:
        if node.ctx == "field":
            self.write(f"context.resolve({node.name!r})")
        else:
            super().visit_Name(node, frame)


class FieldEnvironment(TracedEnvironment):
    generator = _Generator

    def __init__(self, dialect: Dialect) -> None:
        super().__init__(dialect, ChainableUndefined)
        self.strict = dialect.strict_undefined
        self.globals.clear()
        self.filters["fill"] = _fill

    def filled(self, value: Any, written: str, name: str, spell: Callable[[Any], Any]) -> Any:
        """Text that `spell` leaves as it is keeps its sources."""
        if isinstance(value, Undefined):
            if self.strict:
                return str(value)  # raises
            if not self.sampling:
                return from_origin(written, "sample")
            self.stood_in[name] = None
            return placeholder(name)
        spelled = value if is_made_up(value) else spell(value)
        return value if isinstance(value, str) and spelled == value else spelled


@pass_environment
def _fill(environment: FieldEnvironment, value: Any, written: str, name: str) -> Any:
    return environment.filled(value, written, name, str)
