"""Cutting a template into prose, tags and comments, with their offsets."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from typing import NamedTuple

from jinja2 import Environment

from workbench.files.overlap import shared_length
from workbench.templating.dialects import Dialect

Tag = tuple[tuple[str, str], ...]
"""A tag's tokens as `(type, spelling)`, without whitespace."""

TAG_KINDS = ("block", "variable")


class Piece(NamedTuple):
    """`kind` is `text`, `variable`, `block`, `comment`, or `raw` for the tags round a raw stretch.

    Whitespace that a tag eats belongs to no piece.
    """

    kind: str
    start: int
    end: int


class Scan(NamedTuple):
    """`tags[n]` spells the piece at index `positions[n]`. That tag's *site* is `n + 1`."""

    pieces: tuple[Piece, ...]
    positions: tuple[int, ...]
    tags: tuple[Tag, ...]


@lru_cache(maxsize=32)
def lexing_environment(dialect: Dialect) -> Environment:
    return Environment(
        dialect.block_start_string,
        dialect.block_end_string,
        dialect.variable_start_string,
        dialect.variable_end_string,
        dialect.comment_start_string,
        dialect.comment_end_string,
        trim_blocks=dialect.trim_blocks,
        lstrip_blocks=dialect.lstrip_blocks,
        keep_trailing_newline=dialect.keep_trailing_newline,
    )


def scan(text: str, start: int, end: int, dialect: Dialect) -> Scan:
    """Lex `text[start:end]`. Raises `TemplateSyntaxError`, with lines counted from `start`."""
    body, openers = (
        text[start:end],
        (dialect.block_start_string, dialect.variable_start_string, dialect.comment_start_string),
    )
    if not any(opener in body for opener in (*openers, "\r")):
        # Most fragments are all prose, which the lexer's patterns crawl through.
        stop = start + len(body if dialect.keep_trailing_newline else body.removesuffix("\n"))
        return Scan((Piece("text", start, stop),) if start < stop else (), (), ())
    pieces: list[Piece] = []
    positions: list[int] = []
    tags: list[Tag] = []
    tokens: list[tuple[str, str]] = []
    cursor = opened = start
    for _, kind, value in lexing_environment(dialect).lex(body):
        if kind.endswith("_begin") or kind == "raw_end":
            # Whitespace eaten before a tag is all that the lexer leaves out.
            cursor = opened = text.index(value, cursor)
        if kind == "data":
            if value:
                pieces.append(Piece("text", cursor, cursor + len(value)))
        elif kind in ("raw_begin", "raw_end", "comment_end"):
            pieces.append(Piece(kind.partition("_")[0], opened, cursor + len(value.rstrip())))
        elif kind in ("block_end", "variable_end"):
            positions.append(len(pieces))
            pieces.append(Piece(kind[:-4], opened, cursor + len(value.rstrip())))
            tags.append((*tokens, (kind, value.rstrip())))
            tokens = []
        elif kind not in ("whitespace", "comment", "comment_begin"):
            tokens.append((kind, value))
        cursor += len(value)
    if tokens:  # an unclosed tag, which the parser reports
        positions.append(len(pieces))
        pieces.append(Piece(tokens[0][0].partition("_")[0], opened, cursor))
        tags.append(tuple(tokens))
    return Scan(tuple(pieces), tuple(positions), tuple(tags))


def rescan_prose(old: Scan, old_text: str, text: str, start: int, end: int, dialect: Dialect) -> Scan | None:
    """The scan of `text`, if it differs from `old_text` only between two tags; otherwise None.

    Only the stretch from the tag before the edit to the tag after it is lexed again.
    """
    shorter = min(len(old_text), len(text))
    same = shared_length(old_text, text, shorter, from_end=False)
    edit_end = len(old_text) - shared_length(old_text, text, shorter - same, from_end=True)
    shift = len(text) - len(old_text)
    before = bisect_right(old.positions, same, key=lambda index: old.pieces[index].end) - 1
    after = bisect_left(old.positions, edit_end, key=lambda index: old.pieces[index].start)
    if after != before + 1 or not old.tags or not old.tags[-1][-1][0].endswith("_end"):
        return None
    first = old.positions[before] if before >= 0 else 0
    begin = old.pieces[first].start if before >= 0 else start
    last = old.positions[after] if after < len(old.tags) else None
    stop = end if last is None else old.pieces[last].end + shift
    if start > min(begin, same) or stop > end:
        return None
    fresh = scan(text, begin, stop, dialect)
    if fresh.tags != old.tags[max(0, before) : after + 1]:
        return None
    if last is None:
        return Scan(old.pieces[:first] + fresh.pieces, old.positions, old.tags)
    if fresh.pieces[fresh.positions[-1]] != (old.pieces[last].kind, old.pieces[last].start + shift, stop):
        return None
    later = tuple(
        [tuple.__new__(Piece, (kind, low + shift, high + shift)) for kind, low, high in old.pieces[last + 1 :]]
    )
    added = len(fresh.pieces) - (last + 1 - first)
    positions = old.positions[:after] + tuple(index + added for index in old.positions[after:])
    return Scan(old.pieces[:first] + fresh.pieces + later, positions, old.tags)
