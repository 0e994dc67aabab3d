"""Writing a parsed Nunjucks template as Python that calls `runtime.Run`.

Nunjucks finds most names while it runs. Those of loops, parameters, macros and imports it binds when it compiles, to
variables of the JavaScript function at hand. A *store* is the mapping that stands for one such function's variables.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from jinja2 import nodes
from jinja2.compiler import Frame

from workbench.templating.internals import TracingGenerator
from workbench.templating.nunjucks.expression_parser import PATTERN_MARKER, LongString

_ARITHMETIC: dict[type, str] = {
    nodes.Add: "add",
    nodes.Sub: "subtract",
    nodes.Mul: "multiply",
    nodes.Div: "divide",
    nodes.FloorDiv: "floor_divide",
    nodes.Mod: "remainder",
    nodes.Pow: "power",
}
_COMPARISONS = {
    "eq": "op.equal",
    "strict_eq": "op.identical",
    "case": "op.identical",
    "in": "op.is_in",
    "ne": "not op.equal",
    "strict_ne": "not op.identical",
    "notin": "not op.is_in",
    "lt": "op.less",
    "lteq": "op.at_most",
    "gt": "op.greater",
    "gteq": "op.at_least",
}


class NunjucksGenerator(TracingGenerator):
    folds_constants = False

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        self._bound: dict[str, tuple[str, str]] = {}  # a name → its store and its key there
        self._stores: list[str] = []
        self._is_nested = False  # in a loop or a call block, whose macros and imports stay inside
        self._in_block = False
        self._site = 1
        blocks = list(node.find_all(nodes.Block))
        self.writeline(f"name = {self.name!r}")
        with self._suite("def root(context):"):
            self._line("run, out = environment.start(context, tracer, blocks)")
            self._line("js, op, whole, parent = run.js, run.op, out, None")
            extends = next(node.find_all(nodes.Extends), None)
            self._line("out = environment.output()" if extends else "pass")
            self._function_body(node.body)
            if extends:
                self._site = extends.lineno
                self._line("run.extend(parent, whole) if parent else whole.add(out.text())")
            self._line("yield from environment.finish(context, whole)")
        for block in blocks:
            self._block(block)
        self.writeline("blocks = {" + ", ".join(f"{block.name!r}: block_{block.lineno}" for block in blocks) + "}")
        self.writeline(f"debug_info = {'&'.join(f'{site}={line}' for site, line in self.debug_info)!r}")

    def _block(self, node: nodes.Block) -> None:
        self._bound, self._in_block, self._site = {}, True, node.lineno
        with self._suite(f"def block_{node.lineno}(scope, frame, out):"):
            self._line("run = environment.run(tracer, scope, frame)")
            self._line("js, op = run.js, run.op")
            if any(map(_calls_super, node.body)):
                self._line(f"inherited = run.inherited({node.name!r}, block_{node.lineno})")
            self._function_body(node.body)

    def _line(self, code: str) -> None:
        self.writeline(code, nodes.Const(None, lineno=self._site))

    @contextmanager
    def _suite(self, head: str) -> Iterator[None]:
        self._line(head)
        self.indent()
        yield
        self.outdent()

    @contextmanager
    def _own_names(self, inherits: bool) -> Iterator[None]:
        outer = self._bound, self._is_nested
        self._bound, self._is_nested = dict(self._bound) if inherits else {}, inherits
        yield
        self._bound, self._is_nested = outer

    def _open_store(self) -> None:
        self._stores.append(self.temporary_identifier())
        self._line(f"{self._stores[-1]} = {{}}")

    def _function_body(self, body: Iterable[nodes.Node]) -> None:
        self._open_store()
        self._statements(body)
        self._stores.pop()

    def _bind(self, name: str, value: str) -> None:
        store, key = self._bound[name] = self._stores[-1], self.temporary_identifier()
        self._line(f"{store}[{key!r}] = {value}")

    # Statements

    def _statements(self, body: Iterable[nodes.Node]) -> None:
        depth = len(self._stores)
        for node in body:
            self._site = node.lineno
            self._statement(node)
        del self._stores[depth:]

    def _statement(self, node: nodes.Node) -> None:
        site = node.lineno
        match node:
            case nodes.Output(nodes=[nodes.TemplateData()]):
                self._line(f"out.add_prose(tracer, {site})")
            case nodes.Output(nodes=[value]):
                self._line(f"out.add(run.printed({site}, {self._code(value)}))")
            case nodes.ExprStmt():
                self._line(f"tracer.took({site})")
            case nodes.If():
                self._conditional(node)
            case nodes.For():
                self._loop(node)
            case nodes.Assign():
                self._assign(node.target, self._code(node.node))
            case nodes.AssignBlock():
                self._assign(node.target, self._captured(node.body))
            case nodes.FilterBlock():
                text = self._captured(node.body)
                self._line(f"out.add(tracer.made({site}, js.spelled({self._applied(node.filter, text)})))")
            case nodes.Macro():
                self._define(node.name, self._macro(node), exported=True)
            case nodes.CallBlock():
                call = self._call(node.call, f"'caller': {self._macro(node)}")
                self._line(f"out.add(tracer.made({site}, js.spelled({call})))")
            case _:
                self._other_file(node)

    def _other_file(self, node: nodes.Node) -> None:
        """Nunjucks goes on in a callback after each of these, and so with a new store."""
        site = node.lineno
        self._open_store()
        match node:
            case nodes.Block():
                self._line(("" if self._in_block else "parent or ") + f"run.block({node.name!r}, out)")
            case nodes.Extends():
                self._line(f"parent = run.load({site}, {self._code(node.template)})")
            case nodes.Include():
                self._line(f"run.include({site}, {self._code(node.template)}, {node.ignore_missing}, out)")
            case nodes.Import():
                self._define(node.target, f"run.exports({site}, {self._code(node.template)}, {node.with_context})")
            case nodes.FromImport():
                self._line(f"exports = run.exports({site}, {self._code(node.template)}, {node.with_context})")
                for pair in node.names:
                    self._define(pair[1], f"run.imported(exports, {pair[0]!r})")

    def _define(self, name: str, value: str, exported: bool = False) -> None:
        self._bind(name, value)
        if self._is_nested:
            self._line(f"run.frame.names[{name!r}] = {self._name(name)}")
        else:
            self._line(f"run.scope.define({name!r}, {self._name(name)}, {exported})")

    def _assign(self, target: nodes.Node, value: str) -> None:
        self._line(f"value = {value}")
        for name in _names(target):
            if name in self._bound and self._bound[name][0] in self._stores:
                self._line("{}[{!r}] = value".format(*self._bound[name]))
            self._line(f"run.set({name!r}, value)")

    def _captured(self, body: list[nodes.Node]) -> str:
        site, outer = self._site, self.temporary_identifier()
        self._line(f"{outer}, out = out, environment.output()")
        self._function_body(body)
        self._site = site
        self._line(f"captured, out = out.text(), {outer}")
        return "captured"

    def _conditional(self, node: nodes.If) -> None:
        matched = self.temporary_identifier()
        self._line(f"{matched} = False")
        for branch in [node, *node.elif_]:
            self._site = branch.lineno
            test = f"js.is_true({self._code(branch.test)})"
            if any(operand.op == "case" for operand in branch.test.find_all(nodes.Operand)):
                test = f"({matched} := {matched} or {test})"
                test += f" and run.has_body({branch.lineno})" if len(branch.body) == 2 else ""
            with self._suite(f"{'if' if branch is node else 'elif'} {test}:"):
                self._statements(branch.body)
        if node.else_:
            with self._suite("else:"):
                self._statements(node.else_)

    def _loop(self, node: nodes.For) -> None:
        items, values, names = self.temporary_identifier(), self.temporary_identifier(), _names(node.target)
        store = self._stores[-1]
        self._line("run.push()")
        self._line(f"{items} = {self._code(node.iter)}")
        with self._own_names(inherits=True):
            # Nunjucks compiles such a body twice, and the second copy sees the first one's imports.
            for name in _imported_in(node) if len(names) > 1 else ():
                self._bound.setdefault(name, ("", ""))
            with self._suite(f"if js.is_true({items}):"):
                # The count outlives the loop, so an `else` sees an earlier turn's when the items are missing.
                self._line(f"{store}[{items!r}] = run.turn_count({items}, {len(names) > 1})")
                with self._suite(f"for {values} in run.turns({items}, {names!r}):"):
                    for index, name in enumerate(names):
                        self._bind(name, f"{values}[{index}]")
                    self._statements(node.body)
            if node.else_:
                with self._suite(f"if not js.is_true({store}.get({items!r})):"):
                    self._statements(node.else_)
        self._line("run.pop()")

    def _macro(self, node: nodes.Macro | nodes.CallBlock) -> str:
        function, is_caller = self.temporary_identifier(), isinstance(node, nodes.CallBlock)
        names = tuple(argument.name for argument in node.args)
        placed, named = names[: len(names) - len(node.defaults)], names[len(names) - len(node.defaults) :]
        with self._suite(f"def {function}(out, values, keywords):"), self._own_names(inherits=is_caller):
            self._open_store()
            for index, name in enumerate(placed):
                self._bind(name, f"values[{index}]")
            for name, default in zip(named, node.defaults, strict=True):
                value = f"keywords[{name!r}] if {name!r} in keywords else {self._code(default)}"
                self._line(f"run.frame.names[{name!r}] = {value}")
            self._statements(node.body)
            self._stores.pop()
        self._site = node.lineno
        return f"run.macro({function}, {placed!r}, {named!r}, {is_caller})"

    # Expressions

    def _name(self, name: str) -> str:
        if name not in self._bound:
            return f"run.get({name!r})"
        store, key = self._bound[name]
        return f"{store}.get({key!r}, js.UNDEFINED)" if store in self._stores else f"run.out_of_reach({name!r})"

    def _code(self, node: nodes.Node | None) -> str:
        code = self._code
        match node:
            case None:
                return "''"
            case nodes.Const(value=LongString() as text):
                return f"run.long_string({self._site}, {text!r}, {text.with_crlf!r})"
            case nodes.Const():
                return f"float('{node.value}')" if isinstance(node.value, float) else repr(node.value)
            case nodes.Name():
                return self._name(node.name)
            case nodes.List() | nodes.Tuple():
                return f"[{', '.join(map(code, node.items))}]" + ("[-1]" if isinstance(node, nodes.Tuple) else "")
            case nodes.Dict():
                return "{" + ", ".join(f"{code(pair.key)}: {code(pair.value)}" for pair in node.items) + "}"
            case nodes.Getattr():
                return f"run.member({code(node.node)}, {node.attr!r})"
            case nodes.Getitem():
                return f"run.member({code(node.node)}, {code(node.arg)})"
            case nodes.Call():
                return self._call(node)
            case nodes.Filter() | nodes.Test():
                return self._applied(node, code(node.node))
            case nodes.CondExpr():
                return f"({code(node.expr1)} if js.is_true({code(node.test)}) else {code(node.expr2)})"
            case nodes.Compare(ops=[operand]):
                return f"({_COMPARISONS[operand.op]}({code(node.expr)}, {code(operand.expr)}))"
            case nodes.Concat():
                return f"op.concatenate({', '.join(map(code, node.nodes))})"
            case nodes.Not():
                return f"(not js.is_true({code(node.node)}))"
            case nodes.Neg() | nodes.Pos():
                return f"({node.operator}js.as_number({code(node.node)}))"
            case nodes.And() | nodes.Or():
                left, stops = self.temporary_identifier(), "not " if isinstance(node, nodes.And) else ""
                return f"({left} if {stops}js.is_true({left} := {code(node.left)}) else {code(node.right)})"
        assert isinstance(node, nodes.BinExpr)
        return f"op.{_ARITHMETIC[type(node)]}({code(node.left)}, {code(node.right)})"

    def _arguments(self, node: nodes.Call | nodes.Filter | nodes.Test, *more_named: str) -> str:
        named = [*(f"{word.key!r}: {self._code(word.value)}" for word in node.kwargs), *more_named]  # type: ignore[attr-defined,unused-ignore]
        return ", ".join([*map(self._code, node.args), *([f"js.Keywords({{{', '.join(named)}}})"] if named else [])])

    def _applied(self, node: nodes.Filter | nodes.Test, value: str) -> str:
        kind = "filter" if isinstance(node, nodes.Filter) else "test"
        return f"run.apply({kind!r}, {node.name!r})({value}, {self._arguments(node)})"

    def _call(self, node: nodes.Call, *more_named: str) -> str:
        match node.node:
            case nodes.EnvironmentAttribute(name=name) if name == PATTERN_MARKER:
                return f"run.pattern({self._arguments(node)})"
            case nodes.EnvironmentAttribute(name=name):
                return f"environment.{name}({self._arguments(node)})"
            case nodes.Name(name="super") if self._in_block:
                return "inherited"
            case nodes.Name(name=name):
                label = name
            case other:
                label = f".{other.attr}()" if isinstance(other, nodes.Getattr) else "…()"
        return f"run.call({self._code(node.node)}, {label!r}, {self._arguments(node, *more_named)})"


def _names(target: nodes.Node) -> tuple[str, ...]:
    return (
        (target.name,) if isinstance(target, nodes.Name) else tuple(name.name for name in target.find_all(nodes.Name))
    )


def _imported_in(loop: nodes.For) -> list[str]:
    aliases = [pair[1] for node in loop.find_all(nodes.FromImport) for pair in node.names]
    return [*aliases, *(node.target for node in loop.find_all(nodes.Import))]


def _calls_super(node: Any) -> bool:
    if isinstance(node, nodes.Call) and isinstance(node.node, nodes.Name) and node.node.name == "super":
        return True
    return not isinstance(node, nodes.Block) and any(map(_calls_super, node.iter_child_nodes()))
