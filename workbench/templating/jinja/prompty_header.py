"""The header of a Prompty file. Its `${env:…}` references are never resolved."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any

from workbench.errors import FileError
from workbench.files.lines import line_at
from workbench.files.yaml.loading import load_json, load_yaml
from workbench.i18n import tr
from workbench.templating.whole_requests import Files

# The library's own rule: the next three dashes end the header, even in the middle of a line.
_FENCES = re.compile(r"^[^\S\n]*(?:---|\+\+\+)(.*?)(?:---|\+\+\+)\s*(?=.)", re.DOTALL | re.MULTILINE)
_FILE = re.compile(r"\$\{file:(.+)\}", re.IGNORECASE)
_MOST_NESTED_FILES = 5


def prompty_body(text: str) -> int:
    fences = _FENCES.search(text)
    return fences.end() if fences else 0


def prompty_header(text: str, path: str) -> Mapping[str, Any]:
    """Raises `FileError` if it isn't valid YAML."""
    fences = _FENCES.search(text)
    fields = load_yaml("\n" * (line_at(text, fences.start(1)) - 1) + fences[1], path) if fences else None
    return fields if isinstance(fields, dict) else {}


def setting(header: Any, *keys: str) -> Any:
    """The value under these keys; or the text that stands in place of a mapping, as in `template: mustache`."""
    for key in keys:
        header = header.get(key) if isinstance(header, Mapping) else header
    return header


def is_first_version(header: Mapping[str, Any]) -> bool:
    inputs, model = header.get("inputs"), header.get("model")
    typed = isinstance(inputs, dict) and any(isinstance(each, dict) and "type" in each for each in inputs.values())
    old_model = isinstance(model, dict) and not {"api", "configuration", "parameters"}.isdisjoint(model)
    return typed or old_model or "sample" in header or "base" in header or isinstance(header.get("template"), str)


def with_files(value: Any, path: str, files: Files, trimmed: bool, depth: int = 0) -> Any:
    """Each `${file:NAME}` is replaced by that file's data. Raises `WorkbenchError`."""
    if isinstance(value, dict):
        return {key: with_files(each, path, files, trimmed, depth) for key, each in value.items()}
    if isinstance(value, list):
        return [with_files(each, path, files, trimmed, depth) for each in value]
    if not isinstance(value, str):
        return value
    value = value.strip() if trimmed else value
    if not (named := _FILE.fullmatch(value)) or depth > _MOST_NESTED_FILES:
        return value
    other = posixpath.normpath(posixpath.join(posixpath.dirname(path), named[1]))
    if files.tree.is_private(other) or not files.exists(other):
        cause = tr("The header takes values from {file}, which is missing or private.", file=other)
        text = files.read(path).text
        line = line_at(text, max(0, text.find(value)))
        raise FileError(cause, tr("Create it, or correct its name."), file=path, line=line)
    text = files.read(other).text
    if other.endswith((".yaml", ".yml", ".json")):
        data = (load_json if other.endswith(".json") else load_yaml)(text, other)
        return with_files(data, path, files, trimmed, depth + 1) if trimmed else data
    return text
