"""The text that a preview widget holds, and the few changes that turn one such text into the next."""

import re
from bisect import bisect_left

from workbench.files.text_changes import change_between

# Laying out more would hold up the window.
SHOWN_CHARS = 2_000_000
LINE_CHARS = 100_000

# A text widget breaks the line at the first four, and drops the others.
_STAND_INS = dict.fromkeys("\r\u2029\ufdd0\ufdd1", "\n") | {"\ufeff": "\u200b", "\ufffe": "\ufffd", "\0": "␀"}
_SMALL = 2000
_MOST_PATCHES = 50


class Shown:
    """`text` is `exact` with one character for each CRLF. It is `cut` short if it is too large to show."""

    def __init__(self, exact: str = "") -> None:
        self.exact = exact
        text = exact[: _showable(exact)]
        self.cut = len(text) < len(exact)
        self._pairs = [match.start() for match in re.finditer("\r\n", text)] if "\r" in text else []
        self._breaks = [offset - count for count, offset in enumerate(self._pairs)]
        if self._pairs:
            text = text.replace("\r\n", "\n")
        for character, stand_in in _STAND_INS.items():
            if character in text:
                text = text.replace(character, stand_in)
        self.text = text

    def from_exact(self, offset: int) -> int:
        return min(offset - bisect_left(self._pairs, offset), len(self.text))

    def to_exact(self, offset: int) -> int:
        return offset + bisect_left(self._breaks, offset)


def _showable(text: str) -> int:
    """Up to the size limit, or a little way into the first line that is too long."""
    start, end = 0, min(len(text), SHOWN_CHARS)
    while start + LINE_CHARS < end:
        newline = text.rfind("\n", start, start + LINE_CHARS)
        if newline < 0:
            return start + LINE_CHARS
        start = newline + 1
    return end


def patches(old: str, new: str) -> list[tuple[int, int, str]]:
    """`(start, end, text)` in offsets of `old`, in order. A value that is printed twice changes in two places only."""
    if old == new:
        return []
    start, old_end, new_end = change_between(old, new)
    whole = [(start, old_end, new[start:new_end])]
    if old_end - start < _SMALL:
        return whole
    before, after = old[start:old_end].split("\n"), new[start:new_end].split("\n")
    if len(before) != len(after):
        return whole
    found = []
    for old_line, new_line in zip(before, after, strict=True):
        if old_line != new_line:
            found.append((start, start + len(old_line), new_line))
            if len(found) > _MOST_PATCHES:
                return whole
        start += len(old_line) + 1
    return found


def same_place(old: str, new: str, offset: int) -> int:
    """Where the line at an offset of `old` is in `new`: the nearest copy of its text, or else the same line number."""
    change = change_between(old, new)
    if not change.start < offset < change.old_end:
        return change.moved(offset)
    for length in (200, 40):
        sought = old[offset : offset + length]
        hits = [at for at in (new.find(sought, offset), new.rfind(sought, 0, offset + length)) if at >= 0]
        if hits:
            return min(hits, key=lambda at: abs(at - offset))
    lines = new[change.start : change.new_end].split("\n")[: old.count("\n", change.start, offset)]
    return min(change.start + sum(len(line) + 1 for line in lines), change.new_end)
