"""The smallest stretch in which two texts differ."""

from typing import NamedTuple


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
    start = _shared(old, new, min(len(old), len(new)), from_end=False)
    tail = _shared(old, new, min(len(old), len(new)) - start, from_end=True)
    return Change(start, len(old) - tail, len(new) - tail)


def _shared(one: str, other: str, limit: int, *, from_end: bool) -> int:
    """Halving compares slices at the speed of C, where a loop over characters would take milliseconds."""
    low, high = 0, limit
    while low < high:
        middle = (low + high + 1) // 2
        if from_end:
            same = one[len(one) - middle : len(one) - low] == other[len(other) - middle : len(other) - low]
        else:
            same = one[low:middle] == other[low:middle]
        low, high = (middle, high) if same else (low, middle - 1)
    return low
