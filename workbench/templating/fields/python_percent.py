"""Python's `%` operator as a `Syntax`: `%(name)s`, `%s` and `%%`."""

import re
from collections.abc import Iterator
from typing import Any

from jinja2 import nodes, pass_environment

from workbench.templating.environment import TracedEnvironment
from workbench.templating.fields.field_syntax import Field, FieldSyntax
from workbench.templating.fields.filling import FieldEnvironment, slot_node
from workbench.templating.fields.python_format import as_number, check_width

_MARK = re.compile(r"%%|%(?:\((?P<name>[^()\n]+)\))?(?P<spec>[-#0 +]*\d*(?:\.\d*)?[hlL]?[diouxXeEfFgGcrsa])|%")


class PythonPercent(FieldSyntax):
    def fields(self, text: str, start: int, end: int) -> Iterator[Field]:
        for mark in _MARK.finditer(text, start, end):
            name = (mark["name"] or "%") if mark["spec"] else ""
            yield Field(*mark.span(), name, "incomplete format" if mark[0] == "%" else "")

    def printed(self, written: str, name: str, numbers: Iterator[int]) -> nodes.Expr:
        spec = written[1:] if name == "%" else written[len(name) + 3 :]
        name = str(next(numbers)) if name == "%" else name
        arguments = [nodes.Const(written), nodes.Const(name), nodes.Const(spec)]
        return nodes.Filter(slot_node(name), "field", arguments, [], None, None)

    def environment(self) -> TracedEnvironment:
        environment = super().environment()
        environment.filters["field"] = _percent
        return environment

    def literal(self, text: str) -> str:
        return text.replace("%", "%%")


@pass_environment
def _percent(environment: FieldEnvironment, value: Any, written: str, name: str, spec: str) -> Any:
    check_width(spec)
    return environment.filled(value, written, name, lambda value: f"%{spec}" % (as_number(value, spec),))
