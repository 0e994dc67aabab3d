"""How far a long job has come, and taking up a stream where it broke off."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class JobProgress:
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
