"""How far two texts are apart, in characters. Words count in pairs, since unrelated texts share single ones."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from workbench.diff.alignment import gaps

_WORD = re.compile(r"[a-zA-Z0-9]+ ?|.", re.DOTALL)


def distance(ours: str, theirs: str) -> int:
    """Zero only for equal texts."""
    if ours == theirs:
        return 0
    a, b = ours.splitlines(keepends=True), theirs.splitlines(keepends=True)
    return sum(_apart("".join(a[x:x_end]), "".join(b[y:y_end])) for x, x_end, y, y_end in gaps(a, b))


@lru_cache(maxsize=256)
def _apart(ours: str, theirs: str) -> int:
    if not ours or not theirs:
        return len(ours) + len(theirs)
    a, b = _pairs(ours), _pairs(theirs)
    shared = sum(min(count, b[pair]) * len(pair[1]) for pair, count in a.items() if pair in b)
    return max(1, len(ours) + len(theirs) - 2 * shared)


@lru_cache(maxsize=64)
def _pairs(text: str) -> Counter[tuple[str, str]]:
    return Counter(pairwise(["\n", *_WORD.findall(text)]))


def phrases(text: str) -> Iterator[tuple[str, str, str]]:
    """Each run of three words."""
    words = _WORD.findall(text)
    return zip(words, words[1:], words[2:], strict=False)
