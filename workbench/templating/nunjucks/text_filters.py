"""Nunjucks's filters on text."""

import json
import math
import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote

from workbench.templating.nunjucks.javascript import (
    Safe,
    as_integer,
    as_number,
    as_text,
    either,
    entries,
    given,
    is_nothing,
    is_true,
    kind_of,
    spelled,
    wrong_kind,
)
from workbench.templating.nunjucks.members import last_index_of, member, member_of_something, repeat, substring
from workbench.templating.nunjucks.operators import at_least, at_most, identical, subtract
from workbench.templating.nunjucks.patterns import Pattern
from workbench.templating.nunjucks.utf16 import SPACE, characters, cut, units
from workbench.templating.traced_text import join_values, realign

_ENTITIES = str.maketrans(
    {"&": "&amp;", '"': "&quot;", "'": "&#39;", "<": "&lt;", ">": "&gt;", "`": "&#96;", "\\": "&#92;"}
)
_TAG = re.compile(r"</?[a-z][a-z0-9]*\b[^>]*>|<!--.*?-->", re.IGNORECASE | re.DOTALL | re.ASCII)
_SPACES = re.compile(f"([{SPACE}]+)")


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str | Safe):
        raise wrong_kind(name, value)
    return as_text(value)


def or_blank(value: Any) -> Any:
    """Most filters take null, undefined and false as empty text."""
    return "" if is_nothing(value) or value is False else value


def _like(original: Any, text: str) -> Any:
    return Safe(text) if isinstance(original, Safe) else text


def _spaces(count: Any) -> str:
    number = as_number(count)
    return repeat(" ", math.ceil(min(number, 2**53))) if number > 0 else ""


def _capitalized(text: str) -> str:
    lower = text.lower()
    return lower if lower[:1] > "\uffff" else lower[:1].upper() + lower[1:]


def _center(value: Any, width: Any) -> Any:
    value, width = or_blank(value), either(width, 80)
    if at_least(member(value, "length"), width):
        return value
    room = subtract(width, member(value, "length"))
    return _like(value, join_values([_spaces(room / 2 - room % 2), as_text(value), _spaces(room / 2)]))


def _indent(value: Any, width: Any, first: Any) -> Any:
    """Blank lines are indented too."""
    if identical(or_blank(value), ""):
        return ""
    text, margin = _text("indent", value), _spaces(either(width, 4))
    return _like(value, realign((margin if is_true(first) else "") + text.replace("\n", "\n" + margin), text))


def _replace(value: Any, old: Any, new: Any, most: Any) -> Any:
    if isinstance(old, Pattern):
        return old.replace(_text("replace", value), as_text(new))
    if kind_of(old) not in ("string", "number") or not (
        isinstance(value, Safe) or kind_of(value) in ("string", "number")
    ):
        return value
    text, sought, added = as_text(value), as_text(old), as_text(new)
    if not sought:
        return _like(value, added + as_text(given(new, ",")).join(characters(text)) + added)
    if identical(given(most, -1), -1):
        return _like(value, text.replace(sought, added))
    count = as_number(most)
    return _like(value, text.replace(sought, added, math.ceil(min(count, len(text))) if count > 0 else 0))


def _strip_tags(value: Any, keep_lines: Any) -> Any:
    text = _TAG.sub("", _text("striptags", or_blank(value))).strip(SPACE)
    if not is_true(keep_lines):
        return _like(value, _SPACES.sub(" ", text))
    text = re.sub(" +", " ", Pattern("^ +| +$", "gm").replace(text, "")).replace("\r\n", "\n")
    return _like(value, re.sub("\n{3,}", "\n\n", text))


def _truncate(value: Any, length: Any, inside_words: Any, end: Any) -> Any:
    """There is no leeway, and the ending doesn't count towards the length."""
    value, length = or_blank(value), either(length, 255)
    if at_most(member(value, "length"), length):
        return value
    text = _text("truncate", value)
    space = -1 if is_true(inside_words) else last_index_of(text, " ", length)
    kept = substring(text, 0, length if space < 0 else space)
    return _like(value, join_values([kept, "..." if is_nothing(end) else as_text(end)]))


