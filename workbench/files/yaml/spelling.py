"""Spelling values as YAML that every host, 1.1 or 1.2, reads back the same."""

import json
import re
from collections.abc import Mapping
from typing import Any

import yaml

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
# Booleans of YAML 1.1 and numbers of YAML 1.2 that PyYAML reads as text.
_OTHERS_RESOLVE = re.compile(r"[yYnN]|0o[0-7]+|[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?")
_SHORT_LIST = 80


def is_plain(text: str, flow: bool = False) -> bool:
    """Whether `text` is read as itself without quotes."""
    if _UNPRINTABLE.search(text) or _OTHERS_RESOLVE.fullmatch(text) or text.startswith(("---", "...")):
        return False
    if re.search(r"[\n\t,\[\]{}:?]" if flow else r"[\n\t]", text):
        return False
    if re.match(r"""[\[{*&!"']""", text):
        return False
    try:
        return bool(yaml.safe_load(f"key: {text}") == {"key": text})
    except (yaml.YAMLError, ValueError):
        return False


def quoted(text: str) -> str:
    """In double quotes, which JSON and TOML read as well."""
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))


def inline(value: Any, flow: bool = False, quote: str | None = None) -> str:
    """On one line. `flow` is for a place inside brackets; `quote` is the quotation mark to prefer."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{inline(key, True)}: {inline(item, True)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(inline(item, True, quote) for item in value) + "]"
    if value is None or isinstance(value, bool | int | float):
        return json.dumps(value)
    text = str(value)
    if quote == "'" and "\n" not in text and not _UNPRINTABLE.search(text):
        return "'" + text.replace("'", "''") + "'"
    return text if quote != '"' and is_plain(text, flow) else quoted(text)


def block(value: Any, indent: int, style: str | None = None) -> tuple[str, str]:
    """What follows a key, and the lines below it. Each of those has a line end before it, and `indent` spaces."""
    if isinstance(value, str):
        return _block_text(value, indent, style)
    if not value or not isinstance(value, Mapping | list | tuple) or _fits_in_brackets(value):
        return inline(value), ""
    margin = "\n" + " " * indent
    if isinstance(value, Mapping):
        return "", "".join(margin + entry(key, part, indent) for key, part in value.items())
    return "", "".join(margin + item(part, indent) for part in value)


def entry(key: Any, value: Any, column: int) -> str:
    """`key: value`, for a mapping whose keys stand at `column`."""
    head, lines = block(value, column + 2)
    return f"{inline(key)}: {head}".rstrip(" ") + lines


def item(value: Any, column: int, style: str | None = None) -> str:
    """`- value`, for a list whose dashes stand at `column`."""
    head, lines = block(value, column + 2, style)
    return "- " + (head + lines if head else lines.lstrip("\n "))


def _fits_in_brackets(value: Any) -> bool:
    words = not isinstance(value, Mapping) and not any(isinstance(part, Mapping | list | tuple) for part in value)
    return words and len(inline(value)) <= _SHORT_LIST


def _block_text(text: str, indent: int, style: str | None) -> tuple[str, str]:
    body = text.removesuffix("\n")
    wanted = style in ("|", ">") or ("\n" in body and not style)
    if not wanted or not body or body[0].isspace() or body[-1].isspace() or _UNPRINTABLE.search(body):
        return inline(text, quote=style), ""
    folded = style == ">" and not re.search(r"\n[ \t]", body)
    lines = (re.sub(r"\n+", lambda run: run[0] + "\n", body) if folded else body).split("\n")
    head = (">" if folded else "|") + ("" if text.endswith("\n") else "-")
    return head, "".join("\n" + (" " * indent + line if line else "") for line in lines)
