"""The colours within one line of Markdown, YAML or code. Later tokens lie over earlier ones."""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pygments.lexer import Lexer


class Token(NamedTuple):
    start: int
    end: int
    kind: str


_LINE_START = re.compile(
    r"(?P<heading> {0,3}#{1,6}(?:\s.*|$))|(?P<comment> {0,3}(?:-{3,}|\*{3,}|_{3,})\s*$|\s*>+)"
    r"|\s*(?P<key>[-*+]|\d{1,9}[.)])(?=\s)"
)
_INLINE = re.compile(
    r"(?P<code>``[^`].{0,300}?``|`[^`]+`)|(?P<comment><!--.{0,500}?-->)"
    r"|(?P<markup></?[^\W\d][\w:.-]*+(?:\s[^<>]{0,300})?/?>)"
    r"|(?P<strong>\*\*[^\s*][^*]*+\*\*)|(?P<emphasis>(?<![\w*])\*[^\s*][^*]*+\*(?![\w*]))"
    r"|(?P<key>\[[^\[\]]*+\]\([^()\s]*+\)|https?://[^\s<>)，。]+)"
)
_YAML = re.compile(
    r"""(?P<comment>(?:^|(?<=\s))#.*)|(?:^|(?<=[\s,\[{]))(?:"""
    r"""(?P<string>"(?:[^"\\]|\\.)*+"|'[^']*+')"""
    r"""|(?P<number>(?:-?\d[\d.]*+|true|false|null)(?=\s*(?:[,\]}#]|$))))"""
)
_YAML_KEY = re.compile(r"""(?:^ *+(?:- +)*+|[{,] *+)("[^"]*+"|'[^']*+'|[^\s#{\[,:"'][^:#{},]{0,80}+):(?=\s|$)""")
# A short list, because a name that Pygments doesn't know makes it search every installed package.
_CODE = frozenset(
    ("json", "toml", "python", "py", "bash", "sh", "shell", "javascript", "js", "typescript", "ts", "sql")
)
_CODE_KINDS = (
    ("Token.Comment", "comment"),
    ("Token.Literal.String", "string"),
    ("Token.Literal.Number", "number"),
    ("Token.Keyword", "key"),
    ("Token.Name.Tag", "key"),
)
_LONGEST_CODE = 400


def markdown_tokens(line: str) -> list[Token]:
    start = _LINE_START.match(line)
    return [_token(match) for match in (*filter(None, [start]), *_INLINE.finditer(line))]


def yaml_tokens(line: str) -> list[Token]:
    values = [_token(match) for match in _YAML.finditer(line)]
    keys = [Token(*match.span(1), "key") for match in _YAML_KEY.finditer(line) if "{" in line or not match.start()]
    return [*values, *(key for key in keys if not any(value.start < key.start < value.end for value in values))]


def code_tokens(line: str, language: str) -> list[Token]:
    if language not in _CODE:
        return []
    return [
        Token(start, start + len(text), kind)
        for start, found, text in _lexer(language).get_tokens_unprocessed(line[:_LONGEST_CODE])
        for prefix, kind in _CODE_KINDS
        if str(found).startswith(prefix)
    ]


def _token(match: re.Match[str]) -> Token:
    kind = match.lastgroup or ""
    return Token(*match.span(kind), kind)


@cache
def _lexer(language: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(language)
