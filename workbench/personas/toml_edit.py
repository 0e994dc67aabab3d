"""Lossless edits of one value in a TOML header."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from workbench.files.yaml.spelling import quoted
from workbench.files.yaml.yaml_edit import KeyPath

_KEY = r"""(?:[\w-]+|"[^"\n]*"|'[^'\n]*')"""
_KEYS = rf"{_KEY}(?:[ \t]*\.[ \t]*{_KEY})*"
_STATEMENT = re.compile(rf"^[ \t]*(?:(\[\[?)[ \t]*({_KEYS})[ \t]*\]|({_KEYS})[ \t]*=[ \t]*)", re.MULTILINE)


class _Assignment(NamedTuple):
    table: tuple[str | int, ...]
    path: tuple[str | int, ...]
    line: int
    start: int
    end: int


def edited(text: str, path: KeyPath, wanted: Mapping[str, Any]) -> str:
    """Rewrite the assignment that holds `path` so that `text` gives `wanted`. The caller confirms the result."""
    found, path = list(_assignments(text)), tuple(path)
    if holder := next((one for one in found if path[: len(one.path)] == one.path), None):
        value = _at(wanted, holder.path)
        if value is None:
            return text[: holder.line] + text[text.index("\n", holder.end) + 1 :]
        return text[: holder.start] + _spelled(value, text[holder.start]) + text[holder.end :]
    tables = [one for one in found if path[: len(one.table)] == one.table]
    last = max(reversed(tables), key=lambda one: len(one.table), default=None)
    end = text.index("\n", last.end) + 1 if last else 0
    key = ".".join(_key(str(step)) for step in path[len(last.table) if last else 0 :])
    return f"{text[:end]}{key} = {_spelled(_at(wanted, path))}\n{text[end:]}"


def _assignments(text: str) -> Iterator[_Assignment]:
    table: tuple[str | int, ...] = ()
    seen: list[tuple[str, ...]] = []
    position = 0
    while match := _STATEMENT.search(text, position):
        position = match.end()
        keys = tuple(key.strip("\"'") for key in re.findall(_KEY, match[2] or match[3]))
        if match[1]:
            table = (*keys, seen.count(keys)) if match[1] == "[[" else keys
            seen.append(keys)
            continue
        for stop in re.compile(r"[ \t]*[#\n]").finditer(text, position):
            try:
                tomllib.loads("value = " + text[position : stop.start()])
            except tomllib.TOMLDecodeError:
                continue
            yield _Assignment(table, (*table, *keys), match.start(), position, stop.start())
            position = stop.start()
            break


def _at(data: Any, path: KeyPath) -> Any:
    for step in path:
        data = data.get(step) if isinstance(data, Mapping) else data[step] if data else None
    return data


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else quoted(name)


def _spelled(value: Any, quote: str = '"') -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_key(key)} = {_spelled(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_spelled, value)) + "]"
    if not isinstance(value, str):
        return str(value).lower() if isinstance(value, bool) else str(value)
    return f"'{value}'" if quote == "'" and "'" not in value and value.isprintable() else quoted(value)
