"""Nunjucks's filters on lists, mappings and numbers, and its tests."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cmp_to_key, reduce
from string import ascii_lowercase, digits
from typing import Any

from workbench.i18n import tr
from workbench.templating.nunjucks import operators
from workbench.templating.nunjucks.javascript import (
    DECIMAL,
    UNDEFINED,
    Keywords,
    Safe,
    as_integer,
    as_number,
    as_text,
    call_loosely,
    either,
    entries,
    given,
    is_nothing,
    is_true,
    kind_of,
    spelled,
    wrong_kind,
)
from workbench.templating.nunjucks.members import member, member_of_something
from workbench.templating.nunjucks.refusals import fails, not_followed
from workbench.templating.nunjucks.text_filters import or_blank
from workbench.templating.nunjucks.utf16 import SPACE, characters
from workbench.templating.placeholders import Placeholder
from workbench.templating.traced_text import join_values


def _list(name: str, value: Any) -> Sequence[Any]:
    if isinstance(value, Placeholder):
        return list(value)
    if not isinstance(value, list | tuple):
        raise wrong_kind(name, value)
    return value


def _items(name: str, value: Any) -> list[Any]:
    """What a filter finds that counts up to a value's length: nothing in a number or a mapping."""
    if isinstance(value, Safe):
        raise not_followed(tr("{name} on the result of a macro, safe or escape", name=name))
    if isinstance(value, str):
        return list(value) if isinstance(value, Placeholder) else characters(value)
    return [member(value, index) for index in range(as_integer(member_of_something(value, "length", name)))]


def _attributes(name: str, value: Any, attribute: Any) -> Sequence[Any]:
    if not is_true(attribute):
        return _list(name, value)
    return [member_of_something(item, attribute, name) for item in _items(name, either(value, []))]


def _at_path(name: str, item: Any, path: Any) -> Any:
    for step in path.split(".") if isinstance(path, str) and path else [path] if is_true(path) else []:
        item = member_of_something(item, step, name)
        if kind_of(item) in ("undefined", "function"):
            return UNDEFINED
    return item


def _by_name(names: tuple[str, ...], arguments: tuple[Any, ...]) -> list[Any]:
    """Only `sort` and `int` read named arguments."""
    named = arguments[-1] if arguments and isinstance(arguments[-1], Keywords) else Keywords()
    placed = [argument for argument in arguments if argument is not named][: len(names)]
    return [*placed, *(named.get(name, UNDEFINED) for name in names[len(placed) :])]


def _count(name: str, value: Any) -> int:
    if kind_of(value) != "number" or value < 1 or value % 1:
        raise not_followed(tr("{name} without a whole number above 0", name=name))
    return int(value)


def _batch(value: Any, size: Any, filler: Any) -> list[list[Any]]:
    items, count = _items("batch", value), _count("batch", size)
    rows = [items[start : start + count] for start in range(0, len(items), count)]
    if rows and is_true(filler):
        rows[-1] += [filler] * (count - len(rows[-1]))
    return rows


def _slice(value: Any, parts: Any, filler: Any) -> list[Any]:
    if kind_of(value) != "array" and not is_nothing(value):
        raise not_followed(tr("the filter slice on anything but a list"))
    items, count = _list("slice", value), _count("slice", parts)
    size, longer = divmod(len(items), count)
    starts = [index * size + min(index, longer) for index in range(count + 1)]
    return [
        [*items[starts[index] : starts[index + 1]], *([filler] if is_true(filler) and index >= longer else [])]
        for index in range(count)
    ]


def _sorted(items: list[Any], keys: list[Any], descending: bool = False) -> list[Any]:
    def compare(left: int, right: int) -> int:
        order = operators.greater(keys[left], keys[right]) - operators.less(keys[left], keys[right])
        return -order if descending else order

    kinds = {kind_of(key) for key in keys}
    if len(kinds) > 1 and len(keys) > 2 and any(math.isnan(as_number(key)) for key in keys):
        raise not_followed(tr("sorting values that have no order, such as text among numbers or unset values"))
    return [items[index] for index in sorted(range(len(items)), key=cmp_to_key(compare))]


def _sort(value: Any, *more: Any) -> list[Any]:
    descending, by_case, attribute = _by_name(("reverse", "case_sensitive", "attribute"), more)
    items = _items("sort", either(value, []))
    present = [item for item in items if kind_of(item) != "undefined"]
    keys = [_at_path("sort", item, attribute) for item in present] if len(present) > 1 else present
    if not is_true(by_case):
        keys = [key.lower() if isinstance(key, str) else key for key in keys]
    return _sorted(present, keys, is_true(descending)) + [UNDEFINED] * (len(items) - len(present))


def _sort_mapping(value: Any, by_case: Any, by: Any) -> list[Any]:
    if not isinstance(value, Mapping):
        raise wrong_kind("dictsort", value)
    if given(by, "key") not in ("key", "value"):
        raise fails(tr("dictsort sorts by key or by value"))
    pairs = [list(pair) for pair in entries(value)]
    keys = [pair[1] if by == "value" else pair[0] for pair in pairs]
    if len({kind_of(key) for key in keys}) > 1 or any(kind_of(key) in ("array", "object") for key in keys):
        raise not_followed(tr("sorting values that have no order, such as text among numbers or unset values"))
    return _sorted(pairs, [key.upper() if isinstance(key, str) and not is_true(by_case) else key for key in keys])


