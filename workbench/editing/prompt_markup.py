"""The Markdown and XML-like tags of a rendered prompt: where its fences are, and how each line is styled."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import itemgetter

# Prompts indent fences freely and wrap them in XML-like tags, where a Markdown parser sees no fence.
_FENCE = re.compile(r"[ \t>]*(?:(?:[-*]|\d+\.)[ \t]+)?(`{3,}|~{3,})([^`\n]*)$", re.MULTILINE)
HEADING = re.compile(r"[ \t]{0,3}(#{1,6})[ \t]+(?=\S)")
TAG = re.compile(r"<(/?)([^\W\d][\w:.-]{0,60}+)(?:[ \t=][^<>\n]{0,300})?/?>")
_LEAD = re.compile(r"[ \t]*(?:>[ \t]?)*(?:[-*+](?=[ \t])|(?P<number>\d{1,9}[.)])(?=[ \t]))?")
_RULE = re.compile(r"[ \t]*[-*_=|:][-*_=|: \t]{2,}$")
_CODE = re.compile(r"(``?)(?!`).{1,300}?\1")
_STRONG = re.compile(r"\*\*(?=\S).{1,500}?(?<=\S)\*\*")
_EMPHASIS = re.compile(
    r"(?<![*\w])\*(?=[^\s*.,/])[^*]{1,300}(?<=[^\s/])\*(?![*\w])|(?<!\w)_[^\s_][^_]{0,300}(?<=\S)_(?!\w)"
)

Stretch = tuple[int, int, str]
Run = tuple[int, int, tuple[str, ...]]


def fenced_blocks(text: str) -> list[tuple[int, int]]:
    """Each closed block of code, from the start of its first fence's line to the end of its last."""
    blocks, opening = [], None
    for start in sorted({*_lines_with(text, "```"), *_lines_with(text, "~~~")}):
        if not (fence := _FENCE.match(text, start)):
            continue
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            blocks.append((opening.start(), fence.end()))
            opening = None
    return blocks


def is_within(blocks: Sequence[tuple[int, int]], offset: int) -> bool:
    index = bisect_right(blocks, offset, key=itemgetter(0))
    return index > 0 and offset <= blocks[index - 1][1]


def _lines_with(text: str, sought: str) -> Iterator[int]:
    """This runs at every key, and looking for one character is many times quicker than a pattern."""
    at = text.find(sought) if sought[0] in text else -1
    while at >= 0:
        yield text.rfind("\n", 0, at) + 1
        end = text.find("\n", at)
        at = text.find(sought, end) if end >= 0 else -1


def line_styles(line: str, fenced: bool = False) -> list[Stretch]:
    """Later stretches lie over earlier ones. A `sign` is markup, which stays visible but faint."""
    if fenced:
        return [(0, len(line), "fenced"), *([(0, len(line), "sign")] if _FENCE.match(line) else [])]
    if _RULE.match(line):
        return [(0, len(line), "sign")]
    styles: list[Stretch] = []
    if heading := HEADING.match(line):
        styles += [(0, len(line), f"heading{min(len(heading[1]), 3)}"), (0, heading.end(), "sign")]
    elif (lead := _LEAD.match(line)) and lead[0].strip():
        styles.append((0, lead.end(), "number" if lead["number"] else "sign"))
    code = [(match.start(), match.end(), len(match[1])) for match in _CODE.finditer(line)]
    prose = _CODE.sub(lambda match: "x" * len(match[0]), line) if code else line
    if "*" in prose or "_" in prose:
        for pattern, style, width in ((_STRONG, "strong", 2), (_EMPHASIS, "emphasis", 1)):
            for match in pattern.finditer(prose):
                styles += _enclosed(*match.span(), width, style)
    styles += [(*match.span(), "tag") for match in TAG.finditer(prose)]
    for start, end, width in code:
        styles += _enclosed(start, end, width, "code")
    return styles


def _enclosed(start: int, end: int, width: int, style: str) -> list[Stretch]:
    return [(start, end, style), (start, start + width, "sign"), (end - width, end, "sign")]


def flattened(stretches: list[Stretch], length: int) -> list[Run]:
    """Runs that tile a line, each with the styles that lie over it, lowest first."""
    edges = sorted({0, length, *(edge for start, end, _ in stretches for edge in (start, end))})
    number = {edge: index for index, edge in enumerate(edges)}
    styles: list[tuple[str, ...]] = [()] * len(edges)
    for start, end, style in stretches:
        for index in range(number[start], number[end]):
            styles[index] += (style,)
    return [(start, end, own) for (start, end), own in zip(pairwise(edges), styles, strict=False)]
