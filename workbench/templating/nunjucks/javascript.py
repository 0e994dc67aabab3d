"""JavaScript's kinds of value, and how it turns one into another."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from inspect import CO_VARARGS
from typing import Any

from jinja2 import TemplateRuntimeError, Undefined, UndefinedError

from workbench.i18n import tr
from workbench.templating.nunjucks.refusals import fails, not_followed
from workbench.templating.nunjucks.utf16 import SPACE
from workbench.templating.traced_text import join_values

UNDEFINED: Any = Undefined()
DECIMAL = re.compile(r"[-+]?(?:Infinity|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)")
_PREFIXED = re.compile(r"0(?:[xX][0-9a-fA-F]+|[oO][0-7]+|[bB][01]+)")
_INDEX = re.compile(r"0|[1-9][0-9]{0,8}")


@dataclass(eq=False)
class Safe:
    """The result of a macro, `safe` or `escape`. It prints as its text, but is an object: always true, never `===`."""

    text: str


class Keywords(dict[str, Any]):
    """A call's named arguments, which arrive as one more argument."""


def kind_of(value: Any) -> str:
    if isinstance(value, str):
        return "string"
    if value is None:
        return "null"
    if isinstance(value, Undefined):
        return "undefined"
    if isinstance(value, bool):
        return "boolean"
    if isinstance(value, int | float):
        return "number"
    if isinstance(value, list | tuple):
        return "array"
    return "function" if callable(value) else "object"


def is_nothing(value: Any) -> bool:
    return value is None or isinstance(value, Undefined)


def is_true(value: Any) -> bool:
    """An empty list or mapping is true."""
    if isinstance(value, float):
        return value != 0 and not math.isnan(value)
    return bool(value) if isinstance(value, str | int) else not is_nothing(value)


def given(value: Any, default: Any) -> Any:
    return default if isinstance(value, Undefined) else value


def either(value: Any, default: Any) -> Any:
    return value if is_true(value) else default


def spelled(value: Any) -> str:
    """As a tag prints it."""
    return "" if is_nothing(value) else as_text(value)


def as_text(value: Any) -> str:
    match kind_of(value):
        case "string":
            text: str = value
            return text
        case "null" | "undefined" as word:
            return word
        case "boolean":
            return "true" if value else "false"
        case "number":
            return _number_text(as_number(value))
        case "array":
            return join_values(map(spelled, value), ",")
        case "function":
            raise not_followed(tr("a function that is printed instead of called"))
    if isinstance(value, Safe):
        return value.text
    return "[object Object]" if isinstance(value, Mapping) else str(value)


def _number_text(number: float) -> str:
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"
    if number == 0:
        return "0"
    shortest = Decimal(repr(number)).normalize()
    return format(shortest, "f" if 1e-6 <= abs(number) < 1e21 else "e")


def primitive(value: Any) -> Any:
    return as_text(value) if kind_of(value) in ("array", "object", "function") else value


def as_number(value: Any) -> float:
    value = primitive(value)
    if isinstance(value, Undefined):
        return math.nan
    if not isinstance(value, str):
        return float(value or 0)
    text = str.strip(value, SPACE)
    if _PREFIXED.fullmatch(text):
        return float(int(text, 0))
    return float(text or 0) if not text or DECIMAL.fullmatch(text) else math.nan


def as_integer(value: Any, default: int = 0) -> int:
    """As a method reads a position or a count."""
    if isinstance(value, Undefined):
        return default
    number = as_number(value)
    return 0 if math.isnan(number) else int(max(-(2.0**53), min(number, 2.0**53)))


def as_index(key: str) -> int | None:
    return int(key) if _INDEX.fullmatch(key) else None


def entries(mapping: Mapping[Any, Any]) -> list[tuple[str, Any]]:
    """Keys that are whole numbers come first, in rising order."""
    pairs = [(as_text(key), value) for key, value in mapping.items()]
    return sorted(pairs, key=lambda pair: math.inf if (index := as_index(pair[0])) is None else index)


def wrong_kind(name: str, value: Any) -> TemplateRuntimeError:
    """The error of a filter or an operator that can't take a value."""
    if is_nothing(value):
        return UndefinedError(tr("Nunjucks's {name} fails on a value that is unset or null", name=name))
    return fails(tr("{name} can't take a value of the kind {kind}", name=name, kind=kind_of(value)))


def call_loosely(function: Callable[..., Any], *arguments: Any) -> Any:
    """Arguments that are missing are undefined, and those that are left over are dropped."""
    code = function.__code__
    missing = [UNDEFINED] * (code.co_argcount - len(arguments))
    takes_any = code.co_flags & CO_VARARGS
    return function(*(arguments if takes_any else arguments[: code.co_argcount]), *missing)
