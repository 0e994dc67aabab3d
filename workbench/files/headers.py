"""Finding and reading the header of a Markdown file, even one that isn't valid YAML."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, Literal

from frontmatter import detect_format
from frontmatter.default_handlers import BaseHandler, JSONHandler, YAMLHandler

from workbench.errors import FileError, WorkbenchError
from workbench.files.lines import line_at, line_end
from workbench.files.yaml.loading import Loader, load_yaml, yaml_errors
from workbench.i18n import tr

HeaderFormat = Literal["yaml", "toml", "json"]


class _TOMLHandler(BaseHandler):
    """The library's own needs a package that the standard library has made unnecessary."""

    FM_BOUNDARY = re.compile(r"^\+{3,}\s*$", re.MULTILINE)

    def load(self, fm: str) -> dict[str, Any]:
        return tomllib.loads(fm)


_YAML, _TOML, _JSON = YAMLHandler(), _TOMLHandler(), JSONHandler()
_FORMATS: dict[BaseHandler, HeaderFormat] = {_YAML: "yaml", _TOML: "toml", _JSON: "json"}

KEY_LINE = re.compile(r"^([^\W\d][\w.-]*)[ \t]*:(?:[ \t]+|$)", re.MULTILINE)


@dataclass(frozen=True)
class Header:
    syntax: HeaderFormat
    start: int  # `text[start:end]` is between the fences
    end: int
    body_start: int
    fields: Mapping[str, Any]
    problem: WorkbenchError | None = None  # why a strict host would reject it; `fields` were then read line by line


def read_header(text: str) -> Header | None:
    """A fenced block is a header only if it is a mapping: prose between two rules is prose."""
    first = len(text) - len(text.lstrip("\n"))
    handler = detect_format(text[first:], _FORMATS)
    fences = list(islice(handler.FM_BOUNDARY.finditer(text, first), 2)) if handler and handler.FM_BOUNDARY else []
    if handler is None or len(fences) < 2:
        return None
    opening, closing = (fence.start() for fence in fences)
    # JSON's braces are its fences and also part of it.
    start, end = (opening, closing + 1) if handler is _JSON else (line_end(text, opening) + 1, closing)
    parsed = _parse(_FORMATS[handler], text[start:end], line_at(text, start))
    return (
        Header(_FORMATS[handler], start, end, min(line_end(text, closing) + 1, len(text)), *parsed) if parsed else None
    )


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
def _parse(syntax: HeaderFormat, block: str, line: int) -> tuple[dict[str, Any], WorkbenchError | None] | None:
    try:
        if syntax == "yaml":
            with yaml_errors(block, first_line=line):
                fields = _YAML.load(block, Loader=Loader)
        else:
            fields = (_TOML if syntax == "toml" else _JSON).load(block)
    except (ValueError, RecursionError) as error:
        if syntax == "json":
            return None
        cause = tr("This isn't valid TOML: {reason}.", reason=error)
        return {}, FileError(cause, tr("Correct the header."), line=line)
    except WorkbenchError as problem:
        first = next((row for row in block.split("\n") if row.strip() and not row.startswith("#")), "")
        if syntax == "yaml" and KEY_LINE.match(first):
            return _read_by_line(block), problem.with_traceback(None)
        return None
    if isinstance(fields, dict) and (fields or syntax != "json"):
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
