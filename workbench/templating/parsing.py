"""Parsing a template from its tags alone, so that the result holds for any prose between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from jinja2 import nodes
from jinja2.ext import do, loopcontrols
from jinja2.lexer import TokenStream
from jinja2.parser import Parser
from jinja2.visitor import NodeTransformer

from workbench.templating.dialects import Dialect
from workbench.templating.scan import Tag, lexing_environment

ARM_MARKER = "<arm>"
EARLY_NAMES = frozenset({"workMode", "interactionMode", "welcomeMode"})


class Unlike(NamedTuple):
    site: int
    kind: Literal["missing", "loop-filter", "loop-set", "capital-true"]
    name: str = ""


@dataclass(frozen=True)
class Parsed:
    """Every `lineno` in `template` is a site, and a `TemplateData` stands for the prose before its site.

    `chains` maps each `if` and `for` to the sites of its arms and its end tag. `early` maps each tag of a chain
    that WorkBuddy decides early to the names that it ignores there. `unlike` lists what Nunjucks reads otherwise.
    """

    template: nodes.Template
    chains: dict[int, tuple[int, ...]]
    early: dict[int, list[str]]
    unlike: tuple[Unlike, ...] = ()


def parse(tags: Sequence[Tag], dialect: Dialect) -> Parsed:
    """Raises `TemplateSyntaxError`, whose `lineno` is a site."""
    if dialect.name != "workbuddy":
        parser = _Parser(tags, dialect)
        return Parsed(parser.parse(), parser.chains, {})
    parser = _NunjucksParser(tags, dialect)
    return Parsed(parser.parse(), parser.chains, parser.early, tuple(parser.unlike))


def _tokens(tags: Sequence[Tag], dialect: Dialect) -> Iterator[tuple[int, str, str]]:
    nunjucks = dialect.name == "workbuddy"
    for site, tag in enumerate(tags, 1):
        yield site, "data", " "
        for index, (kind, value) in enumerate(tag):
            if nunjucks and value == "=" and tag[index - 1][1] in ("==", "!="):
                yield site, "strict", value
            else:
                yield site, kind, "elif" if nunjucks and index == 1 and value == "elseif" else value
    if not tags or tags[-1][-1][0].endswith("_end"):
        yield len(tags) + 1, "data", " "


class _Parser(Parser):
    def __init__(self, tags: Sequence[Tag], dialect: Dialect) -> None:
        environment = lexing_environment(dialect)
        super().__init__(environment, "")
        self.stream = TokenStream(environment.lexer.wrap(_tokens(tags, dialect)), None, None)
        self.chains: dict[int, tuple[int, ...]] = {}
        self.open_sites: list[list[int]] = []
        for extension in [do] * dialect.do + [loopcontrols] * dialect.loopcontrols:
            self.extensions.update(dict.fromkeys(extension.tags, extension(environment).parse))
        if dialect.name == "transformers":
            self.extensions["generation"] = _parse_generation

    def parse_statement(self) -> nodes.Node | list[nodes.Node]:
        self.open_sites.append([self.stream.current.lineno])
        node = super().parse_statement()
        sites = tuple(self.open_sites.pop())
        if isinstance(node, nodes.If | nodes.For):
            self.chains[sites[0]] = sites
            branches = [node, *node.elif_] if isinstance(node, nodes.If) else [node]
            for site, body in zip(sites[:-1], [*(branch.body for branch in branches), node.else_], strict=False):
                body.insert(0, nodes.ExprStmt(nodes.EnvironmentAttribute(ARM_MARKER), lineno=site))
        return node

    def parse_statements(self, end_tokens: tuple[str, ...], drop_needle: bool = False) -> list[nodes.Node]:
        body = super().parse_statements(end_tokens, drop_needle)
        self.open_sites[-1].append(self.stream.current.lineno)
        return body

    def parse_tuple(self, *args: Any, **kwargs: Any) -> nodes.Tuple | nodes.Expr:
        site = self.stream.current.lineno
        node: nodes.Expr = super().parse_tuple(*args, **kwargs)
        # Some expressions take their place from the token that follows them.
        node.lineno = site
        return node

    def fail_eof(self, end_tokens: tuple[str, ...] | None = None, lineno: int | None = None) -> Any:
        # The tag that was never closed is the place to look, not the end of the file.
        super().fail_eof(end_tokens, self.open_sites[-1][0] if self.open_sites else lineno)


class _NunjucksParser(_Parser):
    def __init__(self, tags: Sequence[Tag], dialect: Dialect) -> None:
        super().__init__(tags, dialect)
        self.early: dict[int, list[str]] = {}
        self.unlike: list[Unlike] = []
        self.strict_operands: set[int] = set()
        self.assigned: set[str] = set()
        self.assigned_outside_loop: set[str] = set()

    def parse_statement(self) -> nodes.Node | list[nodes.Node]:
        node = super().parse_statement()
        match node:
            case nodes.If():
                self._decide_early(node, self.chains[node.lineno])
            case nodes.With():
                self.unlike.append(Unlike(node.lineno, "missing", "with"))
            case nodes.Assign(target=nodes.Name(name=name)):
                if name in self.assigned_outside_loop:
                    self.unlike.append(Unlike(node.lineno, "loop-set", name))
                self.assigned.add(name)
        return node

    def parse_for(self) -> nodes.For:
        before, outer = set(self.assigned), self.assigned_outside_loop
        self.assigned_outside_loop = before
        node = super().parse_for()
        self.assigned, self.assigned_outside_loop = before, outer
        if node.test:
            self.unlike.append(Unlike(node.lineno, "loop-filter"))
        return node

    def parse_subscribed(self) -> nodes.Expr:
        site, node = self.stream.current.lineno, super().parse_subscribed()
        if isinstance(node, nodes.Slice):
            self.unlike.append(Unlike(site, "missing", "[start:end]"))
        return node

    def parse_primary(self, with_namespace: bool = False) -> nodes.Expr:
        token = self.stream.current
        if token.type == "name" and token.value in ("True", "False", "None", "undefined"):
            if token.value == "True":
                self.unlike.append(Unlike(token.lineno, "capital-true"))
            return _undefined(next(self.stream).lineno)
        return super().parse_primary(with_namespace)

    def parse_dict(self) -> nodes.Dict:
        node = super().parse_dict()
        for pair in node.items:
            if isinstance(pair.key, nodes.Name):
                pair.key = nodes.Const(pair.key.name, lineno=pair.lineno)
        return node

    def parse_math1(self) -> nodes.Expr:
        strict = self.stream.skip_if("strict")
        node = super().parse_math1()
        if strict:
            self.strict_operands.add(id(node))
        return node

    def parse_compare(self) -> nodes.Expr:
        node = super().parse_compare()
        for operand in node.ops if isinstance(node, nodes.Compare) else ():
            if id(operand.expr) in self.strict_operands and operand.op in ("eq", "ne"):
                operand.op = "strict_" + operand.op
        return node

    def _decide_early(self, node: nodes.If, sites: tuple[int, ...]) -> None:
        if not any(name.name in EARLY_NAMES for name in nodes.ExprStmt(node.test).find_all(nodes.Name)):
            return
        self.early.update({site: [] for site in sites})
        for site, branch in zip(sites, [node, *node.elif_], strict=False):
            branch.test = _HideOtherNames(self.early[site]).visit(branch.test)


class _HideOtherNames(NodeTransformer):
    def __init__(self, hidden: list[str]) -> None:
        self.hidden = hidden

    def visit_Name(self, node: nodes.Name) -> nodes.Node:
        if node.name in EARLY_NAMES or node.name == "null":
            return node
        self.hidden.append(node.name)
        return _undefined(node.lineno)


def _undefined(site: int) -> nodes.Expr:
    return nodes.Getattr(nodes.Const(None), "undefined", "load", lineno=site)


def _parse_generation(parser: Parser) -> nodes.Node:
    site = next(parser.stream).lineno
    return nodes.Scope(parser.parse_statements(("name:endgeneration",), drop_needle=True), lineno=site)
