"""Completion in `workbench.yaml`, from the manifest's JSON Schema. It reads text that doesn't parse yet."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from workbench.bundled import RESOURCES
from workbench.editing.completion import Completion, Offer, ranked
from workbench.model.project import Project

Schema = dict[str, Any]

ITEM = "-"
_FILE_KEYS = ("file", "template", "locked", "entry", "entries", "persona")
_LEAD = re.compile(r"( *)((?:- +)*)(?:([^\s#{\[][^:#{\[]*):(?: +|$))?")
_FLOW = re.compile(r""""[^"]*"|'[^']*'|([^\s{\[,:][^{}\[\],:]*): +|[{}\[\],]""")


def complete_manifest(text: str, offset: int, project: Project) -> Completion:
    *above, line = text[:offset].split("\n")
    if re.search(r"(?:^|\s)#", line):
        return Completion()
    typed = re.split(r"[\s{\[,:]", line)[-1]
    lead = line[: len(line) - len(typed)]
    if lead.rstrip()[-1:] not in ("", "-", ":", "{", "[", ",") or lead.endswith(":"):
        return Completion()
    path, is_value = _path(above, lead)
    schemas = _schemas_at(path)
    rest = text[offset : offset + 200].partition("\n")[0]
    offers = [] if is_value else list(_keys(schemas, "" if re.match(r"\w*:", rest) else ": "))
    if is_value or path[-1:] == [ITEM]:
        offers += _values(schemas)
        key = next((part for part in reversed(path) if part != ITEM), "")
        if key in _FILE_KEYS and any(schema.get("type") == "string" for schema in schemas):
            offers += [Offer(file.path) for file in project.files.values() if file.kind != "manifest"]
        if key == "slot":
            offers += [Offer(slot.name) for slot in project.slots]
    elif path == ["slots"]:
        offers += [Offer(slot.name, "", ": ") for slot in project.slots]
    return ranked(typed, offers, len(re.split(r"\W", rest)[0]))


def _path(above: list[str], lead: str) -> tuple[list[str], bool]:
    """The keys that lead to the cursor, and whether a value comes next rather than a key."""
    stack: list[tuple[float, str]] = []
    key = flow = ""
    for line in [*(line for line in above if line.strip() and not line.lstrip().startswith("#")), lead]:
        found = _LEAD.match(line)
        assert found
        indent, dashes, key = len(found[1]), found[2], found[3]
        # A list may stand at the same indent as its key.
        steps = [(indent + column + 0.5, ITEM) for column, mark in enumerate(dashes) if mark == "-"]
        depth = steps[0][0] if steps else indent
        stack = [step for step in stack if step[0] < depth] + steps
        if key:
            stack.append((indent + len(dashes), key.strip("\"' ")))
        flow = line[found.end() :]
    path, is_value = [name for _, name in stack], bool(key)
    opened: list[tuple[str, int]] = []
    for token in _FLOW.finditer(flow):
        if token[1] and opened:
            path, is_value = [*path, token[1].strip("\"' ")], True
        elif token[0] in "{[":
            opened.append((token[0], len(path)))
        elif token[0] in "}]" and opened:
            path, is_value = path[: opened.pop()[1]], True
        if token[0] in "{[," and opened:
            bracket, length = opened[-1]
            path, is_value = path[:length] + [ITEM] * (bracket == "["), bracket == "["
    return path, is_value


@cache
def _root() -> Schema:
    schema: Schema = json.loads((RESOURCES / "workbench.schema.json").read_text(encoding="utf-8"))
    return schema


def _forms(schema: object) -> Iterator[Schema]:
    """A schema and all of its alternatives."""
    if isinstance(schema, dict):
        yield schema
        if "$ref" in schema:
            yield from _forms(_root()["$defs"][schema["$ref"].rpartition("/")[2]])
        for alternative in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())):
            yield from _forms(alternative)


def _schemas_at(path: list[str]) -> list[Schema]:
    schemas = list(_forms(_root()))
    for part in path:
        inner = [
            schema.get("items")
            if part == ITEM
            else schema.get("properties", {}).get(part, schema.get("additionalProperties"))
            for schema in schemas
        ]
        schemas = [form for schema in inner for form in _forms(schema)]
    return schemas


def _keys(schemas: list[Schema], suffix: str) -> Iterator[Offer]:
    for schema in schemas:
        for name, value in schema.get("properties", {}).items():
            yield Offer(name, value.get("description", "").partition("\n")[0], suffix)


def _values(schemas: list[Schema]) -> Iterator[Offer]:
    for schema in schemas:
        values = [True, False] if schema.get("type") == "boolean" else schema.get("enum", [])
        for value in [schema["const"]] if "const" in schema else values:
            yield Offer(value if isinstance(value, str) else json.dumps(value))
