"""What `value.name` and `value[key]` give: items, lengths, and the methods of JavaScript's text, lists and numbers."""

import math
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial
from typing import Any

from workbench.i18n import tr
from workbench.templating.nunjucks.javascript import (
    UNDEFINED,
    Safe,
    as_index,
    as_integer,
    as_number,
    as_text,
    call_loosely,
    entries,
    given,
    is_nothing,
    kind_of,
    spelled,
    wrong_kind,
)
from workbench.templating.nunjucks.operators import INHERITED, identical
from workbench.templating.nunjucks.patterns import Pattern, literal_pattern
from workbench.templating.nunjucks.refusals import fails, not_followed
from workbench.templating.nunjucks.utf16 import SPACE, characters, cut, from_units, units
from workbench.templating.traced_text import join_values
from workbench.templating.tracer import check_output

Methods = dict[str, Callable[..., Any]]


def member(value: Any, key: Any) -> Any:
    if is_nothing(value):
        return UNDEFINED
    name = as_text(key)
    if isinstance(value, Mapping):
        if name in value:
            return value[name]
        for other, item in value.items():
            if not isinstance(other, str) and as_text(other) == name:
                return item
    elif isinstance(value, Safe):
        return UNDEFINED if as_index(name) is not None else value.text if name == "val" else member(value.text, name)
    elif isinstance(value, str | list | tuple):
        size = len(units(value) if isinstance(value, str) else value)
        if name == "length":
            return size
        if (index := as_index(name)) is not None and index < size:
            return cut(value, index, index + 1) if isinstance(value, str) else value[index]
    return _method(value, name)


def member_of_something(value: Any, key: Any, asker: str) -> Any:
    """Inside Nunjucks's own filters and loops, a member of nothing is an error."""
    if is_nothing(value):
        raise wrong_kind(asker, value)
    return member(value, key)


def _method(value: Any, name: str) -> Any:
    kind = "pattern" if isinstance(value, Pattern) else kind_of(value)
    if method := _METHODS.get(kind, {}).get(name) or _COMMON.get(name):
        return partial(call_loosely, method, value)
    if name in INHERITED or name in _NOT_FOLLOWED.get(kind, "").split() or kind in ("pattern", "function"):
        raise not_followed(f".{name}")
    return UNDEFINED


def _position(value: Any, default: int = 0) -> int:
    return max(0, as_integer(value, default))


def _sought(part: Any) -> str:
    if isinstance(part, Pattern):
        raise fails(tr("this method takes text, and no regular expression"))
    return units(as_text(part))


def _index_of(text: str, part: Any, start: Any) -> int:
    counted = units(text)
    return counted.find(units(as_text(part)), min(_position(start), len(counted)))


def last_index_of(text: str, part: Any, start: Any) -> int:
    counted, sought = units(text), units(as_text(part))
    last = len(counted) if math.isnan(as_number(start)) else _position(start)
    return counted.rfind(sought, 0, last + len(sought))


def substring(text: str, start: Any, end: Any) -> str:
    return cut(text, *sorted((_position(start), _position(end, 2 * len(text)))))


def _substr(text: str, start: Any, length: Any) -> str:
    return cut(cut(text, as_integer(start)), 0, _position(length, 2 * len(text)))


def repeat(text: str, times: Any) -> str:
    count = as_integer(times)
    if count < 0:
        raise fails(tr("a text can't be repeated a negative number of times"))
    check_output(len(text) * count, "")
    return text * count


