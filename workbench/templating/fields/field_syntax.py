"""What the syntaxes without conditions share: a text is prose, escapes, and fields that print a slot."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from jinja2 import nodes

from workbench.findings import Finding
from workbench.templating.colours import Token
from workbench.templating.dialects import Dialect
from workbench.templating.environment import TracedEnvironment
from workbench.templating.fields.field_parser import FieldParser, field_tag
from workbench.templating.fields.filling import FieldEnvironment, filled_node, slot_node
from workbench.templating.scan import Piece, Scan, Tag
from workbench.templating.source import Source
from workbench.templating.syntax import Parsed, Vocabulary


class Field(NamedTuple):
    """A slot as it is written at `start:end`. Without a `name`, an escape, which prints its first character."""

    start: int
    end: int
    name: str = ""
    fault: str = ""  # why the real engine refuses it


class FieldSyntax:
    """As it stands, the syntax of a text that has no slots."""

    keeps_crlf = False
    lays_out_messages = False
    own_names: frozenset[str] = frozenset()
    commented_on_purpose: Mapping[str, str] = {}

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect

    def fields(self, text: str, start: int, end: int) -> Iterator[Field]:
        return iter(())

    def printed(self, written: str, name: str, numbers: Iterator[int]) -> nodes.Expr:
        """What a field prints. `numbers` counts the fields that have no name. Raises `ValueError`."""
        return filled_node(slot_node(name), written, name)

    def body_range(self, path: str, text: str) -> tuple[int, int]:
        return self.dialect.body_range(text)

    def scan(self, text: str, start: int, end: int) -> Scan:
        pieces: list[Piece] = []
        positions: list[int] = []
        tags: list[Tag] = []
        cursor = start
        for field in self.fields(text, start, end):
            if cursor < field.start:
                pieces.append(Piece("text", cursor, field.start))
            if field.name or field.fault:
                positions.append(len(pieces))
                tags.append(field_tag(text[field.start : field.end], field.name, field.fault))
            pieces.append(Piece("variable" if field.name or field.fault else "escape", field.start, field.end))
            cursor = field.end
        if cursor < end:
            pieces.append(Piece("text", cursor, end))
        return Scan(tuple(pieces), tuple(positions), tuple(tags))

    def parse(self, tags: Sequence[Tag]) -> Parsed:
        return FieldParser(tags, self.printed).parsed()

    def findings(self, source: Source) -> Iterable[Finding]:
        return ()

    def environment(self) -> TracedEnvironment:
        return FieldEnvironment(self.dialect)

    def spell(self, value: Any) -> str:
        return str(value)

    def vocabulary(self) -> Vocabulary:
        return Vocabulary((), (), ())

    def tags_in(self, line: str, open_tag: str) -> tuple[list[Token], str]:
        """A field never runs on from the line above. One that is half typed at the end is open, for completion."""
        typing = self.half_typed(line)
        fields = self.fields(line, 0, len(line) if typing is None else typing)
        tokens = [Token(f.start, f.end, "variable" if f.name else "comment") for f in fields if not f.fault]
        return (tokens, "") if typing is None else ([*tokens, Token(typing, len(line), "variable")], "variable")

    def half_typed(self, line: str) -> int | None:
        """Where the field starts whose name is being typed at the end of the line."""
        opens = self.dialect.variable_start_string
        start = line.rfind(opens) if self.dialect.has_slots else -1
        if start < 0 or not re.fullmatch(r" ?[\w.]*", line[start + len(opens) :]):
            return None
        escaped = any(f.start < start < f.end and not f.name and not f.fault for f in self.fields(line, 0, len(line)))
        return None if escaped else start

    def colours_in(self, tag: str) -> Iterable[Token]:
        return ()

    def literal(self, text: str) -> str:
        return text

    def guarded(self, text: str) -> Iterable[str]:
        return ()

    def file_ending(self) -> str:
        return ""
