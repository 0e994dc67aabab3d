"""Parsing Nunjucks's expressions to Jinja's nodes.

Nunjucks writes operators into JavaScript without brackets, so they bind as JavaScript's do: `not a == b` is
`(not a) == b`, and `~` is level with `+`.
"""

import re
from collections.abc import Callable, Sequence
from typing import NoReturn, TypeVar

from jinja2 import TemplateSyntaxError, nodes

from workbench.templating.scan import Tag
from workbench.templating.syntax import ParserNote

Item = TypeVar("Item")
Run = list[nodes.Expr | str]  # operands with the operators between them, not yet grouped

_EQUALITIES = {"==": "eq", "!=": "ne", "===": "strict_eq", "!==": "strict_ne"}
_ORDERS = {"<": "lt", "<=": "lteq", ">": "gt", ">=": "gteq"}
_ARITHMETIC = {"+": nodes.Add, "-": nodes.Sub, "*": nodes.Mul, "/": nodes.Div, "%": nodes.Mod}
_LOOSEST_FIRST = (tuple(_EQUALITIES), tuple(_ORDERS), ("+", "-", "~"), ("*", "/", "%"))
_OPERATORS = frozenset(operator for level in _LOOSEST_FIRST for operator in level)
_CONSTANTS = {"true": True, "false": False, "none": None, "null": None}
_UNSET_NAMES = ("True", "False", "None", "undefined")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
PATTERN_MARKER = "<pattern>"  # what a regular expression is a call of


