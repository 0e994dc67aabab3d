"""How far two texts agree."""


def shared_length(one: str, other: str, limit: int, *, from_end: bool) -> int:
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
