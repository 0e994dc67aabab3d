"""Walking a parsed template, with its scopes, to draw its Outline."""

from collections.abc import Iterable, Mapping
from itertools import pairwise, product
from typing import Any

from jinja2 import nodes
from jinja2.defaults import DEFAULT_NAMESPACE

from workbench.templating.outline import (
    ANY_KEY,
    EACH,
    Argument,
    Arm,
    Call,
    Include,
    Outline,
    Path,
    Print,
    Use,
    dotted,
    parameter_root,
)

_NO_INPUTS = {*DEFAULT_NAMESPACE, "self", "super", "loop", "caller", "varargs", "kwargs", "_", "null"}


def _table(**names_by_use: str) -> dict[str, str]:
    return {name: how for how, names in names_by_use.items() for name in names.split()}


_METHODS = _table(
    mapping="items keys values get update setdefault",
    datetime="strftime isoformat date time weekday astimezone timestamp",
    text="strip lstrip rstrip lower upper title capitalize split rsplit splitlines startswith endswith replace format"
    " startsWith endsWith toLowerCase toUpperCase trim substring replaceAll repeat",
    other="indexOf slice",
    iterate="append extend pop insert push concat",
)
_FILTERS = _table(
    mapping="items dictsort",
    number="round abs filesizeformat",
    text="upper lower title capitalize truncate wordwrap indent replace striptags wordcount center",
    sized="length count",
    optional="default d",
    iterate="join map select reject selectattr rejectattr sort unique reverse list first last batch slice groupby sum",
)
# These hand on their input, or some of its items, so a use of the result is a use of the input.
_SAME_SHAPE = {"default", "d", "select", "reject", "selectattr", "rejectattr", "sort", "unique", "reverse", "list"}
_SAME_TEXT = {"lower", "upper", "trim", "strip", "string", "toLowerCase", "toUpperCase"}
_ARITHMETIC = (nodes.Sub, nodes.Div, nodes.FloorDiv, nodes.Pow)


def draw_outline(template: nodes.Template, chains: Mapping[int, tuple[int, ...]]) -> Outline:
    """`chains` maps the site of each `if` and `for` to the sites of its arms and its end tag."""
    walker = _Walker(chains)
    walker.statements(template.body)
    uses = tuple(sorted(dict.fromkeys(walker.uses), key=lambda use: use.site))
    arms = dict(sorted(walker.arms.items()))
    return Outline(
        tuple(walker.includes),
        walker.prints,
        arms,
        uses,
        tuple(walker.calls),
        frozenset(walker.scope),
        walker.macros,
        tuple(dict.fromkeys(walker.parameter_uses)),
        tuple(walker.arguments),
    )


class _Local:
    """A name that the template sets: the input that it stands for, the inputs behind it, and its spellings."""

    def __init__(self, path: Path | None = None, names: Iterable[str] = (), patterns: Iterable[str] = ("*",)) -> None:
        self.path = path
        self.names = tuple(names)
        self.patterns = tuple(patterns)
        self.terms: tuple[Path, ...] = ()  # the inputs that it is the sum of
        self.macro = ""  # its name in the file that it is imported from


