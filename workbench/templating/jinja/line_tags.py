"""Finding Jinja's tags in one line of the editor, where they may be half typed."""

import re
from functools import lru_cache
from typing import NamedTuple

from workbench.templating.colours import Token
from workbench.templating.dialects import Dialect

_GOES_ON = re.compile(r"""$|\s|["'|~+()\[\]}]|(?:and|or|if|else)\b""")


class _Patterns(NamedTuple):
    opener: re.Pattern[str]
    ends: dict[str, re.Pattern[str]]


@lru_cache(maxsize=8)
def _patterns(dialect: Dialect) -> _Patterns:
    starts = {
        "block": dialect.block_start_string,
        "variable": dialect.variable_start_string,
        "comment": dialect.comment_start_string,
    }
    opens, closes = re.escape(dialect.block_start_string), re.escape(dialect.block_end_string)
    longest_first = sorted(starts.items(), key=lambda item: -len(item[1]))
    openers = "|".join(f"(?P<{kind}>{re.escape(start)})" for kind, start in longest_first)
    # A closing delimiter inside a string or inside braces closes nothing.
    skipped = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\{(?:[^{}]|\{[^{}]*+\})*+\}"""
    return _Patterns(
        re.compile(rf"(?P<raw>{opens}[-+]?\s*raw\s*[-+]?{closes})|{openers}"),
        {
            "block": re.compile(f"(?P<end>{closes})|{skipped}"),
            "variable": re.compile(f"(?P<end>{re.escape(dialect.variable_end_string)})|{skipped}"),
            "comment": re.compile(f"(?P<end>{re.escape(dialect.comment_end_string)})"),
            "raw": re.compile(rf"(?P<end>{opens}[-+]?\s*endraw\s*[-+]?{closes})"),
        },
    )


_COLOURS = {"block": "tag", "variable": "variable", "comment": "comment"}


def tags_in(line: str, tag: str, dialect: Dialect) -> tuple[list[Token], str]:
    """The line's Jinja, and the tag that is still open at its end."""
    opener, ends = _patterns(dialect)
    tokens: list[Token] = []
    start = position = 0
    if tag in ("block", "variable") and _leaves_tag_unclosed(line, opener, ends[tag]):
        tag = ""
    while True:
        if not tag:
            opened = opener.search(line, position)
            if not opened:
                return tokens, ""
            tag, start, position = opened.lastgroup or "", opened.start(), opened.end()
            if tag == "raw":
                tokens.append(Token(start, position, "tag"))
        end = next((match for match in ends[tag].finditer(line, position) if match.lastgroup), None)
        if tag != "raw":
            tokens.append(Token(start, end.end() if end else len(line), _COLOURS[tag]))
        elif end:
            tokens.append(Token(end.start(), end.end(), "tag"))
        if not end:
            return tokens, tag
        tag, position = "", end.end()


def _leaves_tag_unclosed(line: str, opener: re.Pattern[str], end: re.Pattern[str]) -> bool:
    """A tag that is still being typed shouldn't colour the prose below it."""
    if _GOES_ON.match(line):
        return False
    following = opener.search(line)
    return not any(match.lastgroup for match in end.finditer(line, 0, following.start() if following else len(line)))