def _url_encode(value: Any) -> str:
    def encoded(part: Any) -> str:
        return quote(as_text(part), safe="!*'()")

    if isinstance(value, str):
        return encoded(value)
    if not isinstance(value, Mapping | list | tuple):
        return "" if not isinstance(value, Safe) else f"val={encoded(value)}&length={member(value, 'length')}"
    pairs = entries(value) if isinstance(value, Mapping) else value
    return "&".join(
        "=".join(encoded(member_of_something(pair, side, "urlencode")) for side in (0, 1)) for pair in pairs
    )


def _urlize(value: Any, length: Any, nofollow: Any) -> str:
    relation = ' rel="nofollow"' if nofollow is True else ""

    def linked(word: str) -> str:
        address = re.sub(r"\A(?:[(<]|&lt;)|(?:[.,)]|&gt;)\Z", "", word)
        label = cut(address, 0, max(0, as_integer(length, 2 * len(address))))
        if address.startswith(("http://", "https://")):
            return f'<a href="{address}"{relation}>{label}</a>'
        is_mail = re.fullmatch(r"[\w.!#$%&'*+/=?^`{|}~-]+@[a-z\d-]+(\.[a-z\d-]+)+", address, re.IGNORECASE | re.ASCII)
        if is_mail and not address.startswith("www."):
            return f'<a href="mailto:{address}">{address}</a>'
        if re.search(r"\Awww\.|\.(?:org|net|com)(?:[:/]|\Z)", address):
            return f'<a href="http://{address}"{relation}>{label}</a>'
        return word

    return "".join(map(linked, _SPACES.split(_text("urlize", value))))


def _string(value: Any) -> Any:
    if is_nothing(value):
        raise wrong_kind("string", value)
    return _like(value, as_text(value))


def _force_escape(value: Any) -> Safe:
    return Safe(spelled(value).translate(_ENTITIES))


def _line_breaks(value: Any) -> Any:
    return "" if is_nothing(value) else _like(value, re.sub("\r?\n", "<br />\n", _text("nl2br", value)))


def _word_count(value: Any) -> int | None:
    return len(re.findall(r"\w+", _text("wordcount", either(value, "")), re.ASCII)) or None


def _dump(value: Any, spaces: Any) -> Any:
    step = spaces[:10] if isinstance(spaces, str) else " " * min(10, as_integer(spaces)) * (kind_of(spaces) == "number")
    return value if kind_of(value) == "undefined" else _json(value, step, "\n" if step else "")


def _json(value: Any, step: str, margin: str) -> str:
    """Python's own would write `1.0`, `1e-07` and `NaN`, and order keys otherwise."""
    kind, inner = kind_of(value), margin + step
    if isinstance(value, Safe | Pattern):
        value = {"val": value.text, "length": len(units(value.text))} if isinstance(value, Safe) else {}
    if kind == "array":
        brackets, items = "[]", [_json(item, step, inner) for item in value]
    elif isinstance(value, Mapping):
        kept = [(key, item) for key, item in entries(value) if kind_of(item) not in ("undefined", "function")]
        colon = ": " if step else ":"
        brackets, items = "{}", [_json(key, "", "") + colon + _json(item, step, inner) for key, item in kept]
    elif kind in ("string", "object"):
        return json.dumps(as_text(value), ensure_ascii=False)
    else:
        return as_text(value) if kind == "boolean" or (kind == "number" and math.isfinite(value)) else "null"
    return brackets[0] + inner + f",{inner}".join(items) + margin + brackets[1] if items else brackets


TEXT_FILTERS: dict[str, Callable[..., Any]] = {
    "capitalize": lambda value: _like(value, _capitalized(_text("capitalize", or_blank(value)))),
    "center": _center,
    "dump": _dump,
    **dict.fromkeys(("escape", "e"), lambda value: value if isinstance(value, Safe) else _force_escape(value)),
    "forceescape": _force_escape,
    "indent": _indent,
    "lower": lambda value: _text("lower", or_blank(value)).lower(),
    "nl2br": _line_breaks,
    "replace": _replace,
    "safe": lambda value: value if isinstance(value, Safe) else Safe(spelled(value)),
    "string": _string,
    "striptags": _strip_tags,
    "title": lambda value: _like(value, " ".join(map(_capitalized, _text("title", or_blank(value)).split(" ")))),
    "trim": lambda value: _like(value, _text("trim", value).strip(SPACE)),
    "truncate": _truncate,
    "upper": lambda value: _text("upper", or_blank(value)).upper(),
    "urlencode": _url_encode,
    "urlize": _urlize,
    "wordcount": _word_count,
}
