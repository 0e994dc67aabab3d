"""TOML as a container."""

import re
import tomllib
from collections.abc import Iterator

from workbench.containers.container import Contents, Edit, Fault
from workbench.containers.data_values import DataContainer, add_value, with_roles
from workbench.containers.expressions import Literal
from workbench.containers.segments import Segment, unescape, verbatim
from workbench.files.yaml.spelling import quoted

_SHORT = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
_STRING = re.compile(rf'''"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{{3,5}}|\'\'\'[\s\S]*?\'{{3,5}}|{_SHORT}''')
_KEY_PART = re.compile(rf"[\w-]+|{_SHORT}")
_KEY = re.compile(rf"[ \t]*(?:{_KEY_PART.pattern})(?:[ \t]*\.[ \t]*(?:{_KEY_PART.pattern}))*[ \t]*")
_BETWEEN = re.compile(r"(?:[\s,]|#.*)*")
_OTHER_VALUE = re.compile(r"[^,\]}#\n]+")
_ESCAPE = re.compile(r"\\[ \t]*\n[ \t\n]*|\\u\w{4}|\\U\w{8}|\\.")

Keys = tuple[str | int, ...]


class Toml(DataContainer):
    language = "TOML"

    def read(self, text: str) -> Contents:
        try:
            tomllib.loads(text)
        except ValueError as error:
            reason, _, place = str(error).partition(" (at ")
            line = int(found[1]) if (found := re.match(r"line (\d+)", place)) else text.count("\n") + 1
            return Contents(fault=Fault(sum(len(row) + 1 for row in text.split("\n")[: line - 1]), reason))
        return with_roles(_Reader(text).read(), text)

    def decode(self, path: str, text: str, literal: Literal) -> list[Segment]:
        if literal.style[0] == "'":
            return verbatim(path, text, literal.start, literal.end)
        return unescape(path, text, literal.start, literal.end, _ESCAPE, _meaning)

    def spellings(self, text: str, literal: Literal, edit: Edit, wanted: str) -> Iterator[Edit]:
        yield edit
        if literal.style == '"""':
            yield edit._replace(text=_multiline(edit.text))
        if literal.style[0] == '"':
            yield edit._replace(text=quoted(edit.text)[1:-1])
            yield edit._replace(text=quoted(edit.text)[1:-1].replace(" ", r"\u0020", 1))
        whole = f'"""\n{_multiline(wanted)}"""' if len(literal.style) == 3 else quoted(wanted)
        yield Edit(literal.opening, literal.closing, whole)


def _meaning(escape: str) -> str:
    return str(tomllib.loads(f'value = """{escape}"""')["value"])


def _multiline(text: str) -> str:
    return "\n".join(quoted(line)[1:-1] for line in text.split("\n"))


class _Reader:
    """Finds the strings of a text that tomllib has accepted, for tomllib tells no places."""

    def __init__(self, text: str) -> None:
        self._text, self._position = text, 0
        self._contents = Contents()
        self._last_index: dict[Keys, int] = {}  # of each array of tables

    def read(self) -> Contents:
        table: Keys = ()
        while sign := self._next():
            if sign == "[":
                table = self._header()
            else:
                self._pair(table)
        return self._contents

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._text, self._position)
        self._position = found.end() if found else len(self._text)
        return found[0] if found else ""

    def _next(self) -> str:
        self._take(_BETWEEN)
        return self._text[self._position : self._position + 1]

    def _key(self) -> Keys:
        parts = _KEY_PART.findall(self._take(_KEY))
        return tuple(next(iter(tomllib.loads(f"{part} = 0"))) if part[0] in "\"'" else part for part in parts)

    def _header(self) -> Keys:
        brackets = 2 if self._text.startswith("[[", self._position) else 1
        self._position += brackets
        names = self._key()
        self._position += brackets
        keys: Keys = ()
        for count, name in enumerate(names, 1):
            keys += (name,)
            if brackets == 2 and count == len(names):
                self._last_index[keys] = self._last_index.get(keys, -1) + 1
            if keys in self._last_index:
                keys += (self._last_index[keys],)
        return keys

    def _pair(self, table: Keys) -> None:
        keys = table + self._key()
        self._position += len("=")
        self._value(keys)

    def _value(self, keys: Keys) -> None:
        sign, start = self._next(), self._position
        if sign in ("[", "{"):
            self._position += 1
            index = 0
            while self._next() not in "]}":
                self._value((*keys, index)) if sign == "[" else self._pair(keys)
                index += 1
            self._position += 1
        elif sign in ("'", '"'):
            written = self._take(_STRING)
            style = sign * 3 if written.startswith(sign * 3) else sign
            first = start + len(style) + written.startswith(style + "\n")
            literal = Literal(first, self._position - len(style), start, self._position, style)
            add_value(self._contents, keys, literal, start, self._position)
        else:
            self._take(_OTHER_VALUE)
