"""Lexing Nunjucks, which draws the bounds of tags, names and strings otherwise than Jinja."""

import re
from collections.abc import Callable
from functools import lru_cache

from jinja2 import TemplateSyntaxError

from workbench.files.lines import line_start
from workbench.templating.dialects import Dialect
from workbench.templating.nunjucks.utf16 import SPACE
from workbench.templating.scan import Piece, Scan, Tag

_IN_NAME = r"[^ \n\t\r\xa0()\[\]{}%*+~/#,:|.<>=!-]"
_RAW_WORDS = ("raw", "verbatim")


def word_of(tag: Tag) -> str:
    return tag[1][1] if tag[0][0] == "block_begin" else ""


def strips_before(tag: Tag) -> bool:
    return tag[0][1].endswith("-")


def strips_after(tag: Tag) -> bool:
    """Nunjucks overlooks the `-` of a tag that opens a `set` block."""
    return tag[-1][1].startswith("-") and (word_of(tag) != "set" or ("operator", "=") in tag)


@lru_cache(maxsize=32)
def _patterns(dialect: Dialect) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """One for what ends prose, and one for a token inside a tag."""
    block, variable, comment = map(re.escape, dialect.tag_starts)
    return re.compile(
        f"(?P<block_begin>{block}-?)|(?P<variable_begin>{variable}-?)|(?P<comment>{comment})"
        f"|(?P<stray>{re.escape(dialect.comment_end_string)})"
    ), re.compile(
        r"""[ \n\t\r\xa0]*+(?:(?P<string>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
        f"|(?P<block_end>-?{re.escape(dialect.block_end_string)})"
        f"|(?P<variable_end>-?{re.escape(dialect.variable_end_string)})"
        r"|(?P<regex>r/.*?(?<!\\)/[gimy]*)"
        r"|(?P<operator>[=!]==?|[<>]=|//|\*\*|[()\[\]{}%*+~/#,:|.<>=!-])"
        rf"|(?P<float>[0-9]+\.[0-9]*)|(?P<integer>[0-9]+(?!{_IN_NAME}))|(?P<name>(?![\"']){_IN_NAME}+))",
        re.DOTALL,
    )


class Lexer:
    """`is_left_alone` names the tags whose `-` is dealt with later, so that here it removes nothing."""

    def __init__(self, text: str, start: int, end: int, dialect: Dialect, is_left_alone: Callable[[Tag], bool]) -> None:
        self._text, self._start, self._end, self._dialect = text, start, end, dialect
        self._is_left_alone = is_left_alone
        self._opener, self._token = _patterns(dialect)
        self._pieces: list[Piece] = []
        self._positions: list[int] = []
        self._tags: list[Tag] = []
        self._cursor = start
        self._eats = False  # the last tag or comment ended with a `-`

    def scan(self) -> Scan:
        """Raises `TemplateSyntaxError`, with lines counted from the start."""
        while opener := self._opener.search(self._text, self._cursor, self._end):
            if opener.lastgroup == "stray":
                raise self._error(f"Nunjucks takes {opener[0]} for the end of a comment", opener.start())
            if opener.lastgroup == "comment":
                self._comment(opener)
            else:
                self._tag(opener)
        self._prose(self._end, False)
        return Scan(tuple(self._pieces), tuple(self._positions), tuple(self._tags))

    def _error(self, message: str, offset: int) -> TemplateSyntaxError:
        return TemplateSyntaxError(message, self._text.count("\n", self._start, offset) + 1)

    def _prose(self, end: int, stripped: bool) -> None:
        start = self._cursor
        if self._eats:
            start = end - len(self._text[start:end].lstrip(SPACE))
        if stripped:
            end = start + len(self._text[start:end].rstrip(SPACE))
        if start < end:
            self._pieces.append(Piece("text", start, end))

    def _comment(self, opener: re.Match[str]) -> None:
        closing = self._text.find(self._dialect.comment_end_string, opener.end(), self._end)
        if closing < 0:
            raise self._error("missing end of comment tag", opener.start())
        self._prose(opener.start(), self._text[opener.end()] == "-")
        self._cursor, self._eats = closing + len(self._dialect.comment_end_string), self._text[closing - 1] == "-"
        self._pieces.append(Piece("comment", opener.start(), self._cursor))

    def _tag(self, opener: re.Match[str]) -> None:
        tokens, end = [(opener.lastgroup or "", opener[0])], opener.end()
        while not tokens[-1][0].endswith("_end"):
            if not (token := self._token.match(self._text, end, self._end)):
                raise self._error("this tag, or a string in it, is never closed", opener.start())
            kind, end = token.lastgroup or "", token.end()
            tokens.append((kind, token[kind]))
        tag = tuple(tokens)
        kind, acts = tag[0][0].partition("_")[0], not self._is_left_alone(tag)
        self._prose(
            self._indent_start(opener.start()) if kind == "block" else opener.start(), acts and strips_before(tag)
        )
        self._cursor, self._eats = end, acts and strips_after(tag)
        if kind == "block" and self._dialect.trim_blocks and self._text.startswith("\n", end, self._end):
            self._cursor += 1
        if len(tag) == 3 and word_of(tag) in _RAW_WORDS and tag[2][0] == "block_end":
            self._raw(word_of(tag), Piece("raw", opener.start(), end))
        else:
            self._positions.append(len(self._pieces))
            self._pieces.append(Piece(kind, opener.start(), end))
            self._tags.append(tag)

    def _indent_start(self, tag_start: int) -> int:
        if not self._dialect.lstrip_blocks:
            return tag_start
        line = max(self._start, line_start(self._text, tag_start))
        return line if line >= self._cursor and not self._text[line:tag_start].strip(SPACE) else tag_start

    def _raw(self, word: str, opening: Piece) -> None:
        """Raw stretches nest. A `-` at the end of the opening tag acts after the closing one, which can have none."""
        depth = 1
        for tag in re.compile(rf"\{{%\s*(end)?{word}\s*%\}}").finditer(self._text, self._cursor, self._end):
            depth += -1 if tag[1] else 1
            if not depth:
                inside = [Piece("text", self._cursor, tag.start())] if self._cursor < tag.start() else []
                self._pieces += [opening, *inside, Piece("raw", *tag.span())]
                self._cursor = tag.end()
                return
        raise self._error(f"Nunjucks needs {{% end{word} %}} after this, without a -", opening.start)
