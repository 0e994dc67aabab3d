"""A syntax that is recognised, but not rendered: its text is shown as it is written, and says so."""

import re
from collections.abc import Iterable
from functools import cached_property

from workbench.files.lines import line_at
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.templating.colours import Token
from workbench.templating.dialects import UNRENDERED_RULE
from workbench.templating.fields.field_syntax import FieldSyntax
from workbench.templating.source import Source


class Unrendered(FieldSyntax):
    @cached_property
    def _tag(self) -> re.Pattern[str]:
        dialect = self.dialect
        pairs = (
            (dialect.variable_start_string, dialect.variable_end_string),
            (dialect.block_start_string, dialect.block_end_string),
        )
        return re.compile("|".join(f"{re.escape(opens)}.{{0,500}}?{re.escape(closes)}" for opens, closes in pairs))

    def findings(self, source: Source) -> Iterable[Finding]:
        tag = self._tag.search(source.text, source.start, source.end)
        start, end = tag.span() if tag else (source.start, source.start)
        cause = tr("Not rendered: this is {syntax}, so it is shown as it is written.", syntax=tr(self.dialect.title))
        remedy = tr("Counts, checks and diffs see its tags as text, not what your program makes of them.")
        yield Finding(UNRENDERED_RULE, "warning", cause, remedy, source.path, line_at(source.text, start), start, end)

    def tags_in(self, line: str, open_tag: str) -> tuple[list[Token], str]:
        return [Token(*tag.span(), "tag") for tag in self._tag.finditer(line)], ""
