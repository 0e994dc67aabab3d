"""Nunjucks as a `Syntax`: Jinja's tags, with JavaScript's values."""

from collections.abc import Iterable
from typing import Any

from workbench.findings import Finding
from workbench.i18n import tr
from workbench.templating.environment import TracedEnvironment
from workbench.templating.jinja.jinja_syntax import Jinja
from workbench.templating.nunjucks import javascript
from workbench.templating.nunjucks.library import JINJA_ONLY_FILTERS, JINJA_ONLY_TESTS
from workbench.templating.nunjucks.nunjucks_parser import NunjucksParser
from workbench.templating.nunjucks.runtime import NunjucksEnvironment
from workbench.templating.source import Source
from workbench.templating.syntax import ParserNote, Vocabulary

_JINJA_ONLY_STATEMENTS = {"with", "endwith"}


class Nunjucks(Jinja):
    keeps_crlf = True
    parser = NunjucksParser

    def findings(self, source: Source) -> Iterable[Finding]:
        calls = [call for call in source.outline.calls if call.kind == "filter" and call.name in JINJA_ONLY_FILTERS]
        for note in [*source.skeleton.notes, *(ParserNote(call.site, "missing", call.name) for call in calls)]:
            if words := _explain(note):
                yield source.finding(note.site, "dialect-difference", "warning", *words)

    def environment(self) -> TracedEnvironment:
        return NunjucksEnvironment(self.dialect)

    def spell(self, value: Any) -> str:
        return javascript.spelled(value)

    def vocabulary(self) -> Vocabulary:
        statements, filters, tests = super().vocabulary()
        return Vocabulary(
            (*(word for word in statements if word not in _JINJA_ONLY_STATEMENTS), "elseif"),
            tuple(name for name in filters if name not in JINJA_ONLY_FILTERS),
            tuple(name for name in tests if name not in JINJA_ONLY_TESTS),
        )


def _explain(note: ParserNote) -> tuple[str, str] | None:
    match note.kind:
        case "missing":
            cause = tr("Nunjucks has no {name}, so it fails here; the preview doesn't.", name=note.name)
            return cause, tr("Write it another way.")
        case "loop-filter":
            cause = tr("Nunjucks doesn't filter a loop's items by this if; the preview does.")
            return cause, tr("Move the if inside the loop.")
        case "loop-set":
            cause = tr(
                "In Nunjucks, {name} keeps this value after the loop; in the preview it doesn't.", name=note.name
            )
            return cause, tr("Compute it with a filter, or use another name.")
        case "capital-true":
            return tr("In Nunjucks, True is an unset name, and so false."), tr("Write true.")
    return None
