"""Finding the requests in pasted text or a file, whatever log, trace or archive wraps them."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from workbench import limits
from workbench.captures.capture import Capture
from workbench.captures.log_records import JSON_START, is_no_prompt, records_in
from workbench.captures.request_shapes import decoded, request_in, session_in, turns_in
from workbench.errors import UsageError
from workbench.files.decoding import decode
from workbench.i18n import tr

_DEEPEST = 24
_REPLIES = ("response", "output", "outputs", "choices", "gen_ai.output.messages")


CaptureSource = str | bytes | os.PathLike[str] | Mapping[str, Any] | list[Any]


def capture_from(source: CaptureSource, number: int | None = None) -> Capture:
    """One request of a text, a file or decoded JSON. Raises `WorkbenchError`."""
    if isinstance(source, os.PathLike):
        return _pick(load_captures(Path(source)), number, os.fspath(source))
    if isinstance(source, bytes):
        return _pick(_decode_captures(source), number)
    return _pick(read_captures(source if isinstance(source, str) else json.dumps(source, default=str)), number)


def load_captures(path: Path) -> list[Capture]:
    """Raises `WorkbenchError`."""
    try:
        _check_size(path.stat().st_size, str(path))
        data = path.read_bytes()
    except OSError as error:
        cause = tr("This file can't be read: {reason}.", reason=error.strerror)
        raise UsageError(cause, tr("Check its name."), file=str(path)) from None
    return _decode_captures(data, str(path))


def _decode_captures(data: bytes, name: str = "") -> list[Capture]:
    _check_size(len(data), name)
    return read_captures(decode(data, name).raw_text, name)


def read_captures(text: str, name: str = "") -> list[Capture]:
    """Each different request, in order. Text that is no log is itself the prompt. Raises `UsageError`."""
    _check_size(len(text), name)
    text = text.removeprefix("\ufeff")
    if not text.strip():
        raise UsageError(tr("This capture is empty."), _known_shapes(), file=name)
    records = list(records_in(text))
    session = session_in(records)
    found = [session] if session else [capture for record in records for capture in _requests(record, _DEEPEST)]
    if not found and is_no_prompt(text):
        raise UsageError(_what_is_wrong(text), _known_shapes(), file=name)
    return list({(each.turns, repr(each.tools)): each for each in found}.values()) or [Capture.of_text(text)]


def _pick(captures: list[Capture], number: int | None, name: str = "") -> Capture:
    """`number` counts from 1, and may be left out if there is just one. Raises `UsageError`, which lists them."""
    if number is None and len(captures) == 1:
        return captures[0]
    if number is not None and 1 <= number <= len(captures):
        return captures[number - 1]
    listing = "".join(f"\n  {n}. {capture.title}" for n, capture in enumerate(captures, 1))
    cause = tr("The number of requests here is {count}.", count=len(captures))
    raise UsageError(cause, tr("Pick one by its number (--request N):") + listing, file=name)


def _check_size(size: int, name: str) -> None:
    if size > limits.CAPTURE_BYTES:
        cause = tr("This capture is larger than the limit of {size} MB.", size=limits.CAPTURE_BYTES // 1024**2)
        raise UsageError(cause, tr("Copy one request out of it."), file=name, rule="limit")


def _known_shapes() -> str:
    return tr(
        "Give a prompt as plain text, or an Anthropic, OpenAI Chat, OpenAI Responses or Gemini request: bare, or in "
        "a log record, JSON Lines, CSV, a HAR file, OpenTelemetry attributes or a Codex session."
    )


def _what_is_wrong(text: str) -> str:
    try:
        json.JSONDecoder(strict=False).raw_decode(text, len(text) - len(text.lstrip()))
    except json.JSONDecodeError as error:
        if JSON_START.match(text.lstrip()):
            return tr("This JSON is cut off or damaged in line {line}.", line=error.lineno)
    except (ValueError, RecursionError):
        pass
    return tr("No request was found in this capture.")


def _requests(value: Any, depth: int) -> Iterator[Capture]:
    value = decoded(value)
    if not depth or not isinstance(value, dict | list):
        return
    if isinstance(value, list) and (attributes := _attributes(value, depth)):
        value = attributes
    if isinstance(value, dict):
        if capture := request_in(value):
            yield capture
            return
        value = [item for key, item in value.items() if key not in _REPLIES and key != "headers"]
    elif turns := turns_in(value):
        yield Capture(tuple(turns), None, "OpenAI Chat")
        return
    for item in value:
        yield from _requests(item, depth - 1)


def _attributes(items: list[Any], depth: int) -> dict[str, Any]:
    """OpenTelemetry's list of keys and typed values, as a mapping. Empty for any other list."""
    pairs = (item for item in items if isinstance(item, dict) and "key" in item and "value" in item)
    return {str(pair["key"]): _untyped(pair["value"], depth) for pair in pairs}


def _untyped(value: Any, depth: int) -> Any:
    if not (depth and isinstance(value, dict) and len(value) == 1):
        return value
    [(kind, inner)] = value.items()
    if isinstance(inner, dict) and isinstance(items := inner.get("values"), list):
        return _attributes(items, depth - 1) if kind == "kvlistValue" else [_untyped(item, depth - 1) for item in items]
    return inner if kind.endswith("Value") else value
