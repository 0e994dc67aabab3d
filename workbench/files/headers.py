"""Finding and reading the header of a Markdown file, even one that isn't valid YAML."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from workbench.errors import FileError, WorkbenchError
from workbench.files.yaml.loading import load_json, load_yaml
from workbench.i18n import tr

Syntax = Literal["yaml", "toml", "json"]

_FENCES: dict[Syntax, re.Pattern[str]] = {
    "yaml": re.compile(r"\n*---+[ \t]*\n(.*?)^---+[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE),
    "toml": re.compile(r"\n*\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE),
    "json": re.compile(r'(\{\n\s*".*?^\})[ \t]*(?:\n|\Z)', re.DOTALL | re.MULTILINE),
}
KEY_LINE = re.compile(r"^([^\W\d][\w.-]*)[ \t]*:(?:[ \t]+|$)", re.MULTILINE)


@dataclass(frozen=True)
class Header:
    """`text[start:end]` is between the fences, and the body begins at `body_start`.

    `problem` is why a strict host would reject it; `fields` were then read line by line.
    """

    syntax: Syntax
    start: int
    end: int
    body_start: int
    fields: Mapping[str, Any]
    problem: WorkbenchError | None = None


def read_header(text: str) -> Header | None:
    """A fenced block is a header only if it is a mapping: prose between two rules is prose."""
    for syntax, fence in _FENCES.items():
        if match := fence.match(text):
            parsed = _parse(syntax, match[1], text.count("\n", 0, match.start(1)) + 1)
            return Header(syntax, match.start(1), match.end(1), match.end(), *parsed) if parsed else None
    return None


def header_fields(text: str) -> Mapping[str, Any]:
    header = read_header(text)
    return header.fields if header else {}


def body_start(text: str) -> int:
    header = read_header(text)
    return header.body_start if header else 0


def as_list(value: object) -> list[str]:
    """A field that is spelled as a list, or as one comma-separated string."""
    if isinstance(value, str):
        # A comma inside brackets, as in `Bash(git add, git commit)` or `*.{ts,tsx}`, separates nothing.
        items = re.findall(r"(?:\([^()]*\)|\{[^{}]*\}|[^,，])+", value)
    elif isinstance(value, list | tuple):
        items = [str(item) for item in value if item is not None]
    else:
        items = [] if value is None or isinstance(value, Mapping) else [str(value)]
    return [item.strip() for item in items if item.strip()]


@lru_cache(maxsize=4096)
def _parse(syntax: Syntax, block: str, line: int) -> tuple[dict[str, Any], WorkbenchError | None] | None:
    try:
        if syntax == "toml":
            return tomllib.loads(block), None
        fields = load_json(block) if syntax == "json" else load_yaml(block, first_line=line)
    except (ValueError, RecursionError) as error:
        cause = tr("This isn't valid TOML: {reason}.", reason=error)
        return {}, FileError(cause, tr("Correct the header."), line=line)
    except WorkbenchError as problem:
        first = next((row for row in block.split("\n") if row.strip() and not row.startswith("#")), "")
        if syntax == "yaml" and KEY_LINE.match(first):
            return _read_by_line(block), problem.with_traceback(None)
        return None
    if isinstance(fields, dict):
        return {str(key): value for key, value in fields.items()}, None
    return None if block.strip() else ({}, None)


def _read_by_line(block: str) -> dict[str, Any]:
    """Each top-level key on its own: as YAML where that parses, otherwise as the text that follows it."""
    fields: dict[str, Any] = {}
    keys = list(KEY_LINE.finditer(block))
    for key, following in zip(keys, [*keys[1:], None], strict=True):
        end = following.start() if following else len(block)
        try:
            fields[key[1]] = load_yaml(block[key.start() : end])[key[1]]
        except (WorkbenchError, KeyError, TypeError):
            lines = [line.strip() for line in block[key.end() : end].split("\n") if not line.startswith("#")]
            items = [line for line in lines if line]
            if items and not lines[0] and all(item.startswith("- ") for item in items):
                fields[key[1]] = [item[2:].strip() for item in items]
            else:
                fields[key[1]] = " ".join(items)
    return fields
