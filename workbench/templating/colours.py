"""Stretches of one line in the editor's colours, as Pygments finds them."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# By the start of Pygments' name for a token. The first that fits counts.
Kinds = tuple[tuple[str, str], ...]


class Token(NamedTuple):
    start: int
    end: int
    kind: str  # one of the theme's `syntax_*` colours, or strong or emphasis


def pygments_tokens(text: str, language: str, kinds: Kinds) -> Iterator[Token]:
    """`language` has to be one of Pygments' own, or it would search every installed package."""
    for start, found, part in _lexer(language).get_tokens_unprocessed(text + "\n"):
        if (kind := _kind_of(found, kinds)) and (end := min(start + len(part), len(text))) > start:
            yield Token(start, end, kind)


@cache
def _kind_of(token: object, kinds: Kinds) -> str:
    return next((kind for prefix, kind in kinds if str(token).startswith(f"Token.{prefix}")), "")


@cache
def _lexer(language: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name  # the first preview comes before any colours

    return get_lexer_by_name(language)
