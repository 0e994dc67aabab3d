"""Jinja as a `Syntax`."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from workbench.findings import Finding
from workbench.templating.colours import Token, pygments_tokens
from workbench.templating.dialects import Dialect
from workbench.templating.environment import TracedEnvironment
from workbench.templating.jinja.line_tags import tags_in
from workbench.templating.jinja.parser import TagParser, scan
from workbench.templating.scan import Scan, Tag
from workbench.templating.source import Source
from workbench.templating.syntax import Parsed, Vocabulary

_STATEMENTS = (
    *("if", "elif", "else", "endif", "include", "for", "endfor", "set", "endset", "raw", "endraw", "macro", "endmacro"),
    *("block", "endblock", "extends", "import", "from", "call", "endcall", "filter", "endfilter", "with", "endwith"),
)
_COMMONEST = ("default", "join", "trim", "indent", "length", "tojson", "dump", "upper", "lower", "defined", "undefined")
_KINDS = (("Keyword", "tag"), ("Name.Function", "key"), ("Literal.String", "string"), ("Literal.Number", "number"))


class Jinja:
    keeps_crlf = False
    lays_out_messages = False
    own_names: frozenset[str] = frozenset()
    commented_on_purpose: Mapping[str, str] = {}
    parser = TagParser

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect

    def body_range(self, path: str, text: str) -> tuple[int, int]:
        return self.dialect.body_range(text)

    def scan(self, text: str, start: int, end: int) -> Scan:
        return scan(text, start, end, self.dialect)

    def parse(self, tags: Sequence[Tag]) -> Parsed:
        return self.parser(tags, self.dialect).parsed()

    def findings(self, source: Source) -> Iterable[Finding]:
        return ()

    def environment(self) -> TracedEnvironment:
        return TracedEnvironment(self.dialect)

    def spell(self, value: Any) -> str:
        return str(value)

    def vocabulary(self) -> Vocabulary:
        environment, extensions = self.environment(), self.parser((), self.dialect).extensions
        return Vocabulary((*_STATEMENTS, *sorted(extensions)), _ranked(environment.filters), _ranked(environment.tests))

    def tags_in(self, line: str, open_tag: str) -> tuple[list[Token], str]:
        return tags_in(line, open_tag, self.dialect)

    def colours_in(self, tag: str) -> Iterable[Token]:
        # Pygments knows the usual delimiters only, so it gets those in place of the dialect's own.
        dialect = self.dialect
        start = next((start for start in dialect.tag_starts if tag.startswith(start)), "")
        end = next((end for end in (dialect.block_end_string, dialect.variable_end_string) if tag.endswith(end)), "")
        usual = "{%" if start == dialect.block_start_string else "{{"
        shift = len(start) - len(usual)
        for token in pygments_tokens(usual + tag[len(start) : len(tag) - len(end)], "jinja", _KINDS):
            yield Token(token.start + shift, min(token.end + shift, len(tag) - len(end)), token.kind)

    def literal(self, text: str) -> str:
        dialect = self.dialect
        starts = "|".join(map(re.escape, dialect.tag_starts))
        return re.sub(
            starts, lambda start: f"{dialect.variable_start_string} {start[0]!r} {dialect.variable_end_string}", text
        )

    def guarded(self, text: str) -> Iterator[str]:
        dialect = self.dialect

        def printed(part: str, before: str = "", after: str = "") -> str:
            quoted = part.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n")
            return f"{dialect.variable_start_string}{before} '{quoted}' {after}{dialect.variable_end_string}"

        first = max(1, len(text) - len(text.lstrip()))
        last = max(first, min(len(text) - 1, len(text.rstrip())))
        head, middle, tail = text[:first], text[first:last], text[last:]
        # A `-` goes on eating the spaces that the tag beside it ate before.
        for before, after in (("", ""), ("", "-"), ("-", ""), ("-", "-")):
            if tail and not before:
                yield self.literal(head + middle) + printed(tail, after=after)
            if tail and not after:
                yield printed(head, before) + self.literal(middle + tail)
            if tail:
                yield printed(head, before) + self.literal(middle) + printed(tail, after=after)
            yield printed(text, before, after)

    def file_ending(self) -> str:
        return "" if self.dialect.keep_trailing_newline else "\n"


def _ranked(names: Collection[str]) -> tuple[str, ...]:
    words = sorted(name for name in names if name.isidentifier())
    return tuple(dict.fromkeys([*(name for name in _COMMONEST if name in words), *words]))
