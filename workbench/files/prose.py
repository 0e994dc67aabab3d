"""Telling prose from code, and measuring it alike in Chinese and English."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter

from workbench.files.lines import line_start

# Prompts indent fences freely and wrap them in XML-like tags, where a Markdown parser sees no fence.
FENCE = re.compile(r"^[ \t>]*(?:(?:[-*]|\d+\.)[ \t]+)?(`{3,}|~{3,})([^`\n]*)$", re.MULTILINE)
# An XML-like tag: the slash that closes a section, its name, and all that follows the name.
XML_TAG = re.compile(
    r"""<(/?)([^\W\d][\w:.-]{0,60}+)((?=[ \t=])(?:="[^"\n]{0,2000}"|='[^'\n]{0,2000}'|[^<>\n]){0,300}+|/?)>"""
)
_INLINE_CODE = re.compile(r"``[^\n]{1,300}?``|`[^`\n]{1,300}`")
_HAN = r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"  # compiled when it is used: ranges this wide are slow
_NOT_LINE_END = re.compile(r"[^\n]")


def blank_out(text: str, stretches: Iterable[tuple[int, int]], filler: str = " ") -> str:
    """Hide ordered stretches of the text, keeping every offset and line."""
    parts, position = [], 0
    for start, end in stretches:
        parts += [text[position:start], _NOT_LINE_END.sub(filler, text[start:end])]
        position = end
    return "".join([*parts, text[position:]])


def fenced_blocks(text: str) -> list[tuple[int, int]]:
    """Each closed block of code, from the start of its first fence's line to the end of its last."""
    blocks, opening = [], None
    for start in sorted({*_lines_with(text, "```"), *_lines_with(text, "~~~")}):
        if not (fence := FENCE.match(text, start)):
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
        yield line_start(text, at)
        end = text.find("\n", at)
        at = text.find(sought, end) if end >= 0 else -1


@lru_cache(maxsize=64)
def without_fences(text: str) -> str:
    return blank_out(text, fenced_blocks(text))


@lru_cache(maxsize=64)
def without_code(text: str) -> str:
    text = without_fences(text)
    return blank_out(text, (code.span() for code in _INLINE_CODE.finditer(text)), "`")


def weight(text: str) -> int:
    """Length in Latin letters: one Chinese character says about as much as three."""
    return len(text) if text.isascii() else len(text) + 2 * len(re.findall(_HAN, text))
