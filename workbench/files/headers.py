"""Finding and reading the header of a Markdown file, even one that isn't valid YAML."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from frontmatter import detect_format
from frontmatter.default_handlers import BaseHandler, JSONHandler, YAMLHandler

from workbench.errors import FileError, WorkbenchError
from workbench.files.lines import line_at, line_end
from workbench.files.yaml.loading import Loader, load_json, load_yaml, quick_fields, yaml_errors
from workbench.files.yaml.remedies import remedy_for
from workbench.i18n import tr

HeaderFormat = Literal["yaml", "toml", "json"]


class _TOMLHandler(BaseHandler):
    """The library's own needs a package that the standard library has made unnecessary."""

    FM_BOUNDARY = re.compile(r"^\+{3,}\s*$", re.MULTILINE)

    def load(self, fm: str) -> dict[str, Any]:
        import tomllib  # few folders hold TOML

        return tomllib.loads(fm)


_YAML, _TOML, _JSON = YAMLHandler(), _TOMLHandler(), JSONHandler()
_FORMATS: dict[BaseHandler, HeaderFormat] = {_YAML: "yaml", _TOML: "toml", _JSON: "json"}

# A full-width colon, or one with no space after it, makes no key in YAML, but its author means one.
KEY_LINE = re.compile(
    r"^([^\W\d][\w.-]*(?=[ \t]*:(?:[ \t]|$))|[a-z][A-Za-z_-]*(?=[ \t]*(?:：|:(?!//))))[ \t]*[:：][ \t\xa0\u3000]*",
    re.MULTILINE,
)
# The keys by which a header is told from other text, and those that hosts expect to hold text.
USUAL_KEYS = frozenset({"name", "description", "tools", "allowed-tools", "model", "globs", "alwaysApply", "paths"})
TEXT_KEYS = frozenset({"name", "description", "summary", "title", "compatibility", "license", "lang", "language"})
_DATA_ENDINGS: dict[str, HeaderFormat] = {".json": "json", ".yaml": "yaml", ".yml": "yaml", ".toml": "toml"}


class Header(NamedTuple):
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


def data_format(path: str) -> HeaderFormat | None:
    """The format of a file that is all fields, and has no body."""
    return _DATA_ENDINGS.get(PurePath(path).suffix.lower())


def fields_in(text: str, path: str) -> Header | None:
    """A file's header, or all of a JSON, YAML or TOML file as one. Raises `FileError` if such a file is broken."""
    syntax = data_format(path)
    if syntax is None:
        return read_header(text)
    try:
        data = _TOML.load(text) if syntax == "toml" else (load_json if syntax == "json" else load_yaml)(text, path)
    except (ValueError, RecursionError) as error:
        cause = tr("This isn't valid TOML: {reason}.", reason=error)
        raise FileError(cause, tr("Edit it in the source."), file=path) from None
    if not isinstance(data, dict) and (data is not None or syntax == "json"):
        raise FileError(tr("This file holds no named fields."), tr("Edit it in the source."), file=path)
    return Header(syntax, 0, len(text), len(text), {str(key): value for key, value in (data or {}).items()})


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
                fields = quick_fields(block) or _YAML.load(block, Loader=Loader)
        else:
            fields = (_TOML if syntax == "toml" else _JSON).load(block)
    except (ValueError, RecursionError) as error:
        if syntax == "json":
            return None
        cause = tr("This isn't valid TOML: {reason}.", reason=error)
        return {}, FileError(cause, tr("Correct the header."), line=line)
    except WorkbenchError as problem:
        first = next((row for row in block.split("\n") if row.strip() and not row.startswith("#")), "")
        if syntax == "yaml" and KEY_LINE.match(first) and not _runs_into_body(block):
            return _read_by_line(block), problem.with_traceback(None)
        return None
    if isinstance(fields, str) and (key := KEY_LINE.match(block.lstrip("\n"))) and key[1] in USUAL_KEYS:
        cause = tr("YAML finds no key in this header.")
        return _read_by_line(block), FileError(cause, remedy_for(block.lstrip("\n")), line=line, rule="yaml")
    if isinstance(fields, dict) and (fields or syntax != "json"):
        return {str(key): value for key, value in fields.items()}, None
    return None if block.strip() else ({}, None)


def _runs_into_body(block: str) -> bool:
    """Whether the header was never closed, so that what looks like its end is a rule further down."""
    usual = [key.end() for key in KEY_LINE.finditer(block) if key[1] in USUAL_KEYS]
    rest = block[usual[-1] :] if usual else ""
    prose = re.search(r"\n(?:#.*)?\n(?![a-z][\w.-]*[:：])[^\s#]", rest)
    return bool(prose and (rest.endswith("\n\n") or re.search(r"\n#+ ", rest[: prose.end()])))


def entries_in(block: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each top-level key of a YAML header, and where its value ends: before any blank lines and comments."""
    keys = list(KEY_LINE.finditer(block))
    for key, limit in zip(keys, [*(key.start() for key in keys[1:]), len(block)], strict=False):
        lines = block[key.start() : limit].split("\n")
        while not lines[-1].strip() or lines[-1].startswith("#"):
            lines.pop()
        yield key, key.start() + len("\n".join(lines))


def holds_other_keys(written: str) -> bool:
    """Whether what follows a key, and isn't valid YAML, has fields of its own or a neighbour's among its lines."""
    first, _, rest = written.partition("\n")
    keys = re.findall(r"^\s*(?:- +)?[\"']?([\w.-]+)[\"']?[:：]", rest, re.MULTILINE)
    return bool(keys if not first.strip() else USUAL_KEYS.intersection(keys))


def _read_by_line(block: str) -> dict[str, Any]:
    """Each top-level key on its own: as YAML where that parses, otherwise as the text that follows it."""
    fields: dict[str, Any] = {}
    for key, end in entries_in(block):
        try:
            fields[key[1]] = load_yaml(f"key: {block[key.end() : end]}\n")["key"]
        except (WorkbenchError, KeyError, TypeError):
            lines = [line.strip() for line in block[key.end() : end].split("\n") if not line.startswith("#")]
            items = [line for line in lines if line]
            if items and not lines[0] and all(item.startswith("- ") for item in items):
                fields[key[1]] = [_unquoted(item[2:].strip()) for item in items]
            else:
                fields[key[1]] = _unquoted(" ".join(items))
    return fields


def _unquoted(text: str) -> str:
    """`"Say "hi" first"` is in quotes, though YAML can't read it. `"Hi" or "bye"` isn't."""
    inner = re.fullmatch(r"""(["'])(.*)\1""", text)
    return inner[2] if inner and not re.match(rf"[^{inner[1]}]*\S{inner[1]}\W", inner[2]) else text
