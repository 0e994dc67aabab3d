"""Running a template with JavaScript's values: the code that is generated, and the environment that it calls."""

from typing import Any

from jinja2 import ChainableUndefined, nodes
from jinja2.compiler import Frame

from workbench.i18n import tr
from workbench.templating.dialects import Dialect
from workbench.templating.environment import ExplainedError, TracedEnvironment
from workbench.templating.internals import TracingGenerator
from workbench.templating.nunjucks import javascript, library


class _MissingMethod(ExplainedError):
    def __init__(self, name: str) -> None:
        cause = tr("Nunjucks's values are JavaScript's, which have no {name}.", name=name)
        super().__init__(cause, tr("Use a filter, or loop over a mapping with for key, value."))


class _NunjucksGenerator(TracingGenerator):
    """Truth, equality, sums and loops follow JavaScript."""

    folds_constants = False  # which would apply Python's truth and equality

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._tested: set[int] = set()

    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> Any:
        if isinstance(node, nodes.If):
            self._tested.update(id(branch.test) for branch in [node, *node.elif_])
        elif isinstance(node, nodes.CondExpr):
            self._tested.add(id(node.test))
        elif isinstance(node, nodes.Not | nodes.And | nodes.Or):
            self._tested.update(map(id, node.iter_child_nodes()))
        if id(node) not in self._tested:
            return super().visit(node, *args, **kwargs)
        self.write("environment.nunjucks.tested(")
        super().visit(node, *args, **kwargs)
        return self.write(")")

    def visit_Add(self, node: nodes.BinExpr, frame: Frame) -> None:
        self.visit(_helped("added", node.left, node.right), frame)

    def visit_Concat(self, node: nodes.Concat, frame: Frame) -> None:
        self.visit(_helped("concatenated", nodes.List(node.nodes)), frame)

    def visit_For(self, node: nodes.For, frame: Frame) -> None:
        node.iter = _helped("looped", node.iter, nodes.Const(isinstance(node.target, nodes.Tuple)))
        super().visit_For(node, frame)

    def visit_Compare(self, node: nodes.Compare, frame: Frame) -> None:
        self.write("environment.nunjucks.compared(" * len(node.ops))
        self.visit(node.expr, frame)
        for operand in node.ops:
            self.write(f", {operand.op!r}, ")
            self.visit(operand.expr, frame)
            self.write(f", tracer, {node.lineno})")


def _helped(function: str, *arguments: nodes.Node) -> nodes.Call:
    """A call to a function of the `javascript` module."""
    return nodes.Call(nodes.EnvironmentAttribute(f"nunjucks.{function}"), list(arguments), [], None, None)


class NunjucksEnvironment(TracedEnvironment):
    nunjucks = javascript  # what the generated code calls
    generator = _NunjucksGenerator

    def __init__(self, dialect: Dialect) -> None:
        super().__init__(dialect, ChainableUndefined)
        self.filters.update(library.FILTERS)
        self.tests.update(library.TESTS)
        self.globals["null"] = None

    def getattr(self, obj: Any, attribute: str) -> Any:
        if not isinstance(obj, str | list | dict):
            return super().getattr(obj, attribute)
        if isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        if attribute == "length" and not isinstance(obj, dict):
            return len(obj)
        if method := library.method_of(obj, attribute):
            return method
        if hasattr(obj, attribute):
            return self.undefined(attribute, exc=_MissingMethod)
        return self.undefined(obj=obj, name=attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(argument, str):
            return self.getattr(obj, argument)
        if isinstance(argument, int) and argument < 0:
            return self.undefined(obj=obj, name=str(argument))
        return super().getitem(obj, argument)