def _padding(text: str, width: Any, filler: Any) -> str:
    missing, fill = _position(width) - len(units(text)), as_text(given(filler, " "))
    return cut(repeat(fill, missing // len(fill) + 1), 0, missing) if missing > 0 and fill else ""


def _split(text: str, separator: Any, limit: Any) -> list[Any]:
    if isinstance(separator, Pattern):
        parts = separator.split(text)
    elif kind_of(separator) == "undefined":
        parts = [text]
    else:
        parts = text.split(as_text(separator)) if as_text(separator) else characters(text)
    return parts[: as_integer(limit, -1) % 2**32]


def replace_once(text: str, old: Any, new: Any) -> str:
    pattern = old if isinstance(old, Pattern) else literal_pattern(as_text(old), "")
    return pattern.replace(text, as_text(new))


def _replace_all(text: str, old: Any, new: Any) -> str:
    if isinstance(old, Pattern) and "g" not in old.flags:
        raise fails(tr("replaceAll needs a regular expression with the flag g"))
    return replace_once(text, old if isinstance(old, Pattern) else literal_pattern(as_text(old), "g"), new)


def _as_pattern(value: Any) -> Pattern:
    return value if isinstance(value, Pattern) else Pattern(as_text(given(value, "")), "")


def _at(value: Any, position: Any) -> Any:
    index = as_integer(position)
    return member(value, index + member(value, "length") if index < 0 else index)


def _item_index(items: list[Any], wanted: Any, start: Any) -> int:
    places = range(len(items))[as_integer(start) :]
    return next((index for index in places if identical(items[index], wanted)), -1)


def _splice(items: list[Any], *more: Any) -> list[Any]:
    start = slice(as_integer(more[0]) if more else len(items), None).indices(len(items))[0]
    end = start + _position(more[1]) if len(more) > 1 else len(items)
    removed, items[start:end] = items[start:end], more[2:]
    return removed


def _push(items: list[Any], *more: Any) -> int:
    items.extend(more)
    return len(items)


def _unshift(items: list[Any], *more: Any) -> int:
    items[:0] = more
    return len(items)


def _reverse(items: list[Any]) -> list[Any]:
    items.reverse()
    return items


def _sort(items: list[Any], order: Any) -> list[Any]:
    if kind_of(order) != "undefined":
        raise not_followed(".sort(…)")
    items.sort(key=lambda item: (kind_of(item) == "undefined", units(as_text(item))))
    return items


def _flattened(items: Any, depth: int) -> list[Any]:
    nested = (_flattened(item, depth - 1) if depth > 0 and kind_of(item) == "array" else [item] for item in items)
    return [item for group in nested for item in group]


def _to_fixed(value: float, digits: Any) -> str:
    number, places = as_number(value), as_integer(digits)
    if not 0 <= places <= 100:
        raise fails(tr("toFixed takes 0 to 100 digits"))
    if not abs(number) < 1e21:
        return as_text(number)
    return format(Decimal(number or 0).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, Context(prec=130)), "f")


def _to_string(value: Any, base: Any) -> str:
    if kind_of(value) == "number" and as_integer(base, 10) != 10:
        raise not_followed(".toString(…)")
    return as_text(value)


def _has_own(value: Any, key: Any) -> bool:
    if not isinstance(value, Mapping):
        raise not_followed(".hasOwnProperty")
    return as_text(key) in dict(entries(value))


def _code_at(text: str, position: Any) -> float:
    index, counted = as_integer(position), units(text)
    return ord(counted[index]) if 0 <= index < len(counted) else math.nan


_COMMON: Methods = {"toString": _to_string, "hasOwnProperty": _has_own}
_METHODS: dict[str, Methods] = {
    "string": {
        "at": _at,
        "charAt": lambda text, position: spelled(member(text, as_integer(position))),
        "charCodeAt": _code_at,
        "concat": lambda text, *more: join_values([text, *map(as_text, more)]),
        "endsWith": lambda text, part, end: units(text)[: _position(end, 2 * len(text))].endswith(_sought(part)),
        "includes": lambda text, part, start: _index_of(text, from_units(_sought(part)), start) >= 0,
        "indexOf": _index_of,
        "lastIndexOf": last_index_of,
        "match": lambda text, pattern: _as_pattern(pattern).found(text),
        "padEnd": lambda text, width, filler: text + _padding(text, width, filler),
        "padStart": lambda text, width, filler: _padding(text, width, filler) + text,
        "repeat": repeat,
        "replace": replace_once,
        "replaceAll": _replace_all,
        "search": lambda text, pattern: _as_pattern(pattern).position(text),
        "slice": lambda text, start, end: cut(text, as_integer(start), as_integer(end, 2 * len(text))),
        "split": _split,
        "startsWith": lambda text, part, start: units(text)[_position(start) :].startswith(_sought(part)),
        "substr": _substr,
        "substring": substring,
        "toLowerCase": lambda text: text.lower(),
        "toUpperCase": lambda text: text.upper(),
        "trim": lambda text: text.strip(SPACE),
        **dict.fromkeys(("trimEnd", "trimRight"), lambda text: text.rstrip(SPACE)),
        **dict.fromkeys(("trimStart", "trimLeft"), lambda text: text.lstrip(SPACE)),
    },
    "array": {
        "at": _at,
        "concat": lambda items, *more: [*items, *_flattened(more, 1)],
        "flat": lambda items, depth: _flattened(items, as_integer(depth, 1)),
        "includes": lambda items, wanted, start: _item_index(items, wanted, start) >= 0,
        "indexOf": _item_index,
        "join": lambda items, separator: join_values(map(spelled, items), as_text(given(separator, ","))),
        "pop": lambda items: items.pop() if items else UNDEFINED,
        "push": _push,
        "reverse": _reverse,
        "shift": lambda items: items.pop(0) if items else UNDEFINED,
        "slice": lambda items, start, end: list(items[as_integer(start) : as_integer(end, len(items))]),
        "sort": _sort,
        "splice": _splice,
        "unshift": _unshift,
    },
    "number": {"toFixed": _to_fixed},
    "pattern": {"test": Pattern.test},
}
_NOT_FOLLOWED = {
    "string": "anchor big blink bold codePointAt fixed fontcolor fontsize isWellFormed italics link localeCompare"
    " matchAll normalize small strike sub sup toLocaleLowerCase toLocaleUpperCase toWellFormed",
    "array": "copyWithin entries every fill filter find findIndex findLast findLastIndex flatMap forEach keys"
    " lastIndexOf map reduce reduceRight some toReversed toSorted toSpliced values with",
    "number": "toExponential toPrecision",
}
