"""Text taken from a file as a value, which keeps its source."""

import re
from collections.abc import Mapping
from typing import Any

from workbench.files.decoding import TextFile
from workbench.files.headers import body_start, data_format
from workbench.templating.traced_text import Traced, concat, from_origin, parts_of, traced


def body_of(file: TextFile, path: str, slot: str = "", owner: Any = None) -> Traced:
    """The file without its header. Only Markdown has one: a JSON file is no header followed by nothing."""
    start = 0 if data_format(path) else body_start(file.text)
    return from_origin(file.text[start:], "text", path, start, slot, owner)


def owned(text: str, owner: Any, slot: str = "") -> Traced:
    """The same text, as part of another layer."""
    parts = [part._replace(owner=owner, slot=slot or part.slot) if part.length else part for part in parts_of(text)]
    return traced(text, parts)


def collapsed(text: str) -> str:
    """Each run of whitespace as one space, and none at the ends."""
    words = [text[word.start() : word.end()] for word in re.finditer(r"\S+(?: \S+)*", text)]
    pieces = [piece for word in words for piece in (word, _space_after(word))]
    return concat(pieces[:-1])


def _space_after(word: str) -> str:
    part = parts_of(word)[-1]
    return from_origin(" ", "marker", part.file, part.offset, part.slot, part.owner)


class Locator:
    """Finds the strings of parsed YAML or JSON in the file, in the order in which they were written."""

    def __init__(self, text: str, path: str, position: int = 0, end: int | None = None) -> None:
        self.text, self.path, self.position, self.end = text, path, position, end

    def trace(self, value: Any, slot: str = "", owner: Any = None) -> Any:
        if isinstance(value, Mapping):
            return {self._pass(key): self.trace(item, slot, owner) for key, item in value.items()}
        if isinstance(value, list):
            return [self.trace(item, slot, owner) for item in value]
        if not isinstance(value, str):
            return value
        # A folded or escaped string isn't in the file as a whole, but its lines often are.
        return concat(self._line(line, slot, owner) for line in value.splitlines(keepends=True))

    def _pass(self, key: Any) -> Any:
        self._find(str(key))
        return key

    def _find(self, text: str) -> int:
        found = self.text.find(text, self.position, min(self.end or len(self.text), self.position + len(text) + 2000))
        if found >= 0:
            self.position = found + len(text)
        return found

    def _line(self, line: str, slot: str, owner: Any) -> str:
        words = line.rstrip("\r\n")
        found = self._find(words)
        kind, offset = ("text", found) if found >= 0 else ("inline", self.position)
        ending = from_origin(line[len(words) :], "inline", self.path, self.position, slot, owner)
        return concat([from_origin(words, kind, self.path, offset, slot, owner), ending])
