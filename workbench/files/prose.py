"""Telling prose from code, and measuring it alike in Chinese and English."""

import re
from collections.abc import Iterable
from functools import lru_cache

# Prompts indent fences freely and wrap them in XML-like tags, where a Markdown parser sees no fence.
_FENCE = re.compile(r"^[ \t>]*(?:(?:[-*]|\d+\.)[ \t]+)?(`{3,}|~{3,})([^`\n]*)$", re.MULTILINE)
_INLINE_CODE = re.compile(r"``[^\n]{1,300}?``|`[^`\n]{1,300}`")
_HAN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_NOT_LINE_END = re.compile(r"[^\n]")


def blank_out(text: str, stretches: Iterable[tuple[int, int]], filler: str = " ") -> str:
    """Hide ordered stretches of the text, keeping every offset and line."""
    parts, position = [], 0
    for start, end in stretches:
        parts += [text[position:start], _NOT_LINE_END.sub(filler, text[start:end])]
        position = end
    return "".join([*parts, text[position:]])


@lru_cache(maxsize=64)
def without_fences(text: str) -> str:
    blocks, opening = [], None
    for fence in _FENCE.finditer(text):
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            blocks.append((opening.start(), fence.end()))
            opening = None
    return blank_out(text, blocks)


@lru_cache(maxsize=64)
def without_code(text: str) -> str:
    text = without_fences(text)
    return blank_out(text, (code.span() for code in _INLINE_CODE.finditer(text)), "`")


def weight(text: str) -> int:
    """Length in Latin letters: one Chinese character says about as much as three."""
    return len(text) if text.isascii() else len(text) + 2 * len(_HAN.findall(text))
