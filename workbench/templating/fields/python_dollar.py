"""Python's `string.Template` as a `Syntax`: `$name`, `${name}` and `$$`."""

import re
from collections.abc import Iterator
from string import Template

from workbench.templating.fields.field_syntax import Field, FieldSyntax


class PythonDollar(FieldSyntax):
    """As `safe_substitute`; with `strict_undefined`, as `substitute`, which also refuses a `$` that starts nothing."""

    def fields(self, text: str, start: int, end: int) -> Iterator[Field]:
        for mark in Template.pattern.finditer(text, start, end):
            if mark["invalid"] is None:
                yield Field(*mark.span(), mark["named"] or mark["braced"] or "")
            elif self.dialect.strict_undefined:
                yield Field(*mark.span(), fault="invalid placeholder")

    def half_typed(self, line: str) -> int | None:
        typing = re.search(r"(?<!\$)(?:\$\$)*(\$\{?\w*)$", line[-200:], re.ASCII)
        return len(line) - len(typing[1]) if typing else None

    def literal(self, text: str) -> str:
        return text.replace("$", "$$")