class _Walker:
    def __init__(self, chains: Mapping[int, tuple[int, ...]]) -> None:
        self.chains = chains
        self.includes: list[Include] = []
        self.prints: dict[int, Print] = {}
        self.arms: dict[int, Arm] = {}
        self.uses: list[Use] = []
        self.calls: list[Call] = []
        self.macros: dict[str, tuple[str, ...]] = {}
        self.parameter_uses: list[Use] = []
        self.arguments: list[Argument] = []
        self.scope: dict[str, _Local] = {}
        self.guards: tuple[int, ...] = ()
        self.site = 0
        self.named: list[str] = []

    def statements(self, body: Iterable[nodes.Node]) -> None:
        body = list(body)
        # A macro can call one that is defined further down.
        self.scope.update({node.name: _Local() for node in body if isinstance(node, nodes.Macro)})
        for node in body:
            self.site = node.lineno or self.site
            self.statement(node)

    def statement(self, node: nodes.Node) -> None:
        match node:
            case nodes.Output():
                for child in node.nodes:
                    if not isinstance(child, nodes.TemplateData):
                        self.site = child.lineno
                        is_literal = isinstance(child, nodes.Const) and isinstance(child.value, str)
                        self.prints[self.site] = Print(
                            self.site, self.names_in(child, "print"), self.guards, is_literal
                        )
            case nodes.If():
                self.conditional(node)
            case nodes.For():
                self.loop(node)
            case nodes.Include() | nodes.Extends() | nodes.Import() | nodes.FromImport():
                self.include(node)
            case nodes.Assign():
                self.assign(node.target, node.node)
            case nodes.AssignBlock():
                self.nested([*filter(None, [node.filter]), *node.body])
                self.bind(node.target, _Local())
            case nodes.With():
                outer = dict(self.scope)
                for target, value in zip(node.targets, node.values, strict=True):
                    self.assign(target, value)
                self.statements(node.body)
                self.scope = outer
            case nodes.Macro():
                self.macros[node.name] = names = tuple(argument.name for argument in node.args)
                for value in node.defaults:
                    self.expression(value)
                self.nested(node.body, {name: _Local((parameter_root(node.name, name),)) for name in names})
            case nodes.CallBlock():
                for value in [*node.defaults, node.call]:
                    self.expression(value)
                self.nested(node.body, {argument.name: _Local() for argument in node.args})
            case nodes.Expr():
                self.expression(node)
            case _:
                self.nested(node.iter_child_nodes())

    def nested(self, body: Iterable[nodes.Node], bound: Mapping[str, _Local] | None = None) -> None:
        outer = self.scope
        self.scope = {**outer, **(bound or {})}
        self.statements(body)
        self.scope = outer

    def assign(self, target: nodes.Node, value: nodes.Node) -> None:
        path = self.path_of(value)
        names = self.names_in(value, "other")
        local = _Local(path if isinstance(target, nodes.Name) else None, names, self.patterns_of(value))
        local.terms = self.terms_of(value) if isinstance(value, nodes.Add) else ()
        if isinstance(target, nodes.Tuple) and not isinstance(value, nodes.Tuple):
            self.use(path, "unpack", len(target.items))
        self.bind(target, local)

    def terms_of(self, node: nodes.Node) -> tuple[Path, ...]:
        if isinstance(node, nodes.Add):
            return self.terms_of(node.left) + self.terms_of(node.right)
        return tuple(filter(None, [self.path_of(node)]))

    def bind(self, target: nodes.Node, local: _Local) -> None:
        for name in [target] if isinstance(target, nodes.Name) else target.find_all(nodes.Name):
            if self.guards and (earlier := self.scope.get(name.name) or self.as_input(name.name)):
                # Set under a condition, the name may keep its earlier value.
                patterns = dict.fromkeys(earlier.patterns + local.patterns)
                local = _Local(local.path or earlier.path, dict.fromkeys(earlier.names + local.names), patterns)
            self.scope[name.name] = local

    def as_input(self, name: str) -> _Local | None:
        """If the name has been read already, as in `if tools is not defined`."""
        return _Local((name,), (name,)) if any(use.path[0] == name for use in self.uses) else None

    def arm(self, chain: tuple[int, ...], index: int, kind: str, names: tuple[str, ...], body: Any) -> None:
        self.arms[chain[index]] = Arm(chain[index], kind, chain[index + 1], chain[:-1], names, self.guards)
        self.guards += (chain[index],)
        self.statements(body)
        self.guards = self.guards[:-1]

    def conditional(self, node: nodes.If) -> None:
        chain = self.chains[node.lineno]
        for index, branch in enumerate([node, *node.elif_]):
            self.site = chain[index]
            self.arm(chain, index, "elif" if index else "if", self.names_in(branch.test, "test"), branch.body)
        if node.else_:
            self.arm(chain, len(chain) - 2, "else", (), node.else_)

    def loop(self, node: nodes.For) -> None:
        chain, outer = self.chains[node.lineno], dict(self.scope)
        path, names = self.path_of(node.iter), self.names_in(node.iter, "iterate")
        self.scope.update({name.name: _Local(None, names) for name in node.target.find_all(nodes.Name)})
        owner, method = self.method_of(node.iter)
        if isinstance(node.target, nodes.Name):
            item = (*path, EACH) if path else (*owner, ANY_KEY) if owner and method == "values" else None
            written = node.iter.items if isinstance(node.iter, nodes.List | nodes.Tuple) else []
            patterns = [pattern for value in written for pattern in self.patterns_of(value)] or ["*"]
            self.scope[node.target.name] = _Local(item, names, patterns)
        elif isinstance(node.target, nodes.Tuple) and node.target.items:
            if owner and method in ("items", "dictsort") and isinstance(last := node.target.items[-1], nodes.Name):
                self.scope[last.name] = _Local((*owner, ANY_KEY), names)
            elif path:
                self.use((*path, EACH), "unpack", len(node.target.items))
        if node.test:
            names = tuple(dict.fromkeys(names + self.names_in(node.test, "test")))
        self.arm(chain, 0, "for", names, node.body)
        self.scope = outer
        if node.else_:
            self.arm(chain, 1, "else", (), node.else_)

    def include(self, node: nodes.Include | nodes.Extends | nodes.Import | nodes.FromImport) -> None:
        spellings = dict.fromkeys(self.patterns_of(node.template))
        patterns = tuple(spelling for spelling in spellings if "*" in spelling)
        known = len(self.uses)
        self.expression(node.template)
        if len(self.uses) == known + 1 and len(patterns) == 1 and patterns[0].count("*") == 1:
            self.use(self.uses[-1].path, "include", patterns[0])
        kind = {nodes.Include: "include", nodes.Extends: "extends"}.get(type(node), "import")
        names = tuple(spelling for spelling in spellings if "*" not in spelling)
        optional = getattr(node, "ignore_missing", False) or isinstance(node.template, nodes.List | nodes.Tuple)
        aliases = tuple((name, local.path) for name, local in self.scope.items() if local.path)
        bound = frozenset(self.scope)
        self.includes.append(Include(self.site, kind, names, patterns, optional, self.guards, bound, aliases))
        if isinstance(node, nodes.Import):
            self.scope[node.target] = _Local()
        elif isinstance(node, nodes.FromImport):
            for macro, name in ((name, name) if isinstance(name, str) else name for name in node.names):
                self.scope[name] = _Local()
                self.scope[name].macro = macro

    def patterns_of(self, node: nodes.Node | None) -> list[str]:
        """What an expression can spell, with `*` for each part that is computed."""
        match node:
            case nodes.Const(value=str() as text):
                return [text]
            case nodes.List() | nodes.Tuple():
                return [pattern for item in node.items for pattern in self.patterns_of(item)]
            case nodes.CondExpr():
                return self.patterns_of(node.expr1) + (self.patterns_of(node.expr2) if node.expr2 else [])
            case nodes.Concat() | nodes.Add():
                spellings = [""]
                for part in node.iter_child_nodes():
                    spellings = [a + b for a, b in product(spellings, self.patterns_of(part))][:64]
                return spellings
            case nodes.Mod(left=nodes.Const(value=str() as text)):
                return [text.replace("%s", "*")]
            case nodes.Filter(name="format", node=nodes.Const(value=str() as text)):
                return [text.replace("%s", "*")]
            case nodes.Name() if node.name in self.scope:
                return list(self.scope[node.name].patterns)
        return ["*"]

    def method_of(self, node: nodes.Node | None) -> tuple[Path | None, str]:
        match node:
            case nodes.Call(node=nodes.Getattr(node=owner, attr=name)):
                return self.path_of(owner), name
            case nodes.Filter(node=owner, name=name):
                return self.method_of(owner) if name in _SAME_SHAPE else (self.path_of(owner), name)
        return None, ""

    def path_of(self, node: nodes.Node | None) -> Path | None:
        """The input, or the part of one, that an expression stands for."""
        step: Path
        match node:
            case nodes.Name() if node.name in self.scope:
                return self.scope[node.name].path
            case nodes.Name():
                return None if node.name in _NO_INPUTS and node.ctx != "field" else (node.name,)
            case nodes.Getattr(node=owner, attr=key) | nodes.Getitem(node=owner, arg=nodes.Const(value=str() as key)):
                step = (key,)
            case nodes.Getitem(node=owner, arg=index):
                whole = isinstance(index, nodes.Const | nodes.Neg | nodes.Sub | nodes.Add)
                step = () if isinstance(index, nodes.Slice) else (EACH,) if whole else (ANY_KEY,)
            case nodes.Call(node=nodes.Getattr(node=owner, attr="get"), args=[nodes.Const(value=str() as key), *_]):
                step = (key,)
            case nodes.Filter(node=owner, name=name) if name in _SAME_SHAPE or name in ("first", "last"):
                step = () if name in _SAME_SHAPE else (EACH,)
            case nodes.Or(left=owner):
                step = ()
            case _:
                return None
        path = self.path_of(owner)
        return path + step if path else None

    def use(self, path: Path | None, how: str, value: Any = None) -> None:
        if path and path[0].endswith(")"):
            self.parameter_uses.append(Use(self.site, path, how, value))
        elif path:
            self.uses.append(Use(self.site, path, how, value))
            self.named.append(dotted(path))

    def names_in(self, node: nodes.Node, how: str) -> tuple[str, ...]:
        self.named = []
        self.expression(node, how)
        names = dict.fromkeys(self.named)
        return tuple(name for name in names if not any(other.startswith(name + ".") for other in names))

    def expression(self, node: nodes.Node, how: str = "other", value: Any = None) -> None:
        if not isinstance(node, nodes.Or):
            self.use(self.path_of(node), how, value)
        match node:
            case nodes.Name():
                self.named += self.scope[node.name].names if node.name in self.scope else ()
                for term in self.scope[node.name].terms if how == "number" and node.name in self.scope else ():
                    self.use(term, how)
            case nodes.Getattr() | nodes.Getitem():
                self.within(node)
            case nodes.Call(node=nodes.Getattr(node=owner, attr="includes"), args=[part]):
                self.expression(owner, "contains", part.value if isinstance(part, nodes.Const) else None)
                self.expression(part)
            case nodes.Call(node=nodes.Getattr(node=owner, attr=name)) if name in _METHODS:
                passes = name in _SAME_TEXT and how == "equals"
                self.expression(owner, how if passes else _METHODS[name], value)
                self.children(node, besides=node.node)
                if name in ("append", "push") and isinstance(owner, nodes.Name) and node.args:
                    self.gather(owner.name, node.args[0])
            case nodes.Call():
                self.expression(node.node, "call")
                self.hand_on(node)
                counts = isinstance(node.node, nodes.Name) and node.node.name == "range"
                self.children(node, "number" if counts else "other", besides=node.node)
            case nodes.Filter() | nodes.Test():
                self.applied(node, how, value)
            case nodes.Compare():
                self.comparison(node)
            case nodes.CondExpr():
                tested = len(self.named)
                self.expression(node.test, "test")
                if how == "print":
                    del self.named[tested:]
                self.children(node, how, besides=node.test)
            case nodes.Not():
                self.children(node, "test")
            case nodes.And() | nodes.Or():
                self.children(node, how)
            case nodes.Concat():
                self.children(node, "print")
            case nodes.BinExpr():
                self.operation(node, how)
            case nodes.Neg():
                self.children(node, "number")
            case _:
                self.children(node)

    def operation(self, node: nodes.BinExpr, how: str) -> None:
        constants = [side.value for side in (node.left, node.right) if isinstance(side, nodes.Const)]
        textual = any(isinstance(constant, str) for constant in constants) or how == "text"
        numeric = isinstance(node, _ARITHMETIC) or how == "number" or (bool(constants) and not textual)
        if isinstance(node, nodes.Mul) and (how != "text" or constants):
            numeric = True  # also the count in `"-" * width`
        self.children(node, "number" if numeric else "text" if textual else how)

    def gather(self, name: str, item: nodes.Node) -> None:
        """A list of the template's own that is given an input's items has that input's shape."""
        local, path = self.scope.get(name), self.path_of(item)
        if local and not local.path and path and path[-1] == EACH:
            local.path = path[:-1]

    def hand_on(self, call: nodes.Call) -> None:
        match call.node:
            case nodes.Name(name=name):
                macro = self.scope[name].macro or name if name in self.scope else name
            case nodes.Getattr(node=nodes.Name(), attr=name):
                macro = name
            case _:
                return
        given: list[tuple[int | str, nodes.Node]] = [*enumerate(call.args), *((w.key, w.value) for w in call.kwargs)]
        self.arguments += [Argument(self.site, macro, key, path) for key, arg in given if (path := self.path_of(arg))]

    def children(self, node: nodes.Node, how: str = "other", besides: nodes.Node | None = None) -> None:
        for child in node.iter_child_nodes():
            if child is not besides:
                self.expression(child, how)

    def within(self, owner: nodes.Node) -> None:
        """Walk what an attribute is taken from; a plain path is already part of the attribute's own use."""
        if isinstance(owner, nodes.Getattr | nodes.Getitem):
            self.within(owner.node)
            path = self.path_of(owner.node)
            if path and isinstance(owner, nodes.Getitem) and self.path_of(owner.arg) == (*path, EACH):
                self.use(path, "mapping")  # a loop over it gives its keys
            self.children(owner, besides=owner.node)
        elif not (isinstance(owner, nodes.Name) and self.path_of(owner)):
            self.expression(owner)

    def applied(self, node: nodes.Filter | nodes.Test, how: str, value: Any) -> None:
        is_filter = isinstance(node, nodes.Filter)
        self.calls.append(Call(self.site, "filter" if is_filter else "test", node.name))
        self.children(node, besides=node.node)
        if node.node is None:
            return
        if not is_filter:
            self.expression(node.node, "optional" if node.name in ("defined", "undefined", "none") else "other")
        elif node.name in _SAME_TEXT and how == "equals":
            self.expression(node.node, how, value)
        else:
            self.expression(node.node, _FILTERS.get(node.name, "print" if how == "print" else "other"))
            keys = [word.value for word in node.kwargs if word.key == "attribute"]
            keys += node.args[:1] if node.name in ("selectattr", "rejectattr", "groupby") else []
            path = self.path_of(node.node)
            for key in keys:
                if path and isinstance(key, nodes.Const) and isinstance(key.value, str):
                    self.use((*path, EACH, *key.value.split(".")), "number" if node.name == "sum" else "other")

    def comparison(self, node: nodes.Compare) -> None:
        operands = [node.expr, *(operand.expr for operand in node.ops)]
        for operand, (left, right) in zip(node.ops, pairwise(operands), strict=True):
            constant, other = (left, right) if isinstance(left, nodes.Const) else (right, left)
            if operand.op in ("lt", "lteq", "gt", "gteq"):
                bound = constant.value if isinstance(constant, nodes.Const) else None
                self.expression(left, "number", bound)
                self.expression(right, "number", bound)
            elif operand.op in ("in", "notin") and isinstance(right, nodes.List | nodes.Tuple):
                for item in right.items:
                    self.expression(item)
                    self.expression(left, *(("equals", item.value) if isinstance(item, nodes.Const) else ()))
            elif operand.op in ("in", "notin"):
                self.expression(left)
                self.expression(right, "contains", left.value if isinstance(left, nodes.Const) else None)
            elif isinstance(constant, nodes.Const):
                self.expression(other, "equals", constant.value)
            else:
                self.expression(left)
                self.expression(right)
