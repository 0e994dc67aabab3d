"""How Nunjucks, and so JavaScript, prints, tests, adds and compares values."""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from jinja2 import Undefined

from workbench.i18n import tr
from workbench.templating.traced_text import join_values
from workbench.templating.tracer import Tracer

_ORDER: dict[str, Callable[[Any, Any], Any]] = {
    "lt": operator.lt,
    "lteq": operator.le,
    "gt": operator.gt,
    "gteq": operator.ge,
}


class _TrueList(list[Any]):
    def __bool__(self) -> bool:
        return True


class _TrueMapping(dict[Any, Any]):
    def __bool__(self) -> bool:
        return True


def tested(value: Any) -> Any:
    """An empty list or mapping is true."""
    if isinstance(value, list | dict) and not value:
        return _TrueList() if isinstance(value, list) else _TrueMapping()
    return value


def spelled(value: Any) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float() if value.is_integer():
            return str(int(value))
        case list() | tuple() | range():
            return joined(value, ",")
        case dict():
            return "[object Object]"
    return str(value)


def is_nothing(value: Any) -> bool:
    return value is None or isinstance(value, Undefined)


def joined(items: Iterable[Any], separator: str) -> str:
    return join_values(map(spelled, items), separator)


def concatenated(values: Iterable[Any]) -> str:
    """Nunjucks's `~`, which spells out what is missing."""
    words = ("null" if value is None else "undefined" if is_nothing(value) else value for value in values)
    return joined(words, "")


def added(left: Any, right: Any) -> Any:
    """Unless both sides are numbers, `+` joins them as text."""
    if any(isinstance(side, str | list | dict) for side in (left, right)):
        return concatenated((left, right))
    return left + right


def looped(value: Any, unpacks: bool) -> Any:
    """A mapping gives its pairs to a loop with two names, and nothing to a loop with one."""
    if isinstance(value, dict):
        return list(value.items()) if unpacks else []
    return [] if value is None else value


def compared(left: Any, operation: str, right: Any, tracer: Tracer, site: int) -> bool:
    if operation in ("eq", "ne") and _only_loosely_equal(left, right):
        cause = tr("Nunjucks takes a number and its text as equal here; the preview doesn't.")
        tracer.warn(site, "dialect-difference", cause, tr("Compare text with text, or use ===."))
    nothing = [is_nothing(side) for side in (left, right)]
    if operation in _ORDER:
        if isinstance(left, str) != isinstance(right, str):
            left, right = _as_number(left), _as_number(right)
        return not any(nothing) and bool(_ORDER[operation](left, right))
    if operation in ("in", "notin"):
        return (left in right) == (operation == "in")
    equal = all(nothing) or left == right
    if operation.startswith("strict"):
        equal = equal and isinstance(left, bool) == isinstance(right, bool)
    return bool(equal) == operation.endswith("eq")


def _only_loosely_equal(left: Any, right: Any) -> bool:
    """True where JavaScript's `==` holds only because it turns text into a number."""
    text, number = (left, right) if isinstance(left, str) else (right, left)
    return isinstance(text, str) and isinstance(number, int | float) and _as_number(text) == number


def _as_number(value: Any) -> Any:
    try:
        return float(value.strip() or 0) if isinstance(value, str) else value
    except ValueError:
        return float("nan")
