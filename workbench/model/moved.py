"""A sequence whose items are worked out when they are needed."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import TypeVar, overload

T = TypeVar("T")


class Moved(Sequence[T]):
    """Stands for `tuple(map(move, items))`. The preview needs only the few that are in view to paint a key."""

    def __init__(self, items: Sequence[T], move: Callable[[T], T]) -> None:
        before = items.all if isinstance(items, Moved) else items
        self._items: Sequence[T] = before
        self._move = move
        self._item: Callable[[int], T] = cache(lambda index: move(before[index]))  # searches ask for the same ones

    @cached_property
    def all(self) -> tuple[T, ...]:
        return tuple(map(self._move, self._items))

    def follows(self, items: Sequence[T]) -> bool:
        """Whether these are the very items that were moved."""
        return bool(items) and self._items is (vars(items).get("all") if isinstance(items, Moved) else items)

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[T, ...]: ...

    def __getitem__(self, index: int | slice) -> T | tuple[T, ...]:
        if isinstance(index, slice):
            return tuple(map(self._item, range(*index.indices(len(self._items)))))
        return self._item(index)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[T]:
        return iter(self.all)

    def __eq__(self, other: object) -> bool:
        return self.all == (other.all if isinstance(other, Moved) else other)

    def __hash__(self) -> int:
        return hash(self.all)

    def __reduce__(self) -> tuple[object, ...]:
        return tuple, (self.all,)
