"""The Markdown and XML-like tags of a rendered prompt: how each line is styled."""

import re
from itertools import pairwise

from workbench.files.prose import FENCE, XML_TAG

HEADING = re.compile(r"[ \t]{0,3}(#{1,6})[ \t]+(?=\S)")
_LEAD = re.compile(r"[ \t]*(?:>[ \t]?)*(?:[-*+](?=[ \t])|(?P<number>\d{1,9}[.)])(?=[ \t]))?")
_RULE = re.compile(r"[ \t]*[-*_=|:][-*_=|: \t]{2,}$")
_CODE = re.compile(r"(``?)(?!`).{1,300}?\1")
_STRONG = re.compile(r"\*\*(?=\S).{1,500}?(?<=\S)\*\*")
_EMPHASIS = re.compile(
    r"(?<![*\w])\*(?=[^\s*.,/])[^*]{1,300}(?<=[^\s/])\*(?![*\w])|(?<!\w)_[^\s_][^_]{0,300}(?<=\S)_(?!\w)"
)

Stretch = tuple[int, int, str]
Run = tuple[int, int, tuple[str, ...]]


def line_styles(line: str, fenced: bool = False) -> list[Stretch]:
    """Later stretches lie over earlier ones. A `sign` is markup, which stays visible but faint."""
    if fenced:
        return [(0, len(line), "fenced"), *([(0, len(line), "sign")] if FENCE.match(line) else [])]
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
    styles += [(*match.span(), "tag") for match in XML_TAG.finditer(prose)]
    for start, end, width in code:
        styles += _enclosed(start, end, width, "code")
    return styles


def start_of_item(line: str) -> int:
    """Where the words of a list item or a quotation begin; 0 for any other line."""
    lead = _LEAD.match(line)
    return len(line) - len(line[lead.end() :].lstrip(" \t")) if lead and lead[0].strip() else 0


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
