"""Cutting a Jinja template into pieces, with Jinja's own lexer."""

from functools import lru_cache

from jinja2 import Environment

from workbench.templating.dialects import Dialect
from workbench.templating.scan import Piece, Scan, Tag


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
