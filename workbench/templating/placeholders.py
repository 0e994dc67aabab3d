"""Made-up text that also serves as whatever else a template takes it for."""

import operator
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from numbers import Real
from typing import Any, SupportsIndex

from workbench.templating.traced_text import Part, Traced, concat, parts_of, posing_as


def is_made_up(value: object) -> bool:
    return isinstance(value, str) and value.startswith("‹") and value.endswith("›")


def holds_made_up(value: object) -> bool:
    if isinstance(value, Mapping):
        return any(map(holds_made_up, (*value, *value.values())))
    return any(map(holds_made_up, value)) if isinstance(value, list) else is_made_up(value)


def _name_of(value: object) -> str:
    return str.__str__(value)[1:-1] if isinstance(value, str) and is_made_up(value) else str(value)


def _number_of(value: Any) -> Any:
    return value._number if isinstance(value, Placeholder) else value


def _arithmetic(sign: str, compute: Callable[[Any, Any], Any], *, reflected: bool = False) -> Callable[[Any, Any], Any]:
    def method(self: "Placeholder", other: Any) -> Any:
        left, right = (other, self) if reflected else (self, other)
        if sign == "+" and isinstance(other, str):
            return as_placeholder(concat((left, right))) if isinstance(other, Placeholder) else concat((left, right))
        if isinstance(other, list | tuple) and sign == "+":
            return [*left, *right]
        if isinstance(other, str | list) and not isinstance(other, Placeholder):
            return other * self.__index__() if sign == "*" else NotImplemented
        result = placeholder(f"{_name_of(left)[:40]} {sign} {_name_of(right)[:40]}")
        with suppress(ArithmeticError, TypeError):
            result._computed = float(compute(_number_of(left), _number_of(right)))
        return result

    return method


def _order(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def method(self: "Placeholder", other: Any) -> bool:
        if isinstance(other, Real):
            return compare(self._number, other)
        return compare(str.__str__(self), str.__str__(other) if isinstance(other, str) else "")

    return method


@posing_as(str)
class Placeholder(Traced):
    """Text between ‹ and ›. It can be called, looped over, indexed, and reckoned with."""

    _computed: float | None = None

    @property
    def _number(self) -> float:
        # Names differ in their numbers, so that few differences are zero.
        return 2 + zlib.crc32(self.encode(errors="replace")) % 7 if self._computed is None else self._computed

    def __call__(self, *args: Any, **kwargs: Any) -> "Placeholder":
        return self

    def __iter__(self) -> Iterator[str]:
        return (placeholder(f"{_name_of(self)} {number}") for number in (1, 2))

    def __reversed__(self) -> Iterator[str]:
        return reversed(list(self))

    def __contains__(self, part: object) -> bool:
        return isinstance(part, str) and super().__contains__(part)

    def __getitem__(self, key: SupportsIndex | slice) -> str:
        if isinstance(key, int | Placeholder):
            return placeholder(f"{_name_of(self)}[{_name_of(key)}]")
        return super().__getitem__(key)

    def items(self) -> list[tuple[str, str]]:
        return [(placeholder("key"), placeholder(f"{_name_of(self)}[key]"))]

    def __index__(self) -> int:
        return int(self._number)

    def __float__(self) -> float:
        return float(self._number)

    def __format__(self, spec: str) -> str:
        with suppress(ValueError):
            return super().__format__(spec)
        return self

    __int__ = __index__
    __neg__ = __pos__ = __abs__ = __round__ = __call__
    __add__, __radd__ = _arithmetic("+", operator.add), _arithmetic("+", operator.add, reflected=True)
    __sub__, __rsub__ = _arithmetic("-", operator.sub), _arithmetic("-", operator.sub, reflected=True)
    __mul__, __rmul__ = _arithmetic("*", operator.mul), _arithmetic("*", operator.mul, reflected=True)
    __truediv__ = _arithmetic("/", operator.truediv)
    __rtruediv__ = _arithmetic("/", operator.truediv, reflected=True)
    __floordiv__ = _arithmetic("//", operator.floordiv)
    __rfloordiv__ = _arithmetic("//", operator.floordiv, reflected=True)
    __mod__, __rmod__ = _arithmetic("%", operator.mod), _arithmetic("%", operator.mod, reflected=True)
    __pow__, __rpow__ = _arithmetic("**", operator.pow), _arithmetic("**", operator.pow, reflected=True)
    __lt__, __le__, __gt__, __ge__ = map(_order, (operator.lt, operator.le, operator.gt, operator.ge))


def placeholder(name: str) -> Placeholder:
    made = Placeholder(f"‹{name}›")
    made._parts = (Part(len(made), "sample"),)
    return made


def as_placeholder(text: str) -> Placeholder:
    made = Placeholder(text)
    made._parts = parts_of(text)
    return made


def part_of(owner: str, name: object) -> Placeholder:
    return placeholder(f"{_name_of(owner)}.{_name_of(name)}")
