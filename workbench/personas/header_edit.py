"""Setting and removing the fields of a header or a data file: YAML, valid or not, TOML and JSON.

Only the value's bytes change.
"""

import copy
import json
import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from pathlib import PurePath
from typing import Any

import tomlkit
from tomlkit.items import String

from workbench.errors import FileError, WorkbenchError
from workbench.files.headers import Header, entries_in, fields_in, holds_other_keys
from workbench.files.missed_headers import missed_header
from workbench.files.yaml import spelling, yaml_edit
from workbench.files.yaml.loading import load_yaml
from workbench.files.yaml.yaml_edit import KeyPath
from workbench.hosts.file_kinds import PROSE_ENDINGS
from workbench.i18n import tr
from workbench.model.project import TEMPLATE_ENDINGS

_REMOVE: Any = object()
_BARE_GLOBS = re.compile(r"""^(globs[ \t]*:)([ \t]*)((?:[^\s"'\[|>#].*?)?)(?=[ \t]*$|[ \t]+#)""", re.MULTILINE)


def set_field(text: str, path: KeyPath, value: Any, file: str = "") -> str:
    """A text without a header gets one. Raises `FileError` if the edit would change anything else."""
    if fields_in(text, file):
        return _edited(text, path, value, file)
    check_room_for_header(text, file)
    return _edited("---\n---\n\n" + text, path, value, file)


def check_room_for_header(text: str, file: str) -> None:
    """Raises `FileError` if a new header would be a second one, or would break a file that isn't prose."""
    if missed := missed_header(text):
        raise missed.error(text, file)
    if PurePath(file).suffix and not file.lower().endswith((*PROSE_ENDINGS, *TEMPLATE_ENDINGS, ".mdx")):
        cause = tr("A header at the top would break this kind of file.")
        raise FileError(cause, tr("Edit it in the source."), file=file, rule="header")


def remove_field(text: str, path: KeyPath, file: str = "") -> str:
    return _edited(text, path, _REMOVE, file)


def _edited(text: str, path: KeyPath, value: Any, file: str) -> str:
    header = fields_in(text, file)
    if header is None:
        return text
    name = ".".join(map(str, path))
    refusal = FileError(
        tr("{key} can't be changed without changing other values too.", key=name),
        tr("Edit it in the source."),
        file=file,
        rule="header",
    )
    try:
        wanted = _wanted(header, path, value)
    except (TypeError, IndexError, KeyError, AttributeError):
        raise refusal from None
    if _same(wanted, header.fields):
        return text
    block = text[header.start : header.end]
    if tuple(path) == ("globs",) and isinstance(value, str) and (header.problem or file.endswith(".mdc")):
        # Cursor reads this line as it stands, so quotes would become part of the patterns.
        bare = _BARE_GLOBS.sub(lambda old: old[1] + (old[2] or " ") + value, block, count=1)
        if result := _confirmed(text, header, bare, wanted, file):
            return result
    if header.syntax == "toml":
        if header.problem:
            raise refusal
        block = _edited_toml(block, path, wanted)
    elif header.problem:
        block = _edited_by_line(block, path, value, wanted, file)
    else:
        block = _edited_yaml(block, path, value, file, as_json=header.syntax == "json")
    if result := _confirmed(text, header, block, wanted, file):
        return result
    raise refusal


def _confirmed(text: str, header: Header, block: str, wanted: dict[str, Any], file: str) -> str | None:
    """The text with `block` for its header, if that reads as `wanted` and leaves the body alone."""
    result = text[: header.start] + block + text[header.end :]
    after = fields_in(result, file)
    sound = after and _same(after.fields, wanted) and result[after.body_start :] == text[header.body_start :]
    return result if sound else None


def _same(one: Any, other: Any) -> bool:
    spelled = [json.loads(json.dumps(side, default=str)) for side in (one, other)]
    return json.dumps(spelled[0], sort_keys=True) == json.dumps(spelled[1], sort_keys=True)


def _wanted(header: Header, path: KeyPath, value: Any) -> dict[str, Any]:
    holder: Any = copy.deepcopy(dict(header.fields))
    fields: dict[str, Any] = holder
    for depth, step in enumerate(path, 1):
        if isinstance(holder, dict):
            step = next((key for key in holder if str(key) == str(step)), step)
        if depth < len(path):
            if isinstance(holder, dict) and holder.get(step) is None:
                holder[step] = {}
            holder = holder[step]
        elif value is _REMOVE:
            del holder[step]
        else:
            holder[step] = value
    return fields


def _edited_yaml(block: str, path: KeyPath, value: Any, file: str, as_json: bool = False) -> str:
    if value is _REMOVE:
        return yaml_edit.remove(block, path, file=file, as_json=as_json)
    return yaml_edit.set_value(block, path, value, file=file, as_json=as_json)


def _edited_by_line(block: str, path: KeyPath, value: Any, wanted: dict[str, Any], file: str) -> str:
    """Each top-level key is edited on its own, as it is read."""
    name = str(path[0])
    key, end = next((entry for entry in reversed(list(entries_in(block))) if entry[0][1] == name), (None, 0))
    if key is None:
        return block + spelling.entry(name, wanted[name], 0) + "\n"
    start = key.start()
    try:
        if isinstance(entry := load_yaml(block[start : end + 1]), dict) and name in entry:
            return block[:start] + _edited_yaml(block[start : end + 1], path, value, file) + block[end + 1 :]
    except WorkbenchError:
        pass
    if holds_other_keys(block[key.end() : end]) or re.search(r"^(?:<{7}|={7}|>{7})", block[start:end], re.MULTILINE):
        return block
    if name not in wanted:
        return block[:start] + block[end + 1 :]
    head, below = spelling.block(wanted[name], 2)
    spelled = key[0] if re.fullmatch(r".*:[ \t]+", key[0]) else name + (": " if head else ":")
    return block[:start] + spelled + head + below + block[end:]


def _edited_toml(block: str, path: KeyPath, wanted: Any) -> str:
    """Give `path` the value that it has in `wanted`, or remove it. Text keeps its kind of quotes where it can."""
    document = tomlkit.parse(block)
    holder: Any = document
    for depth, step in enumerate(path, 1):
        if isinstance(wanted, Mapping) and step not in wanted:
            del holder[step]
            break
        wanted, old = wanted[step], holder.get(step) if isinstance(holder, Mapping) else holder[step]
        if isinstance(old, list) and isinstance(wanted, list) and (depth == len(path) or len(old) != len(wanted)):
            _edit_toml_list(old, wanted)
            break
        if depth == len(path) or not isinstance(old, Mapping | list):
            single = isinstance(old, String) and old.as_string().startswith("'")
            fits = isinstance(wanted, str) and "'" not in wanted and wanted.isprintable()
            holder[step] = tomlkit.string(wanted, literal=True) if single and fits else wanted
            break
        holder = old
    return tomlkit.dumps(document)


def _edit_toml_list(items: list[Any], wanted: list[Any]) -> None:
    """In place, so that the items that stay keep their comments and quotes."""
    old, new = ([json.dumps(item, default=str) for item in side] for side in (items, wanted))
    for kind, start, end, new_start, new_end in reversed(SequenceMatcher(None, old, new).get_opcodes()):
        if kind != "equal":
            for index in reversed(range(start, end)):
                del items[index]
            for index, item in enumerate(wanted[new_start:new_end], start):
                items.insert(index, item)
