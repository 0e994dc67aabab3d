"""One template file, lexed: it ties the sites of its Outline to offsets in its text."""

import re
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

from jinja2 import TemplateSyntaxError

from workbench.files.decoding import TextFile
from workbench.files.lines import line_at
from workbench.findings import Finding, Severity
from workbench.i18n import language
from workbench.templating.dialects import Dialect
from workbench.templating.scan import Piece, Scan, rescan_prose
from workbench.templating.skeleton import Skeleton, skeleton_of
from workbench.templating.syntax import syntax_of

_NAME = re.compile(r"[^\W\d]\w*(?:\.[^\W\d]\w*)*")


class Source:
    """`start:end` is the part of `text` that is rendered. If `error` is set, the outline is empty."""

    def __init__(self, path: str, file: TextFile, dialect: Dialect, earlier: "Source | None" = None) -> None:
        self.path, self.file, self.text, self.dialect = path, file, file.text, dialect
        self.syntax = syntax_of(dialect)
        self.start, self.end = self.syntax.body_range(path, self.text)
        self.error: Finding | None = None
        self._scan = Scan((), (), ())
        try:
            self._scan = (earlier and self._rescan(earlier)) or self._lexed()
        except TemplateSyntaxError as error:
            line = line_at(self.text, self.start) + error.lineno - 1
            start = sum(len(row) + 1 for row in self.text.split("\n")[: line - 1])
            end = start + len(self.text[start:].partition("\n")[0])
            self.error = self._syntax_error(error.message or "", line, start, end)
        self.pieces: tuple[Piece, ...] = self._scan.pieces
        self.skeleton: Skeleton = skeleton_of(path, self._scan.tags, dialect)
        self.outline = self.skeleton.outline
        if self.skeleton.failure:
            self.error = self.syntax_error(*self.skeleton.failure)

    def _lexed(self) -> Scan:
        return self.syntax.scan(self.text, self.start, self.end)

    def _rescan(self, earlier: "Source") -> Scan | None:
        if not earlier.error and earlier.start == self.start:
            same_end = len(earlier.text) - earlier.end == len(self.text) - self.end
            with suppress(TemplateSyntaxError):
                if same_end:
                    return rescan_prose(earlier._scan, earlier.text, self.text, self.start, self.end, self.syntax.scan)
        return None

    @property
    def sites(self) -> range:
        return range(1, len(self._scan.tags) + 1)

    def tag(self, site: int) -> Piece:
        """The tag at a site. The site after the last tag is the end of the template."""
        positions = self._scan.positions
        return self.pieces[positions[site - 1]] if 0 < site <= len(positions) else Piece("block", self.end, self.end)

    @cached_property
    def tag_starts(self) -> list[int]:
        """The offset of each tag, by `site - 1`."""
        return [self.pieces[index].start for index in self._scan.positions]

    def before(self, site: int) -> tuple[Piece, ...]:
        """The prose, comments and raw stretches between a site and the tag before it."""
        positions = self._scan.positions
        first = positions[site - 2] + 1 if site > 1 else 0
        return self.pieces[first : positions[site - 1] if site <= len(positions) else None]

    @cached_property
    def plain_prose(self) -> dict[int, tuple[str, int]]:
        """Site → the text before it and its offset, where that is one piece in a file whose line ends are all LF."""
        if self.file.endings:
            return {}
        text, pieces, found, previous = self.text, self.pieces, {}, -1
        for site, position in enumerate((*self._scan.positions, len(pieces)), 1):
            if position - previous == 2:
                kind, start, end = pieces[position - 1]
                if kind == "text" and start < end:
                    found[site] = text[start:end], start
            previous = position
        return found

    def line(self, site: int) -> int:
        return line_at(self.text, self.tag(site).start)

    def statement(self, site: int) -> str:
        """What a tag says, on one line, without its delimiters and its first word: the condition of an `if`."""
        tag, tokens = self.tag(site), self._scan.tags[site - 1]
        words = self.text[tag.start + len(tokens[0][1]) : tag.end - len(tokens[-1][1])]
        return " ".join(words.replace(tokens[1][1], "", 1).split())

    def value_at(self, site: int, value: Any) -> Any:
        """What the tag at a site prints for a value."""
        return value

    def finding(self, site: int, rule: str, severity: Severity, message: str, remedy: str) -> Finding:
        tag = self.tag(site)
        return Finding(rule, severity, message, remedy, self.path, self.line(site), tag.start, tag.end)

    def syntax_error(self, site: int, message: str) -> Finding:
        tag = self.tag(min(site, len(self.sites)))
        return self._syntax_error(message, line_at(self.text, tag.start), tag.start, tag.end)

    def _syntax_error(self, message: str, line: int, start: int, end: int) -> Finding:
        cause, remedy = self.dialect.syntax_error(message)
        return Finding("syntax", "error", cause, remedy, self.path, line, start, end)

    @cached_property
    def commented(self) -> tuple[tuple[str, int], ...]:
        """The names that tags inside comments would print, each with its tag's offset."""
        opens, found = self.dialect.variable_start_string, []
        for kind, start, end in self.pieces:
            while kind == "comment" and (start := self.text.find(opens, start + 1, end)) >= 0:
                inside = self.text[start + len(opens) : min(end, start + 200)]
                if self.dialect.variable_end_string in inside and (name := _NAME.match(inside.lstrip("-+ \t\n"))):
                    found.append((name[0], start))
        return tuple(found)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        return () if self.error else tuple(self.syntax.findings(self))


@lru_cache(maxsize=4096)
def _recent(path: str, dialect: Dialect, language: str) -> list[Source]:
    return []


def known_source(path: str, file: TextFile, dialect: Dialect) -> Source | None:
    return next(
        (known for known in _recent(path, dialect, language()) if known.file is file or known.file == file), None
    )


def read_source(path: str, file: TextFile, dialect: Dialect) -> Source:
    """A few are kept for each file, and an edit to prose reuses the latest one's scan."""
    recent = _recent(path, dialect, language())
    source = known_source(path, file, dialect) or Source(path, file, dialect, recent[0] if recent else None)
    if not recent or recent[0] is not source:
        recent[:] = [source, *(known for known in recent if known is not source)][:3]
    return source
