"""What `strip`, `dedent` and their kin keep of a text."""

import os.path
import re

from workbench.containers.expressions import Trim

DEDENTS = ("dedent", "cleandoc", "unindent")
_INDENT = re.compile(r"^[ \t]*(?=[^ \t\n])", re.MULTILINE)


def kept_ranges(trim: Trim, text: str) -> list[tuple[int, int]]:
    if trim.name not in DEDENTS:
        start = 0 if trim.name == "rstrip" else len(text) - len(text.lstrip(trim.characters))
        return [(start, len(text) if trim.name == "lstrip" else len(text.rstrip(trim.characters)))]
    width, ranges = len(margin_of(trim, text)), []
    for line in re.finditer(r"[^\n]*\n?", text):
        indent = len(line[0]) - len(line[0].lstrip(" \t"))
        is_blank = not line[0].strip(" \t\n")
        drops_all = (trim.name == "dedent" and is_blank) or (trim.name == "cleandoc" and not line.start())
        ranges.append((line.start() + (indent if drops_all else min(indent, width)), line.end()))
    if trim.name == "dedent":
        return ranges
    edge = "\n" if trim.name == "cleandoc" else None
    filled = [(low, high) for low, high in ranges if text[low:high].strip(edge)]
    if not filled:
        return []
    first, last = filled[0], filled[-1]
    start = first[1] - len(text[slice(*first)].lstrip(edge))
    end = last[0] + len(text[slice(*last)].rstrip(edge))
    return [(max(low, start), min(high, end)) for low, high in ranges if low < end and high > start]


def margin_of(trim: Trim, text: str) -> str:
    """The indentation that is taken off each line.

    `dedent` is textwrap's, `cleandoc` is inspect's, and `unindent` is the `dedent` tag of JavaScript.
    """
    indents = _INDENT.findall(text.partition("\n")[2] if trim.name == "cleandoc" else text)
    if trim.name == "dedent":
        return str(os.path.commonprefix(indents))  # noqa: RUF071 (these are no paths)
    return str(min(filter(None, indents) if trim.name == "unindent" else indents, key=len, default=""))
