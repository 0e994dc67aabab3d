"""How Nunjucks, and so JavaScript, prints, tests and compares values."""

import operator
from collections.abc import Callable
from typing import Any

from jinja2 import Undefined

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
        case list() | tuple():
            return ",".join(map(spelled, value))
        case dict():
            return "[object Object]"
    return str(value)


def compare(left: Any, operation: str, right: Any) -> bool:
    nothing = [side is None or isinstance(side, Undefined) for side in (left, right)]
    if operation in _ORDER:
        return not any(nothing) and bool(_ORDER[operation](left, right))
    if operation in ("in", "notin"):
        return (left in right) == (operation == "in")
    equal = all(nothing) or left == right
    if operation.startswith("strict"):
        equal = equal and isinstance(left, bool) == isinstance(right, bool)
    return bool(equal) == operation.endswith("eq")


def only_loosely_equal(left: Any, right: Any) -> bool:
    """True where JavaScript's `==` holds only because it turns text into a number."""
    text, number = (left, right) if isinstance(left, str) else (right, left)
    try:
        return isinstance(text, str) and isinstance(number, int | float) and float(text.strip() or 0) == number
    except ValueError:
        return False
