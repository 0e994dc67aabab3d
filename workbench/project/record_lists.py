"""A list of `{role, content}` records in a container, which is a whole request."""

import re
from typing import NamedTuple

from workbench.containers.container import Contents
from workbench.containers.expressions import Computed, Definition
from workbench.containers.registry import container_of, contents_of
from workbench.containers.strings import text_if_public
from workbench.files.entry_names import split_entry
from workbench.files.tree import Tree

# The list's key, the record's number, and which of several lists with that key it is.
_RECORD = re.compile(r"(?:(.*)\.)?(\d+)\.(?:content|1)(?:~\d+)?")
_FILLED = re.compile(r"(\w+)\.format\([^()]*(?:\([^()]*\)[^()]*)*\)$")
_ROLES = {"human": "user", "ai": "assistant", "developer": "system"}


class Record(NamedTuple):
    entry: str
    role: str


def records_of(tree: Tree, entry: str) -> list[Record]:
    """The messages of the list whose first record is this entry. Nothing for any other entry."""
    path, key = split_entry(entry)
    for listed in _lists(tree, path) if _RECORD.fullmatch(key) else ():
        if listed[0].key == key:
            return [Record(_content(tree, path, each), _ROLES.get(each.role, each.role)) for each in listed]
    return []


def first_record(tree: Tree, entry: str) -> str:
    """The entry that stands for a list that is named as a whole. Any other entry stands for itself."""
    path, key = split_entry(entry)
    firsts = (listed[0].key for listed in _lists(tree, path))
    return next((f"{path}#{first}" for first in firsts if _place(first)[0] == key), entry)


def _content(tree: Tree, path: str, record: Definition) -> str:
    """`PROMPT.format(…)` is that constant, whose slots the call fills."""
    call = _FILLED.match(record.expression.expression) if isinstance(record.expression, Computed) else None
    if call is None:
        return f"{path}#{record.key}"
    homes = [(path, call[1])]
    if imported := _contents(tree, path).imports.get(call[1]):
        homes = [(file, imported.name) for file in container_of(path).files_of(imported.module, path)]
    found = (f"{file}#{name}" for file, name in homes if _contents(tree, file).constants.get(name))
    return next(found, f"{path}#{record.key}")


def _contents(tree: Tree, path: str) -> Contents:
    return contents_of(path, text_if_public(tree, path) or "")


def _lists(tree: Tree, path: str) -> list[list[Definition]]:
    definitions = _contents(tree, path).definitions.values()
    lists: list[list[Definition]] = []
    before = None
    for record in sorted((each for each in definitions if each.role), key=lambda each: each.start):
        name, number = _place(record.key)
        if number >= 0:
            if before is None or name != before[0] or number <= before[1]:
                lists.append([])
            lists[-1].append(record)
            before = name, number
    return lists


def _place(key: str) -> tuple[str, int]:
    found = _RECORD.fullmatch(key)
    return (found[1] or "", int(found[2])) if found else ("", -1)
