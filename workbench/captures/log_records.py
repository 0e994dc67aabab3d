"""The data in a log, a table or a copied command, and whether a text is one of those rather than a prompt."""

import ast
import csv
import io
import json
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from workbench import limits

_MOST_FALSE_STARTS = 2_000
_LONGEST_COMMAND = 2_000_000  # characters; no shell takes more
JSON_START = re.compile(r'\{\s*"|\[\s*\{')
_CURL = re.compile(r"\s*(?:\$ )?curl(?:\.exe)? +(?:-|\\|['\"]?https?:)")
_HTTP = re.compile(r"POST (?:/|https?:)|(?::?[\w-]+: .*\n){0,40}?(?i:authorization: (?:bearer|basic) |[\w-]*api-key: )")
# What a logger writes first: a time or a level.
_STAMP = re.compile(r"\[?(?:\d{4}[-/]\d\d|(?:[A-Z][a-z]{2} +\d+ )?\d\d:\d\d|(?:DEBUG|INFO|TRACE)\b)")
# Data in the first line, or in any that a logger wrote.
_DATA_LINE = re.compile(rf"""(?:\A\s*+|\n{_STAMP.pattern})[^\n]{{0,2000}}?(?:\{{\s*["']|\[\s*\{{)""")
_FENCE = re.compile(r'\s*(?:```\w*|//.*)\s+(?:\{\s*"|\[\s*\{)')  # as it is copied from a chat or an editor
# The providers' Python clients log the body as `json_data`, among objects that are no literals.
_PYTHON_STARTS = re.compile(r"(?<='json_data': )\{"), re.compile(r"\[?\{'")
_PYTHON_TOKEN = re.compile(r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+"|[][{}]""")
# The header of a table with an `input` column, below at most a few rows of titles.
_CSV_START = re.compile(
    r'(?i)(?:.{0,200}\n){0,6}?(?=(?=.*[,;\t])(?:[\w" .]*[,;\t])*[" ]*input[" ]*(?:[,;\t][\w" .]*)*\n)'
)


def is_no_prompt(text: str) -> bool:
    """Such a text may hold headers and keys, so it is never shown as it is, even if no request is found in it."""
    start = text.lstrip()[:4000]
    if any(pattern.match(start) for pattern in (JSON_START, _PYTHON_STARTS[1], _CURL, _HTTP, _CSV_START)):
        return True
    return bool(_STAMP.match(start) and (JSON_START.search(text) or _PYTHON_STARTS[1].search(text)))


def records_in(text: str) -> Iterator[Any]:
    """None in prose, though it may quote JSON further down."""
    if _CURL.match(text) and len(text) <= _LONGEST_COMMAND:
        with suppress(ValueError):
            yield from shlex.split(text)  # a request is found in a string too
    if is_no_prompt(text) or _FENCE.match(text) or _DATA_LINE.search(text):
        yield from _json_values(text)
        yield from _python_values(text)
    yield from _rows(text)


def _json_values(text: str) -> Iterator[Any]:
    """Each JSON value, whatever stands between them. A damaged one is skipped."""
    decoder, position, failures = json.JSONDecoder(strict=False), 0, 0
    while failures < _MOST_FALSE_STARTS and (start := JSON_START.search(text, position)):
        try:
            record, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            # Half a request must not pass for a whole one, so nothing inside it is read.
            is_indented = text[start.start() + 1] in "\r\n"
            following = text.find("\n{" if is_indented else "\n", start.start() + 1)
            position, failures = len(text) if following < 0 else following, failures + 1
        else:
            yield record


def _rows(text: str) -> Iterator[dict[str, Any]]:
    """None unless the text is a table with an `input` column."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not (titles := _CSV_START.match(text[:4000])):
        return
    text = text[titles.end() :]
    csv.field_size_limit(limits.CAPTURE_BYTES)
    delimiter = max(",;\t", key=text[: text.index("\n")].count)
    for row in csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True):
        yield from ({"input": value} for key, value in row.items() if key and key.strip().lower() == "input")


def _python_values(text: str) -> Iterator[Any]:
    """Each line's dictionary or list, as Python prints it. It is parsed, never run."""
    for line in text.split("\n") if "{'" in text else ():
        start, depth = _PYTHON_STARTS[0].search(line) or _PYTHON_STARTS[1].search(line), 0
        if start is None or len(line) > _LONGEST_COMMAND or JSON_START.search(line, 0, start.start()):
            continue
        for token in _PYTHON_TOKEN.finditer(line, start.start()):
            depth += (token[0] in "[{") - (token[0] in "]}")
            if not depth:
                with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                    yield json.loads(json.dumps(ast.literal_eval(line[start.start() : token.end()])))
                break
