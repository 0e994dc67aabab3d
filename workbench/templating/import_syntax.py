"""`@path` imports: how a plain file brings in another. Each host that has them gives its own rules."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple


class Import(NamedTuple):
    """`start:end` runs from the `@` to the end of the path, and `written` is what follows the `@`."""

    start: int
    end: int
    written: str


class ImportSyntax(NamedTuple):
    """Light data, so that a project can hold it. An import is relative to the file in which it stands."""

    pattern: str  # of an `@` with its path
    without_code: Callable[[str], str]  # the text, at its own length, with no `@` where none counts
    levels: int  # how deep imports are followed
    replaces_word: bool  # the `@path` itself is never sent, even if there is no such file
    comments: Callable[[str], Iterable[tuple[int, int]]] | None = None  # the stretches that the host removes

    def imports(self, text: str) -> tuple[Import, ...]:
        return _imports(self, text) if "@" in text else ()

    def spell(self, importer: str, target: str, like: str = "") -> str | None:
        """What to write after the `@`, in the style of the path `like`. None if no import can name the file."""
        relative = posixpath.relpath("/" + target, "/" + posixpath.dirname(importer))
        spellings = [relative, f"./{relative}"]
        if like.startswith("./") and not relative.startswith("../"):
            spellings.reverse()
        return next((path for path in spellings if self.imports(f"@{path}") == ((0, len(path) + 1, path),)), None)

    def literal(self, text: str, start: int, end: int, typed: str) -> str | None:
        """What to write over `start:end` so that exactly `typed` is sent there.

        Nothing escapes an `@` or a comment. So this is None where the edit would make, change or undo one that isn't
        sent, as a backtick or a deleted space can do from afar.
        """
        shift = len(typed) - (end - start)
        before = [(offset if offset < start else offset + shift, word) for offset, word in self._unsent(text)]
        return typed if before == self._unsent(text[:start] + typed + text[end:]) else None

    def _unsent(self, text: str) -> list[tuple[int, str]]:
        words = [(found.start, found.end) for found in self.imports(text)] if self.replaces_word else []
        return [(start, text[start:end]) for start, end in (*words, *(self.comments(text) if self.comments else ()))]


def target_of(importer: str, written: str) -> str:
    """The path that an import names. One that is absolute or starts with `~/` stays so."""
    if written.startswith("~/"):
        return written
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), written))


def lookalikes(syntax: ImportSyntax, text: str) -> Iterator[Import]:
    """Each `@name.ext` outside code that is no import, such as `见@rules.md` or `@规则.md`."""
    real = {found.start for found in syntax.imports(text)}
    for word in re.finditer(r"(?<![A-Za-z0-9@])@([\w./-]{1,200}\.[A-Za-z0-9]+)", syntax.without_code(text)):
        if word.start() not in real:
            yield Import(*word.span(), word[1])


@lru_cache(maxsize=256)
def _imports(syntax: ImportSyntax, text: str) -> tuple[Import, ...]:
    found = [Import(*word.span(), word[0][1:]) for word in re.finditer(syntax.pattern, text)]
    prose = syntax.without_code(text) if found else ""
    return tuple(each for each in found if prose[each.start] == "@")
