"""Compiling and loading templates so that they report to a tracer. Jinja's private names are used here."""

from collections.abc import Callable, Iterator
from types import CodeType, TracebackType
from typing import Any

from jinja2 import Environment, Template, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context

from workbench.templating.traced_text import join_values

ARM_MARKER = "<arm>"  # a statement that a parser puts first in each arm, to report that it ran
_LOADING = nodes.Include, nodes.Extends, nodes.Import, nodes.FromImport

Root = Callable[[Context], Iterator[str]]


class TracingGenerator(CodeGenerator):
    """Writes calls to `tracer`, which looks prose up by site: the code holds none of it."""

    folds_constants = True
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
        if isinstance(node, _LOADING):
            self.writeline(f"tracer.loading({node.lineno})", node)
        return super().visit(node, *args, **kwargs)

    def position(self, node: nodes.Node) -> str:
        return f"a line of {self.name!r}"


def compile_template(template: nodes.Template, environment: "Loading", path: str) -> CodeType:
    """Raises `TemplateSyntaxError`, whose `lineno` is a site."""
    template.set_environment(environment)
    generator = environment.generator(environment, path, path, optimized=environment.generator.folds_constants)
    generator.visit(template)
    return compile(generator.stream.getvalue(), "<template>", "exec")  # type: ignore[attr-defined]


def load_template(code: CodeType, environment: Environment, tracer: Any, wrap_root: Callable[[Root], Root]) -> Template:
    namespace = {"environment": environment, "__file__": code.co_filename, "tracer": tracer}
    exec(code, namespace)
    namespace.update(root=wrap_root(namespace["root"]), concat=environment.concat, str_join=join_values)
    return Template._from_namespace(environment, namespace, environment.globals)


def fixed_template(text: str, environment: Environment) -> Template:
    """One that prints a text, and has no file."""

    def root(context: Context) -> Iterator[str]:
        yield text

    namespace = {"name": text, "__file__": text, "blocks": {}, "debug_info": "", "root": root}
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
    generator = TracingGenerator

    def _load_template(self, name: str, globals: Any) -> Template:
        return self.load(name)
