"""Marking what changed inside lines: whole words, and single CJK characters."""

import re
from itertools import accumulate

from rapidfuzz.distance import Indel

from workbench.diff.alignment import Gap, between, gaps

# Stretches of a text, in code points.
Marks = tuple[tuple[int, int], ...]

_CJK = "\u2e80-\u2fdf\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U000323af"
# Accents, variation selectors, skin tones and joined emoji belong to the character before them.
_JOINED = "(?:[\u0300-\u036f\u0900-\u0903\u093a-\u094f\ufe00-\ufe0f\U0001f3fb-\U0001f3ff]|\u200d.)*"
_TOKEN = re.compile(rf"(?:[^\W{_CJK}]+(?:['’][^\W{_CJK}]+)*{_JOINED})+| +|[\U0001f1e6-\U0001f1ff]{{2}}|.{_JOINED}|\n")
_LISTED = re.compile(rf"[{_CJK}]+|[^\s{_CJK}]+")
_SMALL = 2000


def mark_words(old: str, new: str) -> tuple[Marks, Marks]:
    """Texts that share next to nothing are marked whole, since their few common words are chance."""
    whole = ((0, len(old)),) * bool(old), ((0, len(new)),) * bool(new)
    if not old or not new:
        return whole
    a, b = _TOKEN.findall(old), _TOKEN.findall(new)
    at_a, at_b = list(accumulate(map(len, a), initial=0)), list(accumulate(map(len, b), initial=0))
    found: list[Gap] = []
    for i, i_end, j, j_end in _token_gaps(a, b):
        start_a, start_b = at_a[i], at_b[j]
        # A lone space between two changes is no landmark, unless the changes are to spacing themselves.
        if found and old[found[-1][1] : start_a] == " " and "".join(a[i:i_end] + b[j:j_end]).strip():
            start_a, _, start_b, _ = found.pop()
        found.append((start_a, at_a[i_end], start_b, at_b[j_end]))
    left = tuple((start, end) for start, end, _, _ in found if start < end)
    right = tuple((start, end) for _, _, start, end in found if start < end)
    shared, (shorter, longer) = len(old) - marked_length(left), sorted((len(old), len(new)))
    if len(found) > 2 and shared * 4 < longer and shared * 3 < shorter * 2:
        return whole
    return left, right


def _token_gaps(a: list[str], b: list[str]) -> list[Gap]:
    if len(a) + len(b) > _SMALL:
        return list(gaps(a, b))
    # Spaces match anywhere and would outvote the words, so words are matched first, and what lies between them after.
    places_a, places_b = ([i for i, token in enumerate(side) if not token.isspace()] for side in (a, b))
    shared = Indel.editops([a[i] for i in places_a], [b[j] for j in places_b]).as_matching_blocks()
    blocks = [(places_a[block.a + k], places_b[block.b + k], 1) for block in shared for k in range(block.size)]
    found = []
    for i, i_end, j, j_end in between(blocks, len(a), len(b)):
        while i < i_end and j < j_end and a[i] == b[j]:
            i, j = i + 1, j + 1
        while i < i_end and j < j_end and a[i_end - 1] == b[j_end - 1]:
            i_end, j_end = i_end - 1, j_end - 1
        if i < i_end or j < j_end:
            found.append((i, i_end, j, j_end))
    return found


def marked_length(marks: Marks) -> int:
    return sum(end - start for start, end in marks)


def marked_words(line: str, marks: Marks) -> list[str]:
    """The words and CJK runs under the marks. A mark on nothing but whitespace is listed as it is."""
    return [word for start, end in marks for word in _LISTED.findall(line, start, end) or [line[start:end]]]


def clip(marks: Marks, start: int, end: int) -> Marks:
    """The marks of `text[start:end]`, counted from its own beginning."""
    return tuple((max(a, start) - start, min(b, end) - start) for a, b in marks if max(a, start) < min(b, end))


def word_at(line: str, position: int) -> tuple[int, int]:
    return next((match.span() for match in _TOKEN.finditer(line) if match.end() > position), (position, position))
