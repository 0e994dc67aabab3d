"""How far a long job has come, and taking up a stream where it broke off."""

import mmap
import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from workbench import limits

T = TypeVar("T")

# A job that isn't a stream has no way to answer twice, so it writes its count behind the worker's note.
_COUNT = struct.Struct("II")
_shared: mmap.mmap | None = None


class JobProgress(NamedTuple):
    """A stream may yield these by the clock, so they don't count when it is resumed."""

    done: int
    total: int
    slow: bool = False  # the job has lasted long enough to be worth showing


class Delivered:
    """Counts a stream's items, so that a second run of it yields only the new ones."""

    def __init__(self) -> None:
        self._count = 0

    def rest_of(self, items: Iterable[T]) -> Iterator[T]:
        seen = 0
        for item in items:
            if isinstance(item, JobProgress):
                yield item
            elif (seen := seen + 1) > self._count:
                self._count = seen
                yield item


def share_counts(shared: mmap.mmap) -> None:
    """Only the worker calls this."""
    global _shared
    _shared = shared


def counting(items: Sequence[T]) -> Iterator[T]:
    """The items, while the parent can see how many have been taken."""
    try:
        for done, item in enumerate(items):
            _write_count(done, len(items))
            yield item
    finally:
        _write_count(0, 0)


def read_count(shared: mmap.mmap) -> JobProgress | None:
    done, total = _COUNT.unpack_from(shared, limits.NOTE_BYTES)
    return JobProgress(done, total) if total else None


def _write_count(done: int, total: int) -> None:
    if _shared is not None:
        _COUNT.pack_into(_shared, limits.NOTE_BYTES, done, total)