def _group(value: Any, attribute: Any) -> dict[str, list[Any]]:
    groups: dict[str, list[Any]] = {}
    for item in _items("groupby", value):
        groups.setdefault(as_text(_at_path("groupby", item, attribute)), []).append(item)
    return groups


def _length(value: Any) -> Any:
    return len(value) if isinstance(value, Mapping) else member(or_blank(value), "length")


def _as_list(value: Any) -> Any:
    if isinstance(value, Mapping):
        return [{"key": key, "value": item} for key, item in entries(value)]
    return _items("list", value) if isinstance(value, str | Safe) else _list("list", value)


def _reverse(value: Any) -> Any:
    items = _items("reverse", value if isinstance(value, str) else either(value, []))[::-1]
    return "".join(items) if isinstance(value, str) else items


def _selected(name: str, value: Any, test: Any, argument: Any) -> list[Any]:
    word = as_text(given(test, "truthy"))
    if word not in TESTS:
        raise fails(tr("there is no test named {name}", name=word))
    return [item for item in _items(name, value) if call_loosely(TESTS[word], item, argument) == (name == "select")]


def _having(name: str, value: Any, attribute: Any) -> list[Any]:
    """Nunjucks reads no test after the attribute."""
    wanted = name == "selectattr"
    return [item for item in _list(name, value) if is_true(member_of_something(item, attribute, name)) == wanted]


def _sum(value: Any, attribute: Any, start: Any) -> Any:
    return operators.add(given(start, 0), reduce(operators.add, _attributes("sum", value, attribute), 0))


def _round(value: Any, precision: Any, method: Any) -> float:
    """Halves go up."""
    factor = operators.power(10, either(precision, 0))
    scaled = operators.multiply(value, factor)
    whole = operators.floor(scaled)
    if method != "floor" and (scaled > whole if method == "ceil" else scaled - whole >= 0.5):
        whole = math.copysign(whole + 1, scaled)
    return operators.divide(whole, factor)


def _float(value: Any, default: Any) -> Any:
    return float(number[0]) if (number := DECIMAL.match(as_text(value).lstrip(SPACE))) else default


def _int(value: Any, *more: Any) -> Any:
    default, base = _by_name(("default", "base"), more)
    text, radix = as_text(value).lstrip(SPACE).lower(), as_integer(base, 10)
    if radix in (0, 16):
        text, prefixed = re.subn(r"\A([-+]?)0x", r"\1", text)
        radix = 16 if prefixed else radix or 10
    number = re.match(f"[-+]?[{(digits + ascii_lowercase)[:radix]}]+", text) if 2 <= radix <= 36 else None
    return float(int(number[0], radix)) if number else default


def _random(value: Any) -> Any:
    raise not_followed(tr("random, which differs from one render to the next"))


def _has_case(name: str, value: Any) -> bool:
    if not isinstance(value, str | Safe):
        raise wrong_kind(name, value)
    return isinstance(value, str) and value == (value.lower() if name == "lower" else value.upper())


def _is_iterable(value: Any) -> bool:
    if is_nothing(value):
        raise wrong_kind("iterable", value)
    return isinstance(value, str | Safe | list | tuple)


VALUE_FILTERS: dict[str, Callable[..., Any]] = {
    "abs": lambda value: abs(as_number(value)),
    "batch": _batch,
    **dict.fromkeys(("default", "d"), lambda value, other, loose: (either if is_true(loose) else given)(value, other)),
    "dictsort": _sort_mapping,
    "first": lambda value: member_of_something(value, 0, "first"),
    "float": _float,
    "groupby": _group,
    "int": _int,
    "join": lambda value, between, attribute: join_values(
        map(spelled, _attributes("join", value, attribute)), as_text(either(between, ""))
    ),
    "last": lambda value: member(value, operators.subtract(member_of_something(value, "length", "last"), 1)),
    "length": _length,
    "list": _as_list,
    "random": _random,
    "reject": lambda value, test, argument: _selected("reject", value, test, argument),
    "rejectattr": lambda value, attribute: _having("rejectattr", value, attribute),
    "reverse": _reverse,
    "round": _round,
    "select": lambda value, test, argument: _selected("select", value, test, argument),
    "selectattr": lambda value, attribute: _having("selectattr", value, attribute),
    "slice": _slice,
    "sort": _sort,
    "sum": _sum,
}
TESTS: dict[str, Callable[..., bool]] = {
    "callable": lambda value: kind_of(value) == "function",
    "defined": lambda value: kind_of(value) != "undefined",
    "divisibleby": lambda value, divisor: operators.remainder(value, divisor) == 0,
    **dict.fromkeys(("eq", "equalto", "sameas"), operators.identical),
    "escaped": lambda value: isinstance(value, Safe),
    "even": lambda value: operators.remainder(value, 2) == 0,
    "falsy": lambda value: not is_true(value),
    "ge": operators.at_least,
    **dict.fromkeys(("gt", "greaterthan"), operators.greater),
    "iterable": _is_iterable,
    "le": operators.at_most,
    "lower": lambda value: _has_case("lower", value),
    **dict.fromkeys(("lt", "lessthan"), operators.less),
    "mapping": lambda value: kind_of(value) == "object",
    "ne": lambda value, other: not operators.identical(value, other),
    "null": lambda value: value is None,
    "number": lambda value: kind_of(value) == "number",
    "odd": lambda value: operators.remainder(value, 2) == 1,
    "string": lambda value: isinstance(value, str),
    "truthy": is_true,
    "undefined": lambda value: kind_of(value) == "undefined",
    "upper": lambda value: _has_case("upper", value),
}
