"""Nunjucks 3.2.4 as a `Syntax`. It gives Nunjucks's text or an error; only the editor's help is Jinja's."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from workbench.findings import Finding
from workbench.i18n import tr
from workbench.templating.environment import TracedEnvironment
from workbench.templating.jinja.jinja_syntax import Jinja
from workbench.templating.nunjucks import javascript
from workbench.templating.nunjucks.lexer import Lexer
from workbench.templating.nunjucks.nunjucks_parser import NunjucksParser
from workbench.templating.nunjucks.runtime import NunjucksEnvironment
from workbench.templating.scan import Scan, Tag
from workbench.templating.source import Source
from workbench.templating.syntax import Parsed, ParserNote, Vocabulary

_JINJA_ONLY_STATEMENTS = {"with", "endwith", "do", "break", "continue"}
_OWN_STATEMENTS = ("elseif", "switch", "case", "default", "endswitch", "verbatim", "endverbatim")


class Nunjucks(Jinja):
    keeps_crlf = True

    def scan(self, text: str, start: int, end: int) -> Scan:
        return Lexer(text, start, end, self.dialect, self.strips_late).scan()

    def strips_late(self, tag: Tag) -> bool:
        """Whether it takes a render to tell what this tag's `-` removes."""
        return False

    def parse(self, tags: Sequence[Tag]) -> Parsed:
        return NunjucksParser(tags).parsed()

    def findings(self, source: Source) -> Iterable[Finding]:
        for note in dict.fromkeys(source.skeleton.notes):
            if words := _explain(note):
                yield source.finding(note.site, "dialect-difference", "warning", *words)

    def environment(self) -> TracedEnvironment:
        return NunjucksEnvironment(self.dialect)

    def spell(self, value: Any) -> str:
        return javascript.spelled(value)

    def vocabulary(self) -> Vocabulary:
        statements, filters, tests = super().vocabulary()
        shared = (word for word in statements if word not in _JINJA_ONLY_STATEMENTS)
        return Vocabulary((*shared, *_OWN_STATEMENTS), filters, tests)

    def literal(self, text: str) -> str:
        """The end of a comment is an error in prose too."""
        dialect = self.dialect
        marks = "|".join(map(re.escape, (*dialect.tag_starts, dialect.comment_end_string)))
        return re.sub(
            marks, lambda mark: f"{dialect.variable_start_string} {mark[0]!r} {dialect.variable_end_string}", text
        )


def _explain(note: ParserNote) -> tuple[str, str] | None:
    """Habits from Jinja that Nunjucks accepts, and gives another meaning. The preview shows that meaning."""
    match note.kind:
        case "loop-filter":
            return tr("Nunjucks doesn't filter a loop's items by this if."), tr("Move the if inside the loop.")
        case "capital-true":
            return tr("In Nunjucks, True is an unset name, and so false."), tr("Write true.")
        case "tight-not":
            return tr("In Nunjucks, not applies only to the value right after it."), tr("Write not (…).")
        case "round-list":
            return tr("In Nunjucks, (a, b) is no list: it stands for b."), tr("Write [a, b].")
        case "attribute-test":
            cause = tr(
                "Nunjucks's {name} only asks whether the attribute is true, and ignores this test.", name=note.name
            )
            return cause, tr("Use a loop with an if inside.")
        case "named-argument":
            cause = tr("Nunjucks's {name} doesn't read arguments by name.", name=note.name)
            return cause, tr("Give them in order, without names.")
    return None
