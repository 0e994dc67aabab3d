"""Python's `str.format` as a `Syntax`."""

import re
from _string import formatter_field_name_split  # type: ignore[import-not-found]
from collections.abc import Iterable, Iterator
from string import Formatter
from typing import Any

from jinja2 import Undefined, nodes, pass_environment

from workbench import limits
from workbench.shortening import shortened
from workbench.templating.colours import Token
from workbench.templating.environment import TracedEnvironment
from workbench.templating.fields.field_syntax import Field, FieldSyntax
from workbench.templating.fields.filling import FieldEnvironment, slot_node
from workbench.templating.placeholders import is_made_up
from workbench.templating.tracer import check_output

# A brace inside an index closes nothing, and a spec may hold fields of its own.
_MARK = re.compile(r"\{\{|\}\}|(?P<field>\{(?:[^{}\[:!]|\[[^\]]*+\])*+(?:[:!](?:[^{}]|\{[^{}]*+\})*+)?\})|[{}]")
# Python takes any text for a name, but no caller passes one such as `"role"`: that is JSON with single braces.
_NAME = re.compile(r"(?:[\w-]+(?: [\w-]+)*)?")
_FORMATTER = Formatter()


class PythonFormat(FieldSyntax):
    def fields(self, text: str, start: int, end: int) -> Iterator[Field]:
        for mark in _MARK.finditer(text, start, end):
            if mark["field"]:
                name = re.split(r"[.\[:!]", mark[0][1:-1], maxsplit=1)[0]
                fault = "" if _NAME.fullmatch(name) else f"{shortened(' '.join(mark[0].split()), 40)} is read as a slot"
                yield Field(*mark.span(), name or "{}", fault)
            else:
                yield Field(*mark.span(), fault=f"single {mark[0]!r}" if len(mark[0]) == 1 else "")

    def printed(self, written: str, name: str, numbers: Iterator[int]) -> nodes.Expr:
        _, spelling, spec, conversion = next(iter(_FORMATTER.parse(written)))
        _FORMATTER.convert_field("", conversion)
        first, steps = formatter_field_name_split(spelling or "")
        slot = str(next(numbers) if first == "" else first)
        value = slot_node(slot)
        for is_attribute, key in steps:
            value = (
                nodes.Getattr(value, key, "load") if is_attribute else nodes.Getitem(value, nodes.Const(key), "load")
            )
        spec_parts: list[nodes.Expr] = []
        for text, inner, inner_spec, inner_conversion in _FORMATTER.parse(spec or ""):
            spec_parts.append(nodes.Const(text))
            if inner is not None:
                field = f"{{{inner}{f'!{inner_conversion}' if inner_conversion else ''}:{inner_spec}}}"
                spec_parts.append(self.printed(field, inner, numbers))
        shown = spelling if first != "" and spelling else slot + (spelling or "")
        arguments = [nodes.Const(written), nodes.Const(shown), nodes.Const(conversion), *spec_parts]
        return nodes.Filter(value, "field", arguments, [], None, None)

    def environment(self) -> TracedEnvironment:
        environment = super().environment()
        environment.filters["field"] = _format
        return environment

    def colours_in(self, tag: str) -> Iterable[Token]:
        if spec := re.search(r"[!:].*(?=\}$)", tag):
            yield Token(*spec.span(), "string")

    def literal(self, text: str) -> str:
        return text.replace("{", "{{").replace("}", "}}")


@pass_environment
def _format(environment: FieldEnvironment, value: Any, written: str, name: str, conversion: str, *spec: str) -> Any:
    def spell(value: Any) -> str:
        check_width("".join(spec))
        converted = _FORMATTER.convert_field(value, conversion)
        return format(converted if conversion else as_number(value, "".join(spec)), "".join(spec))

    if any(is_made_up(part) or part.startswith("{") for part in spec):
        value = Undefined()  # the width has no value
    return environment.filled(value, written, name, spell)


def check_width(spec: str) -> None:
    """Refuse a field that is wider than any output may be, before it is made."""
    for digits in re.findall(r"\d+", spec):
        check_output(int(digits) if len(digits) < 12 else limits.OUTPUT_CHARS + 1, "")


def as_number(value: Any, spec: str) -> Any:
    """A value that is typed in is text, even for a field that only takes numbers."""
    if isinstance(value, str) and spec.endswith(tuple("bdeEfFgGinoxX%,_")):
        for kind in (int, float):
            try:
                return kind(value)
            except ValueError:
                continue
    return value
