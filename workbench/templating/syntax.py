"""How a text marks its slots and conditions: all that the engine and the editor ask of a syntax.

A syntax scans text into pieces and parses its tags to Jinja's nodes. Tracing, outlines, Why, the matrix and diffs
work from those.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from workbench.findings import Finding
from workbench.templating.colours import Token
from workbench.templating.dialects import Dialect
from workbench.templating.scan import Scan, Tag

if TYPE_CHECKING:
    from jinja2 import nodes

    from workbench.templating.environment import TracedEnvironment
    from workbench.templating.source import Source


class ParserNote(NamedTuple):
    """Something that a parser noticed at a site, for the same syntax's `findings`."""

    site: int
    kind: str
    name: str = ""


class Parsed(NamedTuple):
    template: "nodes.Template"  # every `lineno` is a site, and a `TemplateData` stands for the prose before it
    chains: dict[int, tuple[int, ...]]  # each `if` and `for` → the sites of its arms and of its end tag
    notes: tuple[ParserNote, ...] = ()


class Vocabulary(NamedTuple):
    """What the editor may offer inside a tag, the commonest first."""

    statements: tuple[str, ...]
    filters: tuple[str, ...]
    tests: tuple[str, ...]


class Syntax(Protocol):
    """Made from a dialect, whose options it follows."""

    keeps_crlf: bool  # a CRLF in prose reaches the output as it is
    lays_out_messages: bool  # the output is a whole conversation in a model's own format, and no prose
    own_names: frozenset[str]  # the syntax defines these, so they are no slots
    commented_on_purpose: Mapping[str, str]  # a slot that is meant to stand in a comment → why

    # Reading

    def body_range(self, path: str, text: str) -> tuple[int, int]:
        """The part of a file that is rendered."""

    def scan(self, text: str, start: int, end: int) -> Scan:
        """Raises `TemplateSyntaxError`, with lines counted from `start`."""

    def parse(self, tags: Sequence[Tag]) -> Parsed:
        """Raises `TemplateSyntaxError`, whose `lineno` is a site."""

    def findings(self, source: "Source") -> Iterable[Finding]:
        """Where a template that parses does something that its author wouldn't expect."""

    # Rendering

    def environment(self) -> "TracedEnvironment":
        """A new one, with the syntax's filters, tests and rules for values."""

    def spell(self, value: Any) -> str:
        """A value as a tag prints it."""

    # Editing

    def vocabulary(self) -> Vocabulary: ...

    def tags_in(self, line: str, open_tag: str) -> tuple[list[Token], str]:
        """One line's tags, given the kind that is open at its start; and the kind that is open at its end."""

    def colours_in(self, tag: str) -> Iterable[Token]:
        """The keywords, strings and numbers inside one of those."""

    def literal(self, text: str) -> str:
        """What to write so that exactly this text is printed."""

    def guarded(self, text: str) -> Iterable[str]:
        """Other spellings of the text, for where a tag beside it would eat its spaces or join with its ends."""

    def file_ending(self) -> str:
        """What may follow a fragment's text without being printed."""


@lru_cache(maxsize=64)
def syntax_of(dialect: Dialect) -> Syntax:
    return dialect.syntax(dialect)
