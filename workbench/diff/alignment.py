"""Which items of two sequences correspond, in time that grows about as their length does."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from rapidfuzz.distance import Levenshtein

# A run that both sequences share: where it starts in each, and its length.
Block = tuple[int, int, int]
# A stretch that they don't share: its start and end in each.
Gap = tuple[int, int, int, int]

_EXACT_EDITS = 2048
_WINDOW = 1024
_DEPTH = 8


def gaps(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[Gap]:
    """The stretches that differ, in order."""
    numbers: dict[Hashable, int] = {}
    a, b = ([numbers.setdefault(item, len(numbers)) for item in items] for items in (old, new))
    return between(_blocks(a, b, 0, 0, _DEPTH), len(a), len(b))


def between(blocks: Sequence[Block], old_length: int, new_length: int) -> Iterator[Gap]:
    i = j = 0
    for x, y, size in (*(block for block in blocks if block[2]), (old_length, new_length, 0)):
        if x > i or y > j:
            yield i, x, j, y
        i, j = x + size, y + size


def _blocks(a: list[int], b: list[int], x: int, y: int, depth: int) -> list[Block]:
    """Items that occur once on each side anchor the match, as they do for a reader; edit distance settles the rest."""
    most = min(len(a), len(b))
    head = next((i for i in range(most) if a[i] != b[i]), most)
    tail = next((i for i in range(most - head) if a[-1 - i] != b[-1 - i]), most - head)
    first, last = (x, y, head), (x + len(a) - tail, y + len(b) - tail, tail)
    a, b, x, y = a[head : len(a) - tail], b[head : len(b) - tail], x + head, y + head
    if not a or not b or set(a).isdisjoint(b):
        return [first, last]
    anchors = _anchors(a, b) if depth else []
    most = min(len(a), len(b))
    if len(anchors) * 10 < most:
        # Among many repeated items, one that has moved would drag the whole match along.
        blocks = _by_distance(a, b)
        if not anchors or sum(size for _, _, size in blocks) * 2 > most:
            return [first, *((x + i, y + j, size) for i, j, size in blocks), last]
    blocks = [(x + i, y + j, 1) for i, j, _ in anchors]
    for i, i_end, j, j_end in between(anchors, len(a), len(b)):
        if i < i_end and j < j_end:
            blocks += (block for block in _blocks(a[i:i_end], b[j:j_end], x + i, y + j, depth - 1) if block[2])
    return [first, *sorted(blocks), last]


def _anchors(a: list[int], b: list[int]) -> list[Block]:
    """The longest ordered chain of items that are unique on both sides."""
    in_a, in_b = Counter(a), Counter(b)
    place = {item: j for j, item in enumerate(b) if in_b[item] == 1 and in_a.get(item) == 1}
    pairs = [(i, place[item], 1) for i, item in enumerate(a) if item in place]
    ends: list[int] = []
    tips: list[int] = []
    previous = []
    for index, (_, j, _) in enumerate(pairs):
        length = bisect_left(ends, j)
        previous.append(tips[length - 1] if length else -1)
        ends[length : length + 1] = [j]
        tips[length : length + 1] = [index]
    chain = []
    index = tips[-1] if tips else -1
    while index >= 0:
        chain.append(pairs[index])
        index = previous[index]
    return chain[::-1]


def _by_distance(a: list[int], b: list[int]) -> list[Block]:
    """Exact while the edits are few. Beyond that the cost would be quadratic, so a window slides along both."""
    distance = Levenshtein.distance(a, b, score_cutoff=_EXACT_EDITS, score_hint=32)
    if distance <= _EXACT_EDITS:
        return _shared(a, b, distance)
    blocks = []
    x = y = 0
    while x < len(a) and y < len(b):
        # Only the window's first half is trusted: its far end is forced to match up.
        kept = [block for block in _shared(a[x : x + _WINDOW], b[y : y + _WINDOW], 32) if sum(block[:2]) < _WINDOW]
        blocks += [(x + i, y + j, size) for i, j, size in kept]
        i, j, size = kept[-1] if kept else (_WINDOW // 2, _WINDOW // 2, 0)
        x, y = x + i + size, y + j + size
    return blocks


def _shared(a: list[int], b: list[int], hint: int) -> list[Block]:
    blocks = Levenshtein.editops(a, b, score_hint=hint).as_matching_blocks()
    return [(block.a, block.b, block.size) for block in blocks if block.size]
