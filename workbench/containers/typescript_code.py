"""TypeScript and JavaScript as a container: their literals and their modules."""

import posixpath
import re
from collections.abc import Iterator

import tree_sitter_typescript
from tree_sitter import Language, Parser

from workbench.containers.container import Contents, Edit
from workbench.containers.expressions import Literal
from workbench.containers.quoting import SHORT_ESCAPES, escaped
from workbench.containers.segments import Segment, unescape, verbatim
from workbench.containers.typescript_walk import RAW, TypeScriptWalk

_ESCAPE = re.compile(
    r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\{\w*\}|\\u\w{0,4}|\\x\w{0,2}|\\[0-3][0-7]{0,2}|\\[4-7][0-7]?|\\[\s\S]"
)
_MEANINGS = {**SHORT_ESCAPES, "\n": "", "\u2028": "", "\u2029": ""}
_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs")


class TypeScript:
    language = "TypeScript"
    is_code = True

    def __init__(self, with_jsx: bool) -> None:
        grammar = tree_sitter_typescript.language_tsx if with_jsx else tree_sitter_typescript.language_typescript
        self.parser = Parser(Language(grammar()))

    def read(self, text: str) -> Contents:
        return TypeScriptWalk(self.parser, text).read()

    def decode(self, path: str, text: str, literal: Literal) -> list[Segment]:
        if literal.style == RAW:
            return verbatim(path, text, literal.start, literal.end)
        return unescape(path, text, literal.start, literal.end, _ESCAPE, _meaning)

    def spellings(self, text: str, literal: Literal, edit: Edit, wanted: str) -> Iterator[Edit]:
        quote = literal.style[-1]

        def spelled(typed: str) -> str:
            return escaped(typed, quote, True).replace("${", "\\${") if quote == "`" else escaped(typed, quote, False)

        def in_holes(typed: str) -> str:
            """A raw template takes what it can't spell as a string in a hole."""
            hard = r"\\*`|\\*\$\{|\\*[\0\r]|\\+\Z"
            return re.sub(hard, lambda found: '${"' + escaped(found[0], '"', False) + '"}', typed)

        if literal.style == RAW:
            yield edit if "\r" not in edit.text else edit._replace(text=in_holes(edit.text))
            yield edit._replace(text=in_holes(edit.text))
            yield Edit(literal.start, literal.end, in_holes(wanted))
        else:
            yield edit._replace(text=spelled(edit.text))
            yield edit._replace(text="\\" + spelled(edit.text))  # a brace after a dollar sign, or the reverse
            yield Edit(literal.start, literal.end, spelled(wanted))

    def files_of(self, module: str, importer: str) -> Iterator[str]:
        """`@/` and `~/` usually stand for a folder above the importer, or for its `src`."""
        folders = importer.split("/")[:-1]
        if module.startswith("."):
            stems = [posixpath.normpath(posixpath.join(*folders, module))]
        elif module.startswith(("@/", "~/")):
            above = [folders[:count] for count in range(len(folders), -1, -1)]
            stems = [posixpath.normpath(posixpath.join(*folder, module[2:])) for folder in (*above, ["src"])]
        else:
            return
        for stem in stems:
            if not stem.startswith(("..", "/")):
                stem, ending = posixpath.splitext(stem) if stem.endswith(_ENDINGS) else (stem, "")
                yield from (stem + each for each in (*filter(None, [ending]), *_ENDINGS, "/index.ts", "/index.js"))


def _meaning(escape: str) -> str:
    sign, digits = escape[1], escape[2:]
    if sign in "01234567":
        return chr(int(escape[1:], 8))
    if sign not in "ux":
        return _MEANINGS.get(sign, sign)
    try:
        if digits.startswith("{"):
            return chr(int(digits[1:-1], 16))
        units = bytes.fromhex("00" + digits if sign == "x" else digits.replace("\\u", ""))
        return units.decode("utf-16-be", "surrogatepass")[0]
    except (ValueError, IndexError, OverflowError):
        raise ValueError(escape) from None
