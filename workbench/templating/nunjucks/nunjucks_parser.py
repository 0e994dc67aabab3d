"""Parsing what Nunjucks writes otherwise than Jinja, and noting what it would read otherwise."""

from collections.abc import Iterator, Sequence

from jinja2 import nodes

from workbench.templating.dialects import Dialect
from workbench.templating.jinja.parser import TagParser
from workbench.templating.scan import Tag
from workbench.templating.syntax import ParserNote


class NunjucksParser(TagParser):
    def __init__(self, tags: Sequence[Tag], dialect: Dialect) -> None:
        super().__init__(tags, dialect)
        self.strict_operands: set[int] = set()
        self.assigned: set[str] = set()
        self.assigned_outside_loop: set[str] = set()

    def tokens(self, tags: Sequence[Tag]) -> Iterator[tuple[int, str, str]]:
        """Jinja lexes `===` as `==` and `=`, and doesn't know `elseif`."""
        last_kind = last_value = ""
        for site, kind, value in super().tokens(tags):
            if value == "=" and last_value in ("==", "!="):
                yield site, "strict", value
            else:
                yield site, kind, "elif" if value == "elseif" and last_kind == "block_begin" else value
            last_kind, last_value = kind, value

    def parse_statement(self) -> nodes.Node | list[nodes.Node]:
        node = super().parse_statement()
        match node:
            case nodes.With():
                self.notes.append(ParserNote(node.lineno, "missing", "with"))
            case nodes.Assign(target=nodes.Name(name=name)):
                if name in self.assigned_outside_loop:
                    self.notes.append(ParserNote(node.lineno, "loop-set", name))
                self.assigned.add(name)
        return node

    def parse_for(self) -> nodes.For:
        before, outer = set(self.assigned), self.assigned_outside_loop
        self.assigned_outside_loop = before
        node = super().parse_for()
        self.assigned, self.assigned_outside_loop = before, outer
        if node.test:
            self.notes.append(ParserNote(node.lineno, "loop-filter"))
        return node

    def parse_subscribed(self) -> nodes.Expr:
        site, node = self.stream.current.lineno, super().parse_subscribed()
        if isinstance(node, nodes.Slice):
            self.notes.append(ParserNote(site, "missing", "[start:end]"))
        return node

    def parse_primary(self, with_namespace: bool = False) -> nodes.Expr:
        token = self.stream.current
        if token.type == "name" and token.value in ("True", "False", "None", "undefined"):
            if token.value == "True":
                self.notes.append(ParserNote(token.lineno, "capital-true"))
            return undefined_at(next(self.stream).lineno)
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


def undefined_at(site: int) -> nodes.Expr:
    return nodes.Getattr(nodes.Const(None), "undefined", "load", lineno=site)
