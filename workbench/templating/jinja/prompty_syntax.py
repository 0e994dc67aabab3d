"""Prompty files as a `Syntax`: a header with values, and a Jinja body that is cut into messages at its role lines."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.files.lines import line_at, line_end, line_start
from workbench.i18n import tr
from workbench.templating.jinja.jinja_syntax import Jinja
from workbench.templating.jinja.prompty_header import prompty_body, prompty_header, setting, with_files
from workbench.templating.traced_text import parts_of
from workbench.templating.whole_requests import Files, Said

_ROLES_1 = ("assistant", "function", "system", "user")
_ROLE_1 = re.compile(rf"^[^\S\n]*#?\s*({'|'.join(_ROLES_1)})\s*:\s*\n", re.IGNORECASE | re.MULTILINE)
_ROLE_2 = re.compile(
    r"^[^\S\n]*+#?[^\S\n]*+(assistant|developer|system|user)"
    r"(?:\[(?:\w++ *+= *+(?:\"[^\"\n]*\"|[^\",\]\n]*+) *+,?+ *+)+\])?[^\S\n]*:[^\S\n]*$\n?",
    re.IGNORECASE | re.MULTILINE,
)


class _Prompty(Jinja):
    def body_range(self, path: str, text: str) -> tuple[int, int]:
        return prompty_body(text), len(text)


class Prompty1(_Prompty):
    def own_values(self, entry: str, files: Files) -> Mapping[str, Any]:
        values: dict[str, Any] = {}
        for _ in range(limits.INCLUDE_DEPTH):
            header = prompty_header(files.read(entry).text, entry)
            sample = with_files(header.get("sample"), entry, files, trimmed=True)
            values = {**sample, **values} if isinstance(sample, dict) else values
            if not isinstance(base := header.get("base"), str):
                break
            entry = posixpath.normpath(posixpath.join(posixpath.dirname(entry), base))
        return values

    def messages(self, entry: str, files: Files, text: str, values: Mapping[str, Any]) -> list[Said]:
        # As the library does: it drops what is empty, and pairs up the rest, even a role with the next role's name.
        pieces = [piece for role, line, part in _cut(text, _ROLE_1) for piece in (line[: len(role)], part.strip())]
        pieces = [piece for piece in pieces if piece]
        if pieces and pieces[0].lower() not in _ROLES_1:
            pieces.insert(0, "system")
        if pieces and pieces[-1].lower() in _ROLES_1:
            pieces.pop()
        if len(pieces) % 2:
            cause = tr("A role line has no text after it, which Prompty refuses.")
            raise WorkbenchError(cause, tr("Give it text, or a value for its slot."), file=entry, rule="render")
        return [Said(role.lower(), words) for role, words in zip(pieces[::2], pieces[1::2], strict=True)]


class Prompty2(_Prompty):
    def own_values(self, entry: str, files: Files) -> Mapping[str, Any]:
        values = {}
        for name, declared in _inputs(prompty_header(files.read(entry).text, entry)).items():
            if declared.get("default") is not None:
                values[name] = with_files(declared["default"], entry, files, trimmed=False)
            elif declared.get("kind") == "thread":
                values[name] = []
        return values

    def messages(self, entry: str, files: Files, text: str, values: Mapping[str, Any]) -> list[Said]:
        header = prompty_header(files.read(entry).text, entry)
        threads = [name for name, declared in _inputs(header).items() if declared.get("kind") == "thread"]
        said: list[Said] = []
        for role, line, part in _cut(text, _ROLE_2):
            if line and setting(header, "template", "format", "strict") is not False:
                _check_written(line, entry, files)
            if part:
                said += _with_thread(Said(role, part.strip("\n")), threads, values)
        if not any(part.slot in threads for part in parts_of(text)):
            said += [message for name in threads for message in _thread(values.get(name))]
        return said


def _cut(text: str, role_line: re.Pattern[str]) -> Iterator[tuple[str, str, str]]:
    """Each role, its line, and the text up to the next. What comes before the first is the system's."""
    role, line, position = "system", "", 0
    for found in role_line.finditer(text):
        yield role, line, text[position : found.start()]
        role, line, position = found[1].lower(), text[found.start(1) : found.end()], found.end()
    yield role, line, text[position:]


def _inputs(header: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
    """They are a list of records or a mapping, in which a bare value is a default."""
    inputs = header.get("inputs")
    if isinstance(inputs, list):
        return {str(each["name"]): each for each in inputs if isinstance(each, dict) and "name" in each}
    pairs = inputs.items() if isinstance(inputs, dict) else ()
    return {str(name): each if isinstance(each, dict) else {"default": each} for name, each in pairs}


def _check_written(line: str, entry: str, files: Files) -> None:
    first = next(part for part in parts_of(line) if part.length)
    source = files.read(first.file or entry).text
    written = source[line_start(source, first.offset) : line_end(source, first.offset)]
    if first.kind != "text" or not _ROLE_2.match(written):
        raise WorkbenchError(
            tr("The role line {line} comes from a value or a tag, which Prompty refuses.", line=line.strip()),
            tr("Write it alone on a line, or pass the messages in an input of kind thread."),
            file=first.file or entry,
            line=line_at(source, first.offset),
            rule="render",
        )


def _with_thread(message: Said, threads: list[str], values: Mapping[str, Any]) -> list[Said]:
    """Where a thread is printed, its messages stand."""
    position = 0
    for part in parts_of(message.text):
        if part.slot in threads:
            before, after = message.text[:position].strip(), message.text[position + part.length :].strip()
            around = [[Said(message.role, text)] if text else [] for text in (before, after)]
            return [*around[0], *_thread(values.get(part.slot)), *around[1]]
        position += part.length
    return [message]


def _thread(value: Any) -> list[Said]:
    turns = [turn for turn in value if isinstance(turn, Mapping)] if isinstance(value, list) else []
    return [Said(str(turn.get("role", "user")), str(turn.get("content", ""))) for turn in turns]
