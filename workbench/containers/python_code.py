"""Python as a container: its literals and its modules."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator

import tree_sitter_python
from tree_sitter import Language, Parser

from workbench.containers.container import Contents, Edit
from workbench.containers.expressions import Literal
from workbench.containers.python_walk import PythonWalk
from workbench.containers.quoting import SHORT_ESCAPES, escaped
from workbench.containers.segments import Segment, unescape

_BACKSLASH = r"\\N\{[^}]*\}|\\x\w{0,2}|\\u\w{0,4}|\\U\w{0,8}|\\[0-7]{1,3}|\\[^{}]"
_ESCAPES = {  # by whether the literal is raw, and whether it is an f-string
    (False, False): re.compile(_BACKSLASH),
    (False, True): re.compile(_BACKSLASH + r"|\{\{|\}\}"),
    (True, False): re.compile(r"(?!)"),
    (True, True): re.compile(r"\{\{|\}\}"),
}
_DIGITS = {"x": 2, "u": 4, "U": 8}
_MEANINGS = {**SHORT_ESCAPES, "a": "\a", "\n": "", "\\": "\\", "'": "'", '"': '"'}


class Python:
    language = "Python"
    is_code = True

    def __init__(self) -> None:
        self.parser = Parser(Language(tree_sitter_python.language()))

    def read(self, text: str) -> Contents:
        return PythonWalk(self.parser, text).read()

    def decode(self, path: str, text: str, literal: Literal) -> list[Segment]:
        style = literal.style.lower()
        return unescape(path, text, literal.start, literal.end, _ESCAPES["r" in style, "f" in style], _meaning)

    def spellings(self, text: str, literal: Literal, edit: Edit, wanted: str) -> Iterator[Edit]:
        style = literal.style
        quotes, is_raw = style.lstrip("rRfFuU"), "r" in style.lower()
        is_long = len(quotes) == 3

        def braced(typed: str) -> str:
            return re.sub(r"[{}]", r"\g<0>\g<0>", typed) if "f" in style.lower() else typed

        def spelled(typed: str) -> str:
            return braced(escaped(typed, quotes[0], is_long))

        if not is_raw:
            yield edit._replace(text=braced(escaped(edit.text, "" if is_long else quotes, is_long)))
            yield edit._replace(text=spelled(edit.text))
            yield Edit(literal.start, literal.end, spelled(wanted))
            return
        if not re.search(r"[\0\r]" if is_long else r"[\0\r\n]", edit.text):
            yield edit._replace(text=braced(edit.text))
        # A raw string can't hold everything, so this stretch of it becomes an ordinary one.
        plain = re.sub("[rR]", "", style) + spelled(wanted) + quotes
        starts, ends = literal.start == literal.opening + len(style), literal.end == literal.closing - len(quotes)
        before, after = "" if starts else f"{quotes} ", "" if ends else f" {style}"
        start, end = literal.opening if starts else literal.start, literal.closing if ends else literal.end
        yield Edit(start, end, before + plain + after)

    def files_of(self, module: str, importer: str) -> Iterator[str]:
        """An absolute import is tried from each folder above the importer, the outermost first."""
        name, folders = module.lstrip("."), importer.split("/")[:-1]
        if dots := len(module) - len(name):
            roots = ["/".join(folders[: len(folders) - dots + 1])] if dots <= len(folders) + 1 else []
        else:
            roots = [*("/".join(folders[:count]) for count in range(len(folders) + 1)), "src"]
        for root in roots:
            stem = posixpath.join(root, name.replace(".", "/"))
            yield posixpath.join(stem, "__init__.py")
            if name:
                yield f"{stem}.py"


def _meaning(escape: str) -> str:
    sign, rest = escape[1], escape[2:]
    if escape[0] != "\\":
        return sign
    try:
        if sign == "N":
            return unicodedata.lookup(rest[1:-1])
        if sign in _DIGITS:
            return chr(int(rest if len(rest) == _DIGITS[sign] else "", 16))
    except (KeyError, ValueError, OverflowError):
        raise ValueError(escape) from None
    return chr(int(escape[1:], 8)) if sign in "01234567" else _MEANINGS.get(sign, escape)
