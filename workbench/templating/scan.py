"""A template as prose, tags and comments with their offsets, and keeping that up to date while prose is typed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import NamedTuple

from workbench.files.text_changes import change_between

STRING = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.DOTALL)
"""A string literal in a tag, with its quotes."""

Tag = tuple[tuple[str, str], ...]
"""A tag's tokens as `(type, spelling)`, without whitespace."""


class Piece(NamedTuple):
    """`kind` is `text`, `variable`, `block`, `comment`, or `raw` for the tags round a raw stretch.

    Whitespace that a tag eats belongs to no piece.
    """

    kind: str
    start: int
    end: int


class Scan(NamedTuple):
    """`tags[n]` spells the piece at index `positions[n]`. That tag's *site* is `n + 1`."""

    pieces: tuple[Piece, ...]
    positions: tuple[int, ...]
    tags: tuple[Tag, ...]


def rescan_prose(
    old: Scan, old_text: str, text: str, start: int, end: int, scan: Callable[[str, int, int], Scan]
) -> Scan | None:
    """The scan of `text`, if it differs from `old_text` only between two tags; otherwise None.

    Only the stretch from the tag before the edit to the tag after it is lexed again.
    """
    same, edit_end, _ = change_between(old_text, text)
    shift = len(text) - len(old_text)
    before = bisect_right(old.positions, same, key=lambda index: old.pieces[index].end) - 1
    after = bisect_left(old.positions, edit_end, key=lambda index: old.pieces[index].start)
    if after != before + 1 or not old.tags or not old.tags[-1][-1][0].endswith("_end"):
        return None
    first = old.positions[before] if before >= 0 else 0
    begin = old.pieces[first].start if before >= 0 else start
    last = old.positions[after] if after < len(old.tags) else None
    stop = end if last is None else old.pieces[last].end + shift
    if start > min(begin, same) or stop > end:
        return None
    fresh = scan(text, begin, stop)
    if fresh.tags != old.tags[max(0, before) : after + 1]:
        return None
    if last is None:
        return Scan(old.pieces[:first] + fresh.pieces, old.positions, old.tags)
    if fresh.pieces[fresh.positions[-1]] != (old.pieces[last].kind, old.pieces[last].start + shift, stop):
        return None
    later = tuple(
        [tuple.__new__(Piece, (kind, low + shift, high + shift)) for kind, low, high in old.pieces[last + 1 :]]
    )
    added = len(fresh.pieces) - (last + 1 - first)
    positions = old.positions[:after] + tuple(index + added for index in old.positions[after:])
    return Scan(old.pieces[:first] + fresh.pieces + later, positions, old.tags)
