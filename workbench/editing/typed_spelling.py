"""How typed text has to be written in its file, so that the model gets exactly that text."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from workbench.errors import UsageError
from workbench.files.entry_names import is_container
from workbench.findings import TextEdit, apply_edits
from workbench.templating.dialects import Dialect
from workbench.templating.syntax import syntax_of


class Stretch(NamedTuple):
    """`start:end` of a file is to print `text`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Rewrite:
    """An edit of one file, before its spelling is settled."""

    file: str
    source: str
    dialect: Dialect | None  # None if the file is no template
    in_string: bool  # the text is that of a string in a container
    narrow: tuple[Stretch, ...]  # in order; tags lie between them
    wide: tuple[Stretch, ...]  # the same edit, with the spaces and marks round it
    expected: tuple[str, ...]  # the messages afterwards

    def as_typed(self) -> str | None:
        """The file's new text, unless something in it or beside it could be read as a tag, or as code."""
        if is_container(self.file):
            return None
        for start, end, text in self.narrow:
            window = self.source[max(0, start - 1) : start] + text + self.source[end : end + 1]
            if self.dialect and syntax_of(self.dialect).literal(window) != window:
                return None
        return _spliced(self.source, self.narrow)

    def spellings(self, dialect: Dialect) -> Iterator[str]:
        """The file's new text in every spelling that may be right, the plainest first."""
        if is_container(self.file):
            yield from filter(None, map(self._encoded, self._in_syntax(dialect)))
        # A data file may also be sent whole.
        if not self.in_string:
            yield from (_spliced(self.source, stretches) for stretches in self._in_syntax(dialect))

    def _in_syntax(self, dialect: Dialect) -> Iterator[Sequence[Stretch]]:
        syntax = syntax_of(dialect)
        if not self.dialect:
            yield self.narrow
        escaped = []
        for plain in (self.narrow, self.wide):
            with suppress(UsageError):
                literal = [stretch._replace(text=syntax.literal(stretch.text)) for stretch in plain]
                escaped.append((plain, literal))
                yield literal
        # Between `raw` tags, nothing needs escaping.
        yield self.narrow
        for plain, literal in escaped:
            for index, stretch in enumerate(plain):
                for spelling in syntax.guarded(stretch.text):
                    yield [*literal[:index], stretch._replace(text=spelling), *literal[index + 1 :]]

    def _encoded(self, stretches: Sequence[Stretch]) -> str | None:
        from workbench.containers.encoding import encode_edit

        text = self.source
        for stretch in reversed(stretches):
            if (edit := encode_edit(self.file, text, *stretch)) is None:
                return None
            text = edit.applied_to(text)
        return text


def _spliced(text: str, stretches: Sequence[Stretch]) -> str:
    return apply_edits(text, [TextEdit("", *stretch) for stretch in stretches])


def sent_texts(texts: Iterable[str]) -> tuple[str, ...]:
    """Messages as they are compared: a typed line break is saved as the file's others are."""
    return tuple(with_lf(text) for text in texts if text)


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n") if "\r" in text else text  # one character is found far sooner than two
