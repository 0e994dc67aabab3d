"""Compiling and loading templates so that they report to a tracer. All of Jinja's private names are used here."""

from collections.abc import Callable, Iterator
from types import CodeType, TracebackType
from typing import Any

from jinja2 import Environment, Template, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context

from workbench.templating.parsing import ARM_MARKER
from workbench.templating.traced_text import join_values

Root = Callable[[Context], Iterator[str]]


class _Generator(CodeGenerator):
    """Writes calls to `tracer`, which looks prose up by site: the code holds none of it."""

    _made = False

    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        if frame.require_output_check:
            if self.has_known_extends:
                return
            self.writeline("if parent_template is None:")
            self.indent()
        for child in node.nodes:
            super().start_write(frame, child)
            if isinstance(child, nodes.TemplateData):
                self.write(f"tracer.prose({child.lineno})")
            else:
                escapes = "context.eval_ctx.autoescape" if frame.eval_ctx.volatile else bool(frame.eval_ctx.autoescape)
                self.write(f"tracer.printed({child.lineno}, {escapes}, ")
                self.visit(child, frame)
                self.write(")")
            super().end_write(frame)
        if frame.require_output_check:
            self.outdent()

    def start_write(self, frame: Frame, node: nodes.Node | None = None) -> None:
        super().start_write(frame, node)
        self._made = node is not None
        if node is not None:
            self.write(f"tracer.made({node.lineno}, ")

    def end_write(self, frame: Frame) -> None:
        self.write(")" * self._made)
        super().end_write(frame)

    def visit_ExprStmt(self, node: nodes.ExprStmt, frame: Frame) -> None:
        if isinstance(node.node, nodes.EnvironmentAttribute) and node.node.name == ARM_MARKER:
            self.writeline(f"tracer.took({node.lineno})")
        else:
            super().visit_ExprStmt(node, frame)

    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> Any:
        if isinstance(node, nodes.Include | nodes.Extends | nodes.Import | nodes.FromImport):
            self.writeline(f"tracer.loading({node.lineno})", node)
        return super().visit(node, *args, **kwargs)

    def position(self, node: nodes.Node) -> str:
        return f"a line of {self.name!r}"


class _NunjucksGenerator(_Generator):
    """Truth, equality, sums and loops follow JavaScript."""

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
        self.write("tracer.compare(" * len(node.ops))
        self.visit(node.expr, frame)
        for operand in node.ops:
            self.write(f", {operand.op!r}, ")
            self.visit(operand.expr, frame)
            self.write(f", {node.lineno})")


def _helped(function: str, *arguments: nodes.Node) -> nodes.Call:
    """A call to a function of the `nunjucks` module."""
    return nodes.Call(nodes.EnvironmentAttribute(f"nunjucks.{function}"), list(arguments), [], None, None)


def compile_template(template: nodes.Template, environment: Environment, path: str, nunjucks: bool) -> CodeType:
    """Raises `TemplateSyntaxError`, whose `lineno` is a site."""
    template.set_environment(environment)
    # Folding constants would apply Python's truth and equality.
    generator = (_NunjucksGenerator if nunjucks else _Generator)(environment, path, path, optimized=not nunjucks)
    generator.visit(template)
    return compile(generator.stream.getvalue(), "<template>", "exec")  # type: ignore[attr-defined]


def load_template(code: CodeType, environment: Environment, tracer: Any, wrap_root: Callable[[Root], Root]) -> Template:
    namespace = {"environment": environment, "__file__": code.co_filename, "tracer": tracer}
    exec(code, namespace)
    namespace.update(root=wrap_root(namespace["root"]), concat=environment.concat, str_join=join_values)
    return Template._from_namespace(environment, namespace, environment.globals)


def innermost_tag(traceback: TracebackType | None) -> tuple[Any, int] | None:
    """The tracer and site of the tag that was running when an error was raised."""
    found = None
    while traceback:
        namespace = traceback.tb_frame.f_globals
        if "__jinja_template__" in namespace:
            found = namespace["tracer"], namespace["__jinja_template__"].get_corresponding_lineno(traceback.tb_lineno)
        traceback = traceback.tb_next
    return found


class Loading(Environment):
    """An environment that gets its templates from `load`, and keeps none."""

    load: Callable[[str], Template]

    def _load_template(self, name: str, globals: Any) -> Template:
        return self.load(name)
