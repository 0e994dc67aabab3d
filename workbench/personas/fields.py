"""A header's values as form fields, each with the control that fits it. No schema is imposed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from workbench.files.headers import as_list
from workbench.i18n import mark, tr
from workbench.model.tool_names import read_tool_name, spell_tool_name

FieldKind = Literal["text", "switch", "chips", "tools"]

LANGUAGE = re.compile(r"(?:en|zh|ja|ko|de|fr|es|pt|ru|it)(?:[-_][A-Za-z]{2,4})?")
LABELS = {
    "name": mark("Name"),
    "displayName": mark("Display name"),
    "description": mark("Description"),
    "displayDescription": mark("Display description"),
    "profession": mark("Profession"),
    "emoji": mark("Emoji"),
    "avatar": mark("Avatar"),
    "tools": mark("Tools"),
    "model": mark("Model"),
    "tags": mark("Tags"),
    "color": mark("Colour"),
    "globs": mark("File patterns"),
    "alwaysApply": mark("Always apply"),
}
_TOOL_KEYS = {"tools"}
_LIST_KEYS = {"allowed-tools", "allowedTools", "disallowedTools", "globs", "tags", "keywords", "skills"}
_LONGEST_CHIP = 60


@dataclass(frozen=True)
class Field:
    """One value that isn't a mapping. `language` is set for one side of a field such as `{en, zh}`."""

    path: tuple[str | int, ...]
    kind: FieldKind
    value: Any
    language: str = ""

    @property
    def group(self) -> tuple[str | int, ...]:
        """The path that it shares with its other languages."""
        return self.path[:-1] if self.language else self.path

    @property
    def label(self) -> str:
        first, *rest = self.group
        steps = [str(step + 1) if isinstance(step, int) else step for step in rest]
        return " › ".join([tr(LABELS[str(first)]) if first in LABELS else str(first), *steps])

    @property
    def text(self) -> str:
        if isinstance(self.value, list):
            return f"[{', '.join(map(str, self.value))}]"
        text = "" if self.value is None or self.value == {} else str(self.value)
        return text.removesuffix("\n")

    @property
    def items(self) -> list[str]:
        if isinstance(self.value, str) and self._separator == " ":
            return re.findall(r"(?:\([^()]*\)|\S)+", self.value)
        return as_list(self.value)

    @property
    def _separator(self) -> str:
        """The Agent Skills format separates `allowed-tools` with spaces."""
        items = as_list(self.value)
        if len(items) > 1:
            rest = self.value[self.value.index(items[0]) + len(items[0]) :]
            return str(rest[: rest.index(items[1])])
        if self.path[-1] == "allowed-tools" and len(re.findall(r"(?:\([^()]*\)|\S)+", self.value)) > 1:
            return " "
        return "," if self.path[-1] == "globs" else ", "

    def with_text(self, typed: str) -> Any:
        """The value for what was typed: a number stays a number while it reads as one."""
        if typed == self.text:
            return self.value
        if type(self.value) in (int, float) and re.fullmatch(r"-?(?:0|[1-9]\d{0,14})(?:\.\d{0,3}[1-9])?", typed):
            return float(typed) if "." in typed else int(typed)
        return typed + "\n" if isinstance(self.value, str) and self.value.endswith("\n") and typed else typed

    def with_items(self, items: Sequence[str]) -> Any:
        """The value for these chips, spelled as the file spells it: as a list or as one string."""
        if isinstance(self.value, str):
            return self._respelled(items)
        if self.value is None and self.path[-1] == "globs":
            return ",".join(items)
        known = {str(item).strip(): item for item in self.value or ()}
        return [known.get(item, item) for item in items]

    def _respelled(self, items: Sequence[str]) -> str:
        """Items that stay keep the separator before them."""
        gaps, position = {}, 0
        for item in self.items:
            start = self.value.index(item, position)
            gaps[item] = self.value[position:start] if position else self._separator
            position = start + len(item)
        joined = "".join((gaps.get(item, self._separator) if index else "") + item for index, item in enumerate(items))
        return joined + self.value[position:] if items else ""


def form_fields(values: Mapping[str, Any]) -> list[Field]:
    return [field for key, value in values.items() for field in _flattened((str(key),), value)]


def _flattened(path: tuple[str | int, ...], value: Any, language: str = "") -> Iterator[Field]:
    if isinstance(value, Mapping) and value:
        twins = all(LANGUAGE.fullmatch(str(key)) for key in value)
        for key, part in value.items():
            yield from _flattened((*path, str(key)), part, str(key) if twins else "")
    elif path == ("argument-hint",) and isinstance(value, list):
        # Its brackets are part of the hint, though YAML reads a list.
        yield Field(path, "text", value, language)
    elif isinstance(value, list) and not all(map(_is_chip, value)):
        for index, part in enumerate(value):
            yield from _flattened((*path, index), part)
    elif isinstance(value, bool):
        yield Field(path, "switch", value, language)
    elif isinstance(value, list) or (path[-1] in _TOOL_KEYS | _LIST_KEYS and isinstance(value, str | None)):
        yield Field(path, "tools" if len(path) == 1 and path[0] in _TOOL_KEYS else "chips", value, language)
    else:
        yield Field(path, "text", value, language)


def _is_chip(value: Any) -> bool:
    return isinstance(value, str | int | float) and 0 < len(str(value).strip()) <= _LONGEST_CHIP


def blank_value(key: str) -> Any:
    """What a field starts with when it is added."""
    return [] if key in ("tools", "tags") else False if key == "alwaysApply" else ""


def tool_parts(item: str) -> tuple[str, bool]:
    """A tool's name, and whether it is deferred."""
    name, deferred = read_tool_name(item)
    return (name, True) if deferred else (item, False)


def toggle_deferred(item: str) -> str:
    name, deferred = read_tool_name(item)
    return spell_tool_name(name, not deferred)
