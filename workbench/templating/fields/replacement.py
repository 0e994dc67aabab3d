"""Plain replacement as a `Syntax`: the program calls `replace("{name}", value)`, so any other brace is text."""

import re
from collections.abc import Iterator

from workbench.errors import UsageError
from workbench.i18n import tr
from workbench.templating.dialects import Dialect
from workbench.templating.fields.field_syntax import Field, FieldSyntax

_ANY_NAME = r"[^\W\d][\w-]*(?:\.[^\W\d][\w-]*)*"


class Replacement(FieldSyntax):
    def __init__(self, dialect: Dialect) -> None:
        super().__init__(dialect)
        opens, closes = map(re.escape, (dialect.variable_start_string, dialect.variable_end_string))
        if dialect.replaced:
            self._slot = re.compile(f"{opens}({'|'.join(map(re.escape, dialect.replaced))}){closes}")
        else:
            # `{ name }` is more likely code, but programs that look for any `{{name}}` allow spaces.
            space = " ?" if len(dialect.variable_start_string) > 1 else ""
            self._slot = re.compile(f"{opens}{space}({_ANY_NAME}){space}{closes}")

    def fields(self, text: str, start: int, end: int) -> Iterator[Field]:
        return (Field(*slot.span(), slot[1]) for slot in self._slot.finditer(text, start, end))

    def literal(self, text: str) -> str:
        """Raises `UsageError` for text that spells a slot: replacement has no escape."""
        if slot := self._slot.search(text):
            cause = tr("The program replaces {slot} wherever it stands, so it can't be sent as text.", slot=slot[0])
            raise UsageError(cause, tr("Spell it another way."))
        return text
