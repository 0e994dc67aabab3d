"""A kind of file that holds strings: all that the rest of the program asks of one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from workbench.containers.expressions import Definition, Literal
from workbench.containers.segments import Segment
from workbench.files.lines import line_start


class Edit(NamedTuple):
    """Replace `start:end` of a file with `text`."""

    start: int
    end: int
    text: str

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.text + text[self.end :]

    def indented(self, text: str, margin: str) -> "Edit":
        """The edit for lines that each start with a `margin` that isn't part of the string."""
        start, end, typed = self
        if end > start and text[end - 1] == "\n" and text.startswith(margin, end):
            end += len(margin)
        typed = re.sub(r"\n(?=[^\n])" if text[end : end + 1] == "\n" else r"\n(?!\n)", "\n" + margin, typed)
        before = text[line_start(text, start) : start]
        if margin.startswith(before) and (typed or text[end : end + 1])[:1] != "\n":
            typed = margin[len(before) :] + typed
        return Edit(start, end, typed)


class Fault(NamedTuple):
    """Where a file stops making sense in its language."""

    offset: int
    reason: str = ""


class Import(NamedTuple):
    """`name` is empty for the module itself."""

    module: str
    name: str


@dataclass
class Contents:
    """What one file defines. Code with a `fault` still has the strings of its sound statements."""

    definitions: dict[str, Definition] = field(default_factory=dict)  # by key
    constants: dict[str, Definition | None] = field(default_factory=dict)  # by dotted name; None if it is no string
    imports: dict[str, Import] = field(default_factory=dict)  # by the name that they have here
    star_imports: list[str] = field(default_factory=list)
    fault: Fault | None = None
    _counts: dict[str, int] = field(default_factory=dict)

    def add(self, definition: Definition, supersedes: bool = False) -> Definition:
        """Later strings with the same key get `~2`, `~3`; but one that `supersedes` takes the key for itself."""
        key = definition.key
        self._counts[key] = count = self._counts.get(key, 0) + 1
        if key in self.definitions:
            renamed = self.definitions.pop(key) if supersedes else definition
            renamed.key = f"{key}~{count}"
            self.definitions[renamed.key] = renamed
        self.definitions[definition.key] = definition
        return definition


class Container(Protocol):
    language: str  # as messages name it
    is_code: bool

    def read(self, text: str) -> Contents: ...

    def decode(self, path: str, text: str, literal: Literal) -> list[Segment]:
        """Raises `ValueError` for an escape that the language refuses."""

    def spellings(self, text: str, literal: Literal, edit: Edit, wanted: str) -> Iterator[Edit]:
        """Edits that may put `edit.text` into a literal, so that it reads `wanted`; the least intrusive first."""

    def files_of(self, module: str, importer: str) -> Iterable[str]:
        """The paths where an imported module may be, the likeliest first."""
