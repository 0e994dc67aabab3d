"""A container's string as a template at its file's own offsets."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

from workbench.containers.encoding import encode_edit
from workbench.containers.segments import Embedding, Segment
from workbench.containers.strings import read_string, text_if_public
from workbench.files.lines import line_at
from workbench.files.tree import Tree
from workbench.findings import Finding, Fix, Severity, TextEdit
from workbench.i18n import language, tr
from workbench.templating.contained.decoded_source import DecodedSource
from workbench.templating.dialects import UNRENDERED_RULE, Dialect
from workbench.templating.scan import Piece, Scan
from workbench.templating.source import Source


class ContainedSource(Source):
    """`path` and `text` are the container's, and `start:end` is the string's expression.

    The pieces of an embedded constant all stand at its name, so that they stay in order and in one file.
    """

    def __init__(self, tree: Tree, decoded: DecodedSource) -> None:
        self.decoded, self.string = decoded, decoded.string
        self.path, self.file = self.string.file, tree.read(self.string.file)
        self.text, self.dialect, self.syntax = self.file.text, decoded.dialect, decoded.syntax
        self.start, self.end = self.string.definition.start, self.string.definition.end
        self.pieces = tuple(self._in_own_file(piece) for piece in decoded.pieces)
        self._scan = Scan(self.pieces, decoded._scan.positions, decoded._scan.tags)
        self.skeleton, self.outline = decoded.skeleton, decoded.outline
        self.error = decoded.error and self.placed(decoded.error)

    def place(self, start: int, end: int) -> tuple[str, int, int]:
        """The file that spells a stretch of the decoded text, and where. It ends where another string begins."""
        segments = list(self.decoded.cut(start, max(end, start + 1)))
        if not segments:
            last = self.decoded.segments[-1] if self.decoded.segments else None
            return (last.file, last.end, last.end) if last else (self.path, self.start, self.end)
        first = segments[0]
        last_end = max(segment.end for segment in segments if segment.via == first.via)
        return first.file, first.start, last_end if start < end else first.start

    def placed(self, finding: Finding) -> Finding:
        """A finding in the decoded text, at its place in the container. Any other is returned as it is."""
        if finding.file != self.decoded.path:
            return finding
        file, start, end = self.place(finding.start, finding.end)
        line = line_at(self.string.texts[file] or "", start)
        return replace(finding, file=file, line=line, start=start, end=end, fix=self._placed_fix(finding.fix))

    def _placed_fix(self, fix: Fix | None) -> Fix | None:
        """Spelling one edit may rewrite the whole literal, so several are made as one."""
        if fix is None or any(edit.file != self.decoded.path for edit in fix.edits):
            return None
        start, end = min(edit.start for edit in fix.edits), max(edit.end for edit in fix.edits)
        typed = self.decoded.text[start:end]
        for edit in sorted(fix.edits, key=lambda edit: edit.start, reverse=True):
            typed = typed[: edit.start - start] + edit.text + typed[edit.end - start :]
        if len({(segment.via, segment.is_literal) for segment in self.decoded.cut(start, end)}) > 1:
            return None
        file, low, high = self.place(start, end)
        spelled = encode_edit(file, self.string.texts[file] or "", low, high, typed)
        return Fix(fix.label, (TextEdit(file, *spelled),)) if spelled else None

    def _in_own_file(self, piece: Piece) -> Piece:
        ranges = [_own_range(segment) for segment in self.decoded.cut(piece.start, max(piece.end, piece.start + 1))]
        if not ranges:
            return Piece(piece.kind, self.end, self.end)
        # The separator of a `join` stands before or after all that it joins.
        start = min(ranges[:2])[0] if ranges[1:] and ranges[0] > ranges[1] else ranges[0][0]
        return Piece(piece.kind, start, max(end for _, end in ranges))

    @cached_property
    def constants(self) -> list[tuple[Embedding, int]]:
        """Those that the string itself names, each with the site of the tag after its first character."""
        decoded, found = self.decoded, dict[Embedding, int]()
        for segment, start in zip(decoded.segments, decoded.starts, strict=False):
            if segment.via and segment.via[0] not in found:
                found[segment.via[0]] = bisect_left(decoded.tag_starts, start) + 1
        return list(found.items())

    def spells(self, offset: int) -> bool:
        """Whether an offset of the file lies in this string's expression, or in an item that it joins."""
        return self.start <= offset <= self.end or any(each.start <= offset <= each.end for each in self.pieces)

    def statement(self, site: int) -> str:
        return self.decoded.statement(site)

    def finding(self, site: int, rule: str, severity: Severity, message: str, remedy: str) -> Finding:
        return self.placed(self.decoded.finding(site, rule, severity, message, remedy))

    @cached_property
    def commented(self) -> tuple[tuple[str, int], ...]:
        return tuple((name, self._in_own_file(Piece("", at, at + 1)).start) for name, at in self.decoded.commented)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        return (*map(self.placed, self.decoded.findings), *self._doubts())

    def _doubts(self) -> Iterator[Finding]:
        if self.string.is_approximate:
            cause = tr("Packages differ in how dedent treats values and escapes, so this text is approximate.")
            remedy = tr("Compare it with a request that your program sent.")
            line = line_at(self.text, self.start)
            yield Finding(UNRENDERED_RULE, "hint", cause, remedy, self.path, line, self.start, self.start)


def _own_range(segment: Segment) -> tuple[int, int]:
    place = segment.via[0] if segment.via else segment
    return place.start, place.end


@lru_cache(maxsize=1024)
def _recent(entry: str, dialect: Dialect, language: str) -> list[ContainedSource]:
    return []


def read_contained(tree: Tree, entry: str, dialect: Dialect) -> ContainedSource:
    """Raises `WorkbenchError` if there is no such string, or if its statement is half typed."""
    recent = _recent(entry, dialect, language())
    for source in recent:
        if all(text_if_public(tree, path) == text for path, text in source.string.texts.items()):
            return source
    decoded = DecodedSource(read_string(tree, entry), dialect, recent[0].decoded if recent else None)
    recent[:] = [ContainedSource(tree, decoded), *recent][:3]
    return recent[0]
