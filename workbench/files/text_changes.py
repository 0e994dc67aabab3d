"""Where two texts differ, and joining two sets of changes."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

_MOST_LINES = 20_000


class Change(NamedTuple):
    """`start:old_end` of the old text became `start:new_end` of the new one."""

    start: int
    old_end: int
    new_end: int

    def moved(self, offset: int) -> int:
        """Where an offset of the old text is in the new one."""
        if offset >= self.old_end and offset > self.start:
            return offset + self.new_end - self.old_end
        return min(offset, self.new_end)


def change_between(old: str, new: str) -> Change:
    if not (old and new):
        return Change(0, len(old), len(new))
    from rapidfuzz.distance import Postfix, Prefix  # the first preview replaces no text, and starts sooner without it

    start = Prefix.similarity(old, new)
    tail = min(Postfix.similarity(old, new), len(old) - start, len(new) - start)
    return Change(start, len(old) - tail, len(new) - tail)


def differences(old: str, new: str) -> list[tuple[int, int, str]]:
    """`(start, end, text)` replacements that turn `old` into `new`, and leave the lines between them alone."""
    start, old_end, new_end = change_between(old, new)
    before, after = old[start:old_end].splitlines(True), new[start:new_end].splitlines(True)
    if not 2 < min(len(before), len(after)) < _MOST_LINES:
        return [(start, old_end, new[start:new_end])] if old != new else []
    offsets = list(accumulate(map(len, before), initial=start))
    return [(offsets[low], offsets[high], "".join(lines)) for low, high, lines in _line_steps(before, after)]


def merge(base: str, one: str, other: str) -> str | None:
    """Both sides' changes to `base`, or None if they touch the same lines."""
    lines = base.split("\n")
    steps = sorted({*_line_steps(lines, one.split("\n")), *_line_steps(lines, other.split("\n"))})
    if any(later[0] < earlier[1] or later[0] == earlier[0] for earlier, later in pairwise(steps)):
        return None
    for start, end, replacement in reversed(steps):
        lines[start:end] = replacement
    return "\n".join(lines)


def _line_steps(before: list[str], after: list[str]) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    from rapidfuzz.distance import Indel

    old = new = 0
    for same in Indel.opcodes(before, after).as_matching_blocks():
        if (old, new) != (same.a, same.b):
            yield old, same.a, tuple(after[new : same.b])
        old, new = same.a + same.size, same.b + same.size
