"""Cutting a Markdown text into a `Persona`. Any text can be cut, and no character is lost."""

import re
from dataclasses import replace
from functools import cache, lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from workbench.files.headers import body_start
from workbench.personas.persona import MARKER, Card, Persona, Row

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LABEL = re.compile(r"(\*\*|__)[^*_\s][^*\n]{0,60}?(?:[:：]\1|\1[:：])[ \t]*")
_HASHES = re.compile(r"([ \t]*#+[ \t]*)(.*?)((?<![ \t])[ \t]+#+)?")
_BLANK_LINES = re.compile(r"(?:[ \t]*\n)*(?:[ \t]+\Z)?")
_TAG_LINE = re.compile(r"\{%|\{#|</?[\w-]+>\s*$")
_SPACE = " \t\n"


class _Start(NamedTuple):
    """`level` is a heading's level, or an item's depth."""

    kind: str
    level: int = 0


@lru_cache(maxsize=16)
def parse(text: str) -> Persona:
    head = text[: body_start(text)]
    blank = _BLANK_LINES.match(text, len(head))
    gap = blank[0] if blank else ""
    body = text[len(head) + len(gap) :]
    lines = body.split("\n")
    offsets = [0, *accumulate(len(line) + 1 for line in lines)]
    starts = sorted(_starts(body, lines).items())
    cards: list[tuple[Card, list[Row]]] = []
    for (line, start), following in zip(starts, [*(line for line, _ in starts[1:]), len(lines)], strict=False):
        piece = body[offsets[line] : offsets[following]]
        if start.kind == "heading":
            cards.append((_card(piece, start.level), []))
            continue
        if not cards:
            cards.append((Card(), []))
        cards[-1][1].append(_row(piece, start))
    return Persona(head, gap, tuple(replace(card, rows=tuple(rows)) for card, rows in cards) or (Card(),))


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # In a prompt, `<persona>` is a delimiter, and the headings inside it are still headings.
    return MarkdownIt("commonmark").enable("table").disable(["html_block", "reference", "inline", "text_join"])


def _starts(body: str, lines: list[str]) -> dict[int, _Start]:
    """The lines on which a heading or a row begins."""
    starts = {0: _Start("text")} if body else {}
    depth = quotes = 0
    previous = ""
    for token in _markdown().parse(body.replace("\r", " ")):
        quotes += token.nesting if token.tag == "blockquote" else 0
        depth += token.nesting if token.tag == "li" else 0
        if token.map is None or token.nesting < 0 or token.type == "inline":
            continue
        first, last = token.map
        if token.tag == "li":
            if not quotes and MARKER.match(lines[first]) and starts.get(first, _Start("")).kind != "item":
                starts[first], previous = _Start("item", depth - 1), "item"
        elif token.level == 0 and token.type == "heading_open":
            starts[first], previous = _Start("heading", int(token.tag[1])), "heading"
        elif token.level == 0 and token.tag not in ("ul", "ol"):
            kind = "code" if token.tag in ("code", "table") or lines[first].startswith(("{%", "{#")) else "text"
            if kind == "code" or previous != "text":
                starts[first] = _Start(kind)
            previous = kind
        elif token.type == "paragraph_open" and depth and not quotes:
            # Markdown reads a tag under a list as part of the last item, but it mustn't move with that item.
            tag = next((line for line in range(first + 1, last) if _TAG_LINE.match(lines[line])), 0)
            if tag:
                starts[tag], previous = _Start("code"), "code"
    return starts


def _card(piece: str, level: int) -> Card:
    heading = piece.rstrip(_SPACE)
    if hashes := _HASHES.fullmatch(heading):
        return Card(hashes[2], level, hashes[1], hashes[3] or "", piece[len(heading) :])
    title = heading.rpartition("\n")[0]
    return Card(title, level, "", heading[len(title) :], piece[len(heading) :])


def _row(piece: str, start: _Start) -> Row:
    marker = MARKER.match(piece) if start.kind == "item" else None
    if not marker:
        value = piece.rstrip(_SPACE)
        return Row("code" if start.kind == "code" else "text", value, gap=piece[len(value) :])
    label = _LABEL.match(piece, marker.end())
    rest = piece[(label or marker).end() :]
    value = rest.rstrip(_SPACE)
    further = [len(line) - len(line.lstrip(" ")) for line in value.split("\n")[1:] if line]
    # A line of spaces alone would come back empty, so it keeps one of them.
    further += [len(line) - 1 for line in value.split("\n")[1:] if line and not line.strip(" ")]
    margin = min([max(marker.end(), marker.end(2) + 1), *further])
    shown = value.replace("\n" + " " * margin, "\n")
    return Row("item", shown, marker[0], label[0] if label else "", margin, rest[len(value) :], start.level)
