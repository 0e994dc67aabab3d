"""The lines that OpenClaw rescues from an AGENTS.md that is too long: headings, list items and lines with keywords."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from workbench.hosts.openclaw.js_text import head, length, one_line
from workbench.hosts.stack import join
from workbench.templating.traced_text import concat, plain

_LINE_CHARS = 240
_FENCE = re.compile(r"`{3,}|~{3,}")
_HEADING_OR_ITEM = re.compile(r"(#{1,6}|[-*+]|[0-9]+[.)]) ")
# To JavaScript a Chinese character ends a word, hence ASCII.
_URGENT = re.compile(
    r"\b(AGENTS\.md|scoped|required|must|never|do not|before subtree|security|secret|credential)\b"
    r"|🔴|禁止|嚴禁|不得|絕不|絕對不|切勿",
    re.IGNORECASE | re.ASCII,
)
_NOTABLE = re.compile(
    r"\b(owner|test|validation|command|commit|push|github|pr)\b|必須|務必|一律|紅線", re.IGNORECASE | re.ASCII
)


class Entry(NamedTuple):
    """A line, after the line of prose that stands just before it."""

    lines: tuple[slice, ...]  # in the file's text
    size: int
    is_urgent: bool


def entries_of(text: str) -> list[Entry]:
    entries: list[Entry] = []
    prose: Entry | None = None
    for found in re.finditer(r"^.*$", text, re.MULTILINE):
        kind, size = _judged(found[0])
        own = Entry((slice(*found.span()),), size, kind == "urgent")
        if kind == "break":
            prose = None
        elif kind != "prose":
            entries.append(
                own._replace(lines=prose.lines + own.lines, size=prose.size + 1 + own.size) if prose else own
            )
            prose = None
        else:
            prose = own
    return entries


@lru_cache(maxsize=4096)
def _judged(written: str) -> tuple[Literal["break", "urgent", "notable", "prose"], int]:
    """A line's kind and its length in the digest. A key changes only one line, so the others are remembered."""
    line = _shortened(written)
    if not line or _FENCE.match(line):
        return "break", 0
    if _URGENT.search(line):
        return "urgent", length(line)
    return "notable" if _HEADING_OR_ITEM.match(line) or _NOTABLE.search(line) else "prose", length(line)


def chosen(entries: Sequence[Entry], room: int) -> list[Entry]:
    """The urgent ones first, then the rest, passing over any that doesn't fit. In the file's order."""
    taken, used = [], -1  # the first needs no line end before it
    for entry in sorted(entries, key=lambda entry: not entry.is_urgent):
        if used + 1 + entry.size <= room:
            taken.append(entry)
            used += 1 + entry.size
    return sorted(taken, key=lambda entry: entry.lines[0].start)


def digest_text(text: str, entries: Sequence[Entry]) -> str:
    lines = (text[line] for entry in entries for line in entry.lines)
    return join("\n", (line if _is_tidy(plain(line)) else _shortened(line) for line in lines))


@lru_cache(maxsize=4096)
def _is_tidy(line: str) -> bool:
    return _shortened(line) == line


def _shortened(line: str) -> str:
    line = one_line(line)
    return line if length(line) <= _LINE_CHARS else concat([head(line, _LINE_CHARS - 1), "…"])
