"""A container's string as its program holds it, lexed, with a tag for each hole and conditional."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from typing import Any

from jinja2 import TemplateSyntaxError, Undefined

from workbench.containers.segments import Segment, keep, text_of
from workbench.containers.strings import ContainedString
from workbench.files.decoding import TextFile
from workbench.templating.contained.hole_tags import condition_of, is_computed, slot_name, tag_of
from workbench.templating.dialects import Dialect
from workbench.templating.placeholders import is_made_up
from workbench.templating.scan import Piece, Scan, Tag
from workbench.templating.source import Source
from workbench.templating.syntax import syntax_of
from workbench.templating.traced_text import Traced, from_origin


class DecodedSource(Source):
    """Its path is the entry, and its offsets count in the decoded text, which `segments` tile."""

    def __init__(self, string: ContainedString, dialect: Dialect, earlier: "DecodedSource | None") -> None:
        self.string = string
        # What `strip` and `dedent` take depends on the values in the holes, but not on those of a later `format`.
        trims_last = string.has_holes and string.trims and not _has_tags(string.text, dialect)
        self.last_trims = string.trims if trims_last else ()
        self.segments = _with_line_ends_of(dialect, string.untrimmed if trims_last else string.segments)
        self.starts = list(accumulate((len(segment.text) for segment in self.segments), initial=0))
        self._marks = [self.starts[index] for index, each in enumerate(self.segments) if not each.is_literal]
        has_holes = self._marks or (earlier and earlier._marks)
        super().__init__(string.entry, TextFile(text_of(self.segments)), dialect, None if has_holes else earlier)

    def index_at(self, offset: int) -> int:
        """Of the segment that holds an offset; the last for the end of the text."""
        return min(bisect_right(self.starts, offset), len(self.segments)) - 1

    def cut(self, start: int, end: int) -> Iterator[Segment]:
        """The segments of `text[start:end]`."""
        for index in range(self.index_at(start), len(self.segments)) if start < end else ():
            segment, first = self.segments[index], self.starts[index]
            if first >= end:
                return
            is_whole = start <= first and first + len(segment.text) <= end
            yield segment if is_whole else segment.part(max(0, start - first), min(end - first, len(segment.text)))

    @cached_property
    def holes(self) -> dict[int, Segment]:
        """By site: the holes and conditionals of the code."""
        found = ((site, self.segments[self.index_at(start)]) for site, start in enumerate(self.tag_starts, 1))
        return {site: segment for site, segment in found if not segment.is_literal}

    def statement(self, site: int) -> str:
        if hole := self.holes.get(site):
            return condition_of(hole) if hole.kind == "if" else hole.expression
        return super().statement(site)

    def value_at(self, site: int, value: Any) -> Any:
        """A hole without a value stays in sight, as it is written."""
        hole = self.holes.get(site)
        if hole is None:
            return value
        unset = f"{{{slot_name(hole.expression)}}}"
        is_sample = isinstance(value, Traced) and [part.kind for part in value._parts] == ["sample"]
        if isinstance(value, Undefined) or (is_sample and value == unset):
            written = (self.string.texts[hole.file] or "")[hole.start : hole.end]
            is_braced = written.startswith(("{", "${")) and not is_computed(hole)
            return from_origin(written if is_braced else f"{{{hole.expression}}}", "sample")
        if isinstance(value, bool) and not hole.file.lower().endswith(".py"):
            return str(value).lower()
        return _converted(value, hole) if hole.conversion and not is_made_up(value) else value

    def _lexed(self) -> Scan:
        scan = super()._lexed()
        if not self._marks:
            return scan
        own_tags = dict(zip(scan.positions, scan.tags, strict=True))
        found: list[tuple[Piece, Tag | None]] = []
        for index, piece in enumerate(scan.pieces):
            if piece.kind != "text":
                found.append((piece, own_tags.get(index)))
                continue
            start = piece.start
            for mark in self._marks[bisect_left(self._marks, start) : bisect_left(self._marks, piece.end)]:
                segment = self.segments[self.index_at(mark)]
                kind = "variable" if segment.kind == "hole" else "block"
                found += [(Piece("text", start, mark), None), (Piece(kind, mark, mark + 1), tag_of(segment))]
                start = mark + 1
            found.append((Piece("text", start, piece.end), None))
        found = [(piece, tag) for piece, tag in found if piece.start < piece.end]
        positions = tuple(index for index, (_, tag) in enumerate(found) if tag)
        return Scan(tuple(piece for piece, _ in found), positions, tuple(tag for _, tag in found if tag))


def _has_tags(text: str, dialect: Dialect) -> bool:
    with suppress(TemplateSyntaxError):
        return bool(syntax_of(dialect).scan(text, 0, len(text)).tags)
    return True


def _with_line_ends_of(dialect: Dialect, segments: Sequence[Segment]) -> Sequence[Segment]:
    """Jinja reads `\\r\\n` and `\\r` as `\\n`, even where the string spells them with escapes."""
    text = text_of(segments)
    if "\r" not in text or syntax_of(dialect).scan("a\r\nb", 0, 4).pieces[-1].end == 4:
        return segments
    edges = [0, *(edge for found in re.finditer(r"\r(?=\n)", text) for edge in found.span()), len(text)]
    kept = keep(segments, zip(edges[::2], edges[1::2], strict=True))
    return [segment._replace(text=segment.text.replace("\r", "\n")) for segment in kept]


def _converted(value: Any, hole: Segment) -> Any:
    """As an f-string's `=`, `!r` and `:spec` would. A spec that doesn't fit the value leaves it as it is."""
    found = re.fullmatch(r"(=\s*)?(?:!([rsa]))?(?::(.*))?", hole.conversion, re.DOTALL)
    if found is None:
        return value
    equals, flag, spec = found.groups()
    value = {"r": repr, "a": ascii, "s": str}[flag or "r"](value) if flag or (equals and not spec) else value
    for kind in (lambda same: same, int, float) if spec else ():
        with suppress(ValueError, TypeError):
            value = format(kind(value), spec)
            break
    return f"{hole.expression}{equals}{value}" if equals else value
