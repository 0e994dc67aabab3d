"""Lexing and parsing Jinja. A template is parsed from its tags alone, so the result holds for any prose."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from jinja2 import Environment, nodes
from jinja2.ext import do, loopcontrols
from jinja2.lexer import TokenStream
from jinja2.parser import Parser

from workbench.templating.dialects import Dialect
from workbench.templating.internals import ARM_MARKER
from workbench.templating.scan import Piece, Scan, Tag
from workbench.templating.syntax import Parsed, ParserNote


class TagParser(Parser):
    """Reads tokens that were lexed before, in place of the stream that Jinja's parser would make."""

    def __init__(self, tags: Sequence[Tag], dialect: Dialect) -> None:
        environment = lexing_environment(dialect)
        super().__init__(environment, "")
        self.stream = TokenStream(environment.lexer.wrap(self.tokens(tags)), None, None)
        self.chains: dict[int, tuple[int, ...]] = {}
        self.open_sites: list[list[int]] = []
        self.notes: list[ParserNote] = []
        for extension, wanted in ((do, dialect.do), (loopcontrols, dialect.loopcontrols)):
            if wanted:
                self.extensions.update(dict.fromkeys(extension.tags, extension(environment).parse))

    def parsed(self) -> Parsed:
        # `parse` would also walk the tree to give each node an environment, which `compile_template` replaces.
        return Parsed(nodes.Template(self.subparse(), lineno=1), self.chains, tuple(self.notes))

    def tokens(self, tags: Sequence[Tag]) -> Iterator[tuple[int, str, str]]:
        """Each with its site in place of a line number. One space stands for the prose before a tag."""
        for site, tag in enumerate(tags, 1):
            yield site, "data", " "
            yield from ((site, kind, value) for kind, value in tag)
        if not tags or tags[-1][-1][0].endswith("_end"):
            yield len(tags) + 1, "data", " "

    def parse_statement(self) -> nodes.Node | list[nodes.Node]:
        self.open_sites.append([self.stream.current.lineno])
        node = super().parse_statement()
        sites = tuple(self.open_sites.pop())
        if isinstance(node, nodes.If | nodes.For):
            self.chains[sites[0]] = sites
            branches = [node, *node.elif_] if isinstance(node, nodes.If) else [node]
            for site, body in zip(sites[:-1], [*(branch.body for branch in branches), node.else_], strict=False):
                body.insert(0, nodes.ExprStmt(nodes.EnvironmentAttribute(ARM_MARKER), lineno=site))
        return node

    def parse_statements(self, end_tokens: tuple[str, ...], drop_needle: bool = False) -> list[nodes.Node]:
        body = super().parse_statements(end_tokens, drop_needle)
        self.open_sites[-1].append(self.stream.current.lineno)
        return body

    def parse_tuple(self, *args: Any, **kwargs: Any) -> nodes.Tuple | nodes.Expr:
        site = self.stream.current.lineno
        node: nodes.Expr = super().parse_tuple(*args, **kwargs)
        # Some expressions take their place from the token that follows them.
        node.lineno = site
        return node

    def fail_eof(self, end_tokens: tuple[str, ...] | None = None, lineno: int | None = None) -> Any:
        # The tag that was never closed is the place to look, not the end of the file.
        super().fail_eof(end_tokens, self.open_sites[-1][0] if self.open_sites else lineno)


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
