"""Making a finding at a stretch of a file, or at the source of a stretch of output."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, TypeVar

from workbench.checks.rules import RULES
from workbench.files.lines import line_at
from workbench.files.tree import Tree
from workbench.findings import Finding, Fix, TextEdit
from workbench.templating.spans import Span, span_at

T = TypeVar("T")


class Replacement(NamedTuple):
    """A fix that puts `text` in the place of its hit."""

    label: str
    text: str


@dataclass(frozen=True)
class Hit:
    """A finding in some text whose source isn't known yet."""

    rule: str
    start: int
    end: int
    message: str
    remedy: str
    fix: Replacement | None = None


def first_few(found: Iterable[T]) -> Iterator[T]:
    """Past a hundred of one kind in one text, more findings tell nothing and only slow the window."""
    return islice(found, 100)


def about(rule: str, message: str, remedy: str, file: str = "") -> Finding:
    """A finding about a whole file, or the whole workspace."""
    return Finding(rule, RULES[rule].severity, message, remedy, file)


def in_file(hit: Hit, file: str, text: str) -> Finding:
    fix = Fix(hit.fix.label, (TextEdit(file, hit.start, hit.end, hit.fix.text),)) if hit.fix else None
    line = line_at(text, hit.start)
    return Finding(hit.rule, RULES[hit.rule].severity, hit.message, hit.remedy, file, line, hit.start, hit.end, fix)


def in_output(hit: Hit, spans: Sequence[Span], tree: Tree) -> Finding:
    """The fix is kept only where one verbatim stretch of a file holds the whole hit."""
    span = span_at(spans, hit.start)
    text = tree.text(span.file) if span and span.file else None
    if span is None or text is None:
        return about(hit.rule, hit.message, hit.remedy)
    verbatim = span.kind == "text"
    start = span.source_offset(hit.start)
    end = min(len(text), span.source_offset(min(hit.end, span.end)))
    fix = hit.fix if verbatim and hit.end <= span.end else None
    return in_file(Hit(hit.rule, start, end, hit.message, hit.remedy, fix), span.file, text)


def excerpt(text: str, length: int = 48) -> str:
    """The beginning of some text, on one line."""
    text = " ".join(text[: length * 8].split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
