"""Nunjucks's filters and tests, and JavaScript's methods, where they differ from Jinja's and Python's."""

import json
import math
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from jinja2 import Undefined, filters, pass_context
from jinja2.runtime import Context

from workbench.templating.nunjucks.javascript import is_nothing, joined, spelled
from workbench.templating.traced_text import concat, realign

JINJA_ONLY_FILTERS = frozenset(
    {"attr", "count", "filesizeformat", "format", "items", "map", "max", "min", "pprint", "tojson", "unique"}
    | {"wordwrap", "xmlattr"}
)
JINJA_ONLY_TESTS = frozenset(
    {"boolean", "false", "filter", "float", "in", "integer", "none", "sequence", "test", "true"}
)


def _dump(value: Any, spaces: int | None = None) -> str:
    if isinstance(value, Undefined):
        return ""
    return json.dumps(value, ensure_ascii=False, indent=spaces, separators=None if spaces else (",", ":"))


def _indent(value: Any, width: int = 4, first: bool = False) -> str:
    """Blank lines are indented too."""
    text, margin = spelled(value), " " * width
    return text and realign(margin * bool(first) + text.replace("\n", "\n" + margin), text)


def _int(value: Any, default: Any = None, base: int = 10) -> Any:
    return filters.do_int(spelled(value), default, base)


def _join(items: Any, separator: str = "", attribute: str | None = None) -> str:
    return joined([item.get(attribute) for item in items] if attribute else items, separator)


def _reverse(value: Any) -> Any:
    return value[::-1] if isinstance(value, str) else list(value)[::-1]


def _round(value: float, precision: int = 0, method: str = "") -> float:
    """Halves go up."""
    scaled = value * 10**precision
    whole = math.ceil(scaled) if method == "ceil" else math.floor(scaled if method == "floor" else scaled + 0.5)
    return float(whole / 10**precision)


def _truncate(value: Any, length: int = 255, killwords: bool = False, end: str = "...") -> str:
    """There is no leeway, and the ending doesn't count towards the length."""
    text = spelled(value)
    if len(text) <= length:
        return text
    space = -1 if killwords else text.rfind(" ", 0, length + 1)
    return concat([text[: length if space < 0 else space], end])


def _eager(lazy: Callable[..., Any]) -> Callable[..., Any]:
    @pass_context
    def eager(context: Context, *args: Any) -> list[Any]:
        return list(lazy(context, *args))

    return eager


def _null_is_blank(change: Callable[[str], str]) -> Callable[[Any], str]:
    return lambda value: change(spelled(value))


FILTERS: dict[str, Callable[..., Any]] = {
    "dump": _dump,
    "indent": _indent,
    "int": _int,
    "join": _join,
    "length": lambda value: 0 if is_nothing(value) else len(value),
    "nl2br": lambda value: spelled(value).replace("\r\n", "\n").replace("\n", "<br />\n"),
    "reverse": _reverse,
    "round": _round,
    "string": spelled,
    "truncate": _truncate,
    **{name: _eager(filters.FILTERS[name]) for name in ("select", "reject", "selectattr", "rejectattr")},
    **{name: _null_is_blank(filters.FILTERS[name]) for name in ("upper", "lower", "title", "capitalize")},
}
TESTS: dict[str, Callable[..., bool]] = {
    "null": lambda value: value is None,
    "truthy": lambda value: isinstance(value, list | dict) or bool(value),
    "falsy": lambda value: not (isinstance(value, list | dict) or value),
}


def _join_array(items: list[Any], separator: str = ",") -> str:
    return joined(items, separator)


def _push(items: list[Any], item: Any) -> int:
    items.append(item)
    return len(items)


def method_of(value: Any, name: str) -> Callable[..., Any] | None:
    """A method of a JavaScript string or array, bound to `value`."""
    methods: dict[str, Callable[..., Any]] = {}
    if isinstance(value, str):
        methods = {
            "indexOf": value.find,
            "startsWith": value.startswith,
            "endsWith": value.endswith,
            "toLowerCase": value.lower,
            "toUpperCase": value.upper,
            "trim": value.strip,
            "repeat": lambda times: value * times,
            "replace": lambda old, new: value.replace(old, new, 1),
            "replaceAll": lambda old, new: value.replace(old, new),
            "split": lambda separator: value.split(separator) if separator else list(value),
            "substring": lambda start, end=sys.maxsize: value[slice(*sorted((max(0, start), max(0, end))))],
        }
    elif isinstance(value, list):
        methods = {
            "indexOf": lambda item: value.index(item) if item in value else -1,
            "join": partial(_join_array, value),
            "concat": lambda more: value + (more if isinstance(more, list) else [more]),
            "push": partial(_push, value),
        }
    if methods:
        methods.update(includes=lambda part: part in value, slice=lambda start=0, end=None: value[start:end])
    return methods.get(name)
