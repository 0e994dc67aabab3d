"""Parsing fields. Jinja's tags may stand among them: that is how a container adds the holes of an f-string."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from jinja2 import nodes

from workbench.templating.dialects import JINJA
from workbench.templating.fields.filling import filled_node
from workbench.templating.jinja.parser import TagParser
from workbench.templating.scan import Tag

Printer = Callable[[str, str, Iterator[int]], nodes.Expr]


def field_tag(written: str, name: str, fault: str) -> Tag:
    # No token ends in `_end`, so that every edit is scanned whole: a brace may pair with a distant one.
    return ("field", written), ("name", name), ("fault", fault)


class FieldParser(TagParser):
    def __init__(self, tags: Sequence[Tag], printer: Printer) -> None:
        self._tags, self._printer, self._numbers = tags, printer, count()
        super().__init__(tags, JINJA)

    def tokens(self, tags: Sequence[Tag]) -> Iterator[tuple[int, str, str]]:
        field = ("variable_begin", ""), ("field", ""), ("variable_end", "")
        return super().tokens([field if tag[0][0] == "field" else tag for tag in tags])

    def parse_tuple(self, *args: Any, **kwargs: Any) -> nodes.Tuple | nodes.Expr:
        site = self.stream.current.lineno
        tag = self._tags[site - 1]
        if self.stream.skip_if("field"):
            node = self._field(site, *(value for _, value in tag))
        else:
            node = super().parse_tuple(*args, **kwargs)
            for name in (node, *node.find_all(nodes.Name)):
                if isinstance(name, nodes.Name):
                    name.ctx = "field"  # `self` and `range` are names like any other here
            if tag[0][0] == "variable_begin" and self.stream.current.type == "variable_end":
                spellings = [value for _, value in tag]
                node = filled_node(node, "".join(spellings), "".join(spellings[1:-1]))
        node.set_lineno(site, override=True)
        return node

    def _field(self, site: int, written: str, name: str, fault: str) -> nodes.Expr:
        if fault:
            self.fail(fault, site)
        try:
            return self._printer(written, name, self._numbers)
        except ValueError as error:
            self.fail(str(error), site)
