"""The longest stretch of a reply that repeats the prompt, whatever its case, spacing and punctuation."""

import re
import unicodedata
from itertools import accumulate
from typing import NamedTuple

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_UNIT = re.compile(rf"([{_UNSPACED}])|[^\W_{_UNSPACED}]+")
# Five Chinese characters say about as much as three English words.
_WORD, _CHARACTER = 5, 3
_UNKNOWN = "\0"


class Overlap(NamedTuple):
    """`start:end` is in the reply."""

    words: float = 0.0
    start: int = 0
    end: int = 0


def longest_overlap(prompt: str, reply: str) -> Overlap:
    # With one character for each distinct word, the search is a search for a substring.
    codes: dict[str, str] = {}
    source = "".join(codes.setdefault(_folded(unit), chr(len(codes) % 0x10FFFF + 1)) for unit in _UNIT.finditer(prompt))
    units = list(_UNIT.finditer(reply))
    said = "".join(codes.get(_folded(unit), _UNKNOWN) for unit in units)
    weights = [0, *accumulate(_CHARACTER if unit[1] else _WORD for unit in units)]
    best, start = Overlap(), 0
    for end in range(1, len(units) + 1):
        if said[end - 1] == _UNKNOWN:
            start = end
        # Only a stretch that would beat the best is worth looking for.
        while start < end and (words := (weights[end] - weights[start]) / _WORD) > best.words:
            if said[start:end] in source:
                best = Overlap(words, units[start].start(), units[end - 1].end())
            else:
                start += 1
    return best


def _folded(unit: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", unit[0]).casefold()
