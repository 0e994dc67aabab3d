"""JavaScript's arithmetic and comparisons."""

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

from workbench.i18n import tr
from workbench.templating.nunjucks.javascript import (
    Safe,
    as_number,
    as_text,
    entries,
    is_nothing,
    kind_of,
    primitive,
    wrong_kind,
)
from workbench.templating.nunjucks.refusals import not_followed
from workbench.templating.nunjucks.utf16 import units
from workbench.templating.traced_text import join_values
from workbench.templating.tracer import check_output

_OBJECTS = ("array", "object", "function")
INHERITED = frozenset({"constructor", "hasOwnProperty", "toString", "valueOf", "toLocaleString", "__proto__"})


def concatenate(*values: Any) -> str:
    texts = [as_text(value) for value in values]
    check_output(sum(map(len, texts)), "")
    return join_values(texts)


def add(left: Any, right: Any) -> Any:
    """Unless both sides are numbers, `+` joins them as text."""
    left, right = primitive(left), primitive(right)
    if isinstance(left, str) or isinstance(right, str):
        return concatenate(left, right)
    return as_number(left) + as_number(right)


def subtract(left: Any, right: Any) -> float:
    return as_number(left) - as_number(right)


def multiply(left: Any, right: Any) -> float:
    return as_number(left) * as_number(right)


def divide(left: Any, right: Any) -> float:
    top, bottom = as_number(left), as_number(right)
    return top / bottom if bottom else top * math.copysign(math.inf, bottom)


def floor(number: float) -> float:
    return math.copysign(math.floor(number), number) if math.isfinite(number) else number


def floor_divide(left: Any, right: Any) -> float:
    return floor(divide(left, right))


def remainder(left: Any, right: Any) -> float:
    top, bottom = as_number(left), as_number(right)
    return math.fmod(top, bottom) if bottom and not math.isinf(top) else math.nan


def power(left: Any, right: Any) -> float:
    base, exponent = as_number(left), as_number(right)
    if abs(base) == 1 and not math.isfinite(exponent):
        return math.nan
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        if base < 0 and not exponent.is_integer():
            return math.nan
        return math.copysign(math.inf, base) if exponent % 2 == 1 else math.inf


def identical(left: Any, right: Any) -> bool:
    """`===`. Two lists or mappings are equal only if they are the same one."""
    kind = kind_of(left)
    if kind != kind_of(right):
        return False
    return left is right if kind in _OBJECTS else is_nothing(left) or bool(left == right)


def equal(left: Any, right: Any) -> bool:
    """`==`."""
    if is_nothing(left) or is_nothing(right):
        return is_nothing(left) and is_nothing(right)
    if kind_of(left) in _OBJECTS and kind_of(right) in _OBJECTS:
        return left is right
    return _ordered(operator.eq, left, right)


def _ordered(holds: Callable[[Any, Any], bool], left: Any, right: Any) -> bool:
    left, right = primitive(left), primitive(right)
    if isinstance(left, str) and isinstance(right, str):
        return holds(left, right) if holds is operator.eq else holds(units(left), units(right))
    return holds(as_number(left), as_number(right))


def less(left: Any, right: Any) -> bool:
    return _ordered(operator.lt, left, right)


def at_most(left: Any, right: Any) -> bool:
    return _ordered(operator.le, left, right)


def greater(left: Any, right: Any) -> bool:
    return _ordered(operator.gt, left, right)


def at_least(left: Any, right: Any) -> bool:
    return _ordered(operator.ge, left, right)


def is_in(part: Any, whole: Any) -> bool:
    if isinstance(whole, str):
        return as_text(part) in whole
    if isinstance(whole, list | tuple):
        return any(identical(part, item) for item in whole)
    if not isinstance(whole, Mapping | Safe):
        raise wrong_kind("in", whole)
    key = as_text(part)
    if isinstance(whole, Safe):
        raise not_followed(tr("{name} on the result of a macro, safe or escape", name="in"))
    return key in INHERITED or key in dict(entries(whole))