class ExpressionParser:
    """Reads one tag at a time. Every node's `lineno` is that tag's site."""

    def __init__(self, tags: Sequence[Tag]) -> None:
        self.tags = tags
        self.site = 0
        self.notes: list[ParserNote] = []
        self._index = 0

    def next_tag(self) -> None:
        self.site, self._index = self.site + 1, 1

    @property
    def token(self) -> tuple[str, str]:
        return self.tags[self.site - 1][self._index]

    def take(self) -> str:
        kind, spelling = self.token
        if kind.endswith("_end"):
            self.unexpected()
        self._index += 1
        return spelling

    def skip(self, spelling: str) -> bool:
        found = self.token[1] == spelling and not self.token[0].endswith("_end")
        self._index += found
        return found

    def expect(self, spelling: str) -> None:
        if not self.skip(spelling):
            self.fail(f"Nunjucks expects '{spelling}' before '{self.token[1]}'")

    def name(self) -> str:
        if self.token[0] != "name" or self.token[1] in _CONSTANTS:
            self.fail(f"Nunjucks expects a name before '{self.token[1]}'")
        return self.take()

    def note(self, kind: str, name: str = "") -> None:
        self.notes.append(ParserNote(self.site, kind, name))

    def fail(self, message: str, site: int = 0) -> NoReturn:
        raise TemplateSyntaxError(message, site or self.site)

    def unexpected(self) -> NoReturn:
        self.fail(f"Nunjucks doesn't expect '{self.token[1]}' here")

    def expression(self) -> nodes.Expr:
        node = self._or()
        if self.skip("if"):
            node = nodes.CondExpr(self._or(), node, self._or() if self.skip("else") else None)
        return self._placed(node)

    def _placed(self, node: nodes.Expr) -> nodes.Expr:
        node.lineno = self.site
        return node

    def _or(self) -> nodes.Expr:
        node = self._and()
        while self.skip("or"):
            node = nodes.Or(node, self._and())
        return node

    def _and(self) -> nodes.Expr:
        node = _grouped(self._not())
        while self.skip("and"):
            node = nodes.And(node, _grouped(self._not()))
        return node

    def _not(self) -> Run:
        if not self.skip("not"):
            return self._in()
        first, *rest = self._not()
        if rest:
            self.note("tight-not")
        return [nodes.Not(first), *rest]

    def _in(self) -> Run:
        run = self._is()
        while self.token in (("name", "in"), ("name", "not")):
            operator = "notin" if self.skip("not") else "in"
            self.expect("in")
            whole = _grouped(self._is())
            if isinstance(whole, nodes.Tuple):
                self.note("round-list")
            run = [nodes.Compare(_grouped(run), [nodes.Operand(operator, whole)])]
        return run

    def _is(self) -> Run:
        run = self._operations()
        if not self.skip("is"):
            return run
        negated = self.skip("not")
        name = self.take() if self.token[0] == "name" else self.name()
        arguments, named = self.arguments() if self.skip("(") else ([], [])
        test = nodes.Test(_grouped(run), "null" if name == "none" else name, arguments, named, None, None)
        return [nodes.Not(test) if negated else test]

    def _operations(self) -> Run:
        """`//` becomes a call in JavaScript, which takes the run of `%` before it along."""
        run: Run = []
        term: Run = [self._power()]
        while self.token[0] == "operator":
            if self.skip("//"):
                term = [nodes.FloorDiv(_grouped(term), self._power())]
                if self.token[1] == "%":
                    self.fail("the preview can't follow Nunjucks in a // b % c without brackets")
            elif self.token[1] == "%":
                term += [self.take(), self._power()]
            elif self.token[1] in _OPERATORS:
                run += [*term, self.take()]
                term = [self._power()]
            else:
                break
        return run + term

    def _power(self) -> nodes.Expr:
        node = self._filtered()
        while self.skip("**"):
            node = nodes.Pow(node, self._filtered())
        return node

    def _filtered(self) -> nodes.Expr:
        node = self._signed()
        while self.skip("|"):
            node = self.filter(node)
        return node

    def filter(self, value: nodes.Expr | None) -> nodes.Filter:
        name = self.name()
        while self.skip("."):
            name += "." + self.name()
        arguments, named = self.arguments() if self.skip("(") else ([], [])
        if name in ("selectattr", "rejectattr") and len(arguments) > 1:
            self.note("attribute-test", name)
        if named and name not in ("sort", "int"):
            self.note("named-argument", name)
        return nodes.Filter(value, name, arguments, named, None, None, lineno=self.site)

    def _signed(self) -> nodes.Expr:
        for sign, kind in (("-", nodes.Neg), ("+", nodes.Pos)):
            if self.skip(sign):
                return self.unexpected() if self.token[1] == sign else kind(self._signed())
        return self.operand()

    def operand(self) -> nodes.Expr:
        node = self._atom()
        while True:
            if self.skip("("):
                node = nodes.Call(node, *self.arguments(), None, None, lineno=self.site)
            elif self.skip("."):
                node = nodes.Getattr(node, self.name(), "load")
            elif self.skip("["):
                key = None if self.token[1] == ":" else self.expression()
                if key is None or self.token[1] == ":":
                    self.fail("Nunjucks has no [start:end]; use .slice(start, end)")
                self.expect("]")
                node = nodes.Getitem(node, key, "load")
            else:
                return node

    def _atom(self) -> nodes.Expr:
        kind, spelling = self.token
        if kind == "operator":
            return self._bracketed()
        self.take()
        if kind == "string":
            return self._string(spelling)
        if kind == "regex":
            body, _, flags = spelling[2:].rpartition("/")
            marker = nodes.EnvironmentAttribute(PATTERN_MARKER)
            return nodes.Call(marker, [nodes.Const(body), nodes.Const(flags)], [], None, None)
        if kind != "name":
            return nodes.Const(int(spelling) if kind == "integer" and len(spelling) < 16 else float(spelling))
        if spelling in _CONSTANTS:
            return nodes.Const(_CONSTANTS[spelling])
        if spelling == "True":
            self.note("capital-true")
        return undefined_at(self.site) if spelling in _UNSET_NAMES else nodes.Name(spelling, "load", lineno=self.site)

    def _string(self, spelling: str) -> nodes.Expr:
        def unescaped(text: str) -> str:
            return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text, flags=re.DOTALL)

        text = unescaped(spelling[1:-1])
        if "\n" in spelling:
            text = LongString(text)
            text.with_crlf = unescaped(spelling[1:-1].replace("\n", "\r\n"))
        return nodes.Const(text)

    def _bracketed(self) -> nodes.Expr:
        if self.skip("["):
            return nodes.List(self._listed("]", self.expression))
        if self.skip("{"):
            return nodes.Dict(self._listed("}", self._pair))
        if not self.skip("(") or self.token[1] == ")":
            self.unexpected()
        items = self._listed(")", self.expression)
        return items[0] if len(items) == 1 else nodes.Tuple(items, "load")

    def _pair(self) -> nodes.Pair:
        key = self._string(self.take()) if self.token[0] == "string" else nodes.Const(self.name())
        self.expect(":")
        return nodes.Pair(key, self.expression())

    def _listed(self, closing: str, read: Callable[[], Item]) -> list[Item]:
        items: list[Item] = []
        while not self.skip(closing):
            if items and not self.skip(","):
                self.expect(closing)
            items.append(read())
        return items

    def arguments(self) -> tuple[list[nodes.Expr], list[nodes.Keyword]]:
        """Those after an opening bracket that was read: the placed ones, and the named ones."""
        found = self._listed(")", self._argument)
        named = [argument for argument in found if isinstance(argument, nodes.Keyword)]
        return [argument for argument in found if isinstance(argument, nodes.Expr)], named

    def _argument(self) -> nodes.Node:
        value = self.expression()
        if isinstance(value, nodes.Name) and self.skip("="):
            return nodes.Keyword(value.name, self.expression())
        return value


class LongString(str):
    """A string that is written over several lines, whose line ends are those of its file."""

    with_crlf = ""


def undefined_at(site: int) -> nodes.Expr:
    return nodes.Getattr(nodes.Const(None), "undefined", "load", lineno=site)


def _grouped(run: Run, level: int = 0) -> nodes.Expr:
    if len(run) == 1:
        assert not isinstance(run[0], str)
        return run[0]
    places = [index for index in range(1, len(run), 2) if run[index] in _LOOSEST_FIRST[level]]
    node = _grouped(run[: places[0]] if places else run, level + 1)
    for place, end in zip(places, [*places[1:], len(run)], strict=False):
        operator, right = str(run[place]), _grouped(run[place + 1 : end], level + 1)
        if operator == "~":
            node = nodes.Concat([*(node.nodes if isinstance(node, nodes.Concat) else [node]), right])
        elif operator in _ARITHMETIC:
            node = _ARITHMETIC[operator](node, right)
        else:
            node = nodes.Compare(node, [nodes.Operand((_EQUALITIES | _ORDERS)[operator], right)])
    return node
