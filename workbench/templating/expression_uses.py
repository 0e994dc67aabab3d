"""What a template's expressions do with its inputs: which they print, test, compare or loop over."""

from collections.abc import Iterable
from itertools import pairwise, product
from typing import Any

from jinja2 import nodes
from jinja2.defaults import DEFAULT_NAMESPACE

from workbench.templating.outline import ANY_KEY, EACH, Argument, Call, Path, Use, dotted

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


class Local:
    """A name that the template sets: the input that it stands for, the inputs behind it, and its spellings."""

    def __init__(self, path: Path | None = None, names: Iterable[str] = (), patterns: Iterable[str] = ("*",)) -> None:
        self.path = path
        self.names = tuple(names)
        self.patterns = tuple(patterns)
        self.terms: tuple[Path, ...] = ()  # the inputs that it is the sum of
        self.macro = ""  # its name in the file that it is imported from


class ExpressionWalker:
    """Notes the uses in each expression that it is given. A subclass walks the tags, and keeps `scope` and `site`."""

    def __init__(self) -> None:
        self.scope: dict[str, Local] = {}
        self.site = 0
        self.uses: list[Use] = []
        self.parameter_uses: list[Use] = []
        self.calls: list[Call] = []
        self.arguments: list[Argument] = []
        self.named: list[str] = []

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
