"""Text that remembers where each of its stretches came from."""

from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Any, NamedTuple, SupportsIndex, TypeVar

from workbench.files.decoding import TextFile

T = TypeVar("T", bound=type)


class Part(NamedTuple):
    """A Span without a position."""

    length: int
    kind: str = ""  # if empty, the tag that prints it claims it
    file: str = ""
    offset: int = 0
    slot: str = ""
    owner: Any = None  # its layer: a Node of the trace, a ValueOwner, or None
    width: int = 0


class ValueOwner(NamedTuple):
    """The owner of a value's text, which becomes a layer wherever that text is printed."""

    kind: str
    name: str
    file: str = ""
    note: str = ""
    untrusted: bool = False


def posing_as(base: type) -> Callable[[T], T]:
    """Give a class its base's name, which is what templates and error messages then call it."""

    def rename(kind: T) -> T:
        kind.__name__ = kind.__qualname__ = base.__name__
        kind.__module__ = base.__module__
        # Pickle finds a class by its name, which is now that of `base`, so values are pickled as `base`.
        kind.__reduce_ex__ = lambda self, _: (base, (base(self),))  # type: ignore[assignment,method-assign,misc]
        for name, method in vars(kind).items():
            if isinstance(method, FunctionType):
                method.__qualname__ = f"{base.__name__}.{name}"
        return kind

    return rename


@posing_as(str)
class Traced(str):
    """A `str` in every way that a template can see. Joining, slicing and stripping keep the parts."""

    # The sandbox hides names with an underscore from templates.
    _parts: tuple[Part, ...] = ()

    def __add__(self, other: Any) -> Any:
        # Markup has its own idea of adding.
        return concat((self, other)) if type(other) is str or isinstance(other, Traced) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        return concat((other, self)) if type(other) is str else NotImplemented

    def __getitem__(self, key: SupportsIndex | slice) -> str:
        if not isinstance(key, slice) or key.step not in (None, 1):
            return super().__getitem__(key)
        return self._between(*key.indices(len(self))[:2])

    def _between(self, start: int, stop: int, all_marks: bool = False) -> str:
        """A part without length marks a place. With `all_marks`, those outside the slice move to its ends."""
        if start == 0 and stop == len(self):
            return self
        kept, position = [], 0
        for part in parts_of(self):
            low, high = max(start, position), min(stop, position + part.length)
            if high - low == part.length or (all_marks and not part.length):
                kept.append(part)
            elif low < high:
                moved = low - position if part.kind == "text" else 0
                kept.append(part._replace(length=high - low, offset=part.offset + moved))
            position += part.length
        return traced(super().__getitem__(slice(start, stop)), kept)

    def lstrip(self, chars: str | None = None, /) -> str:
        return self._between(len(self) - len(super().lstrip(chars)), len(self), all_marks=True)

    def rstrip(self, chars: str | None = None, /) -> str:
        return self._between(0, len(super().rstrip(chars)), all_marks=True)

    def strip(self, chars: str | None = None, /) -> str:
        return self.lstrip(chars).rstrip(chars)


def traced(text: str, parts: Iterable[Part]) -> Traced:
    result = Traced(text)
    result._parts = tuple(parts)
    return result


def from_origin(text: str, kind: str, file: str = "", offset: int = 0, slot: str = "", owner: Any = None) -> Traced:
    return traced(text, [Part(len(text), kind, file, offset, slot, owner)] if text else [])


def escaped(text: str, path: str, start: int, end: int, slot: str = "", owner: Any = None) -> Traced:
    """Literal text that `start:end` of a file spells another way."""
    return traced(text, [Part(len(text), "escape", path, start, slot, owner, end - start)] if text else [])


def verbatim(
    file: TextFile, path: str, start: int, end: int, keep_crlf: bool, slot: str = "", owner: Any = None
) -> Traced:
    """A stretch of a file. A CRLF that is kept ends its part, so that offsets inside each part stay linear."""
    text = file.text[start:end]
    if not (keep_crlf and file.endings):
        result = Traced(text)
        result._parts = (tuple.__new__(Part, (len(text), "text", path, start, slot, owner, 0)),) if text else ()
        return result
    lines, first = text.split("\n"), file.text.count("\n", 0, start)
    endings = file.endings[first : first + len(lines) - 1]
    pieces = []
    for line, ending in zip(lines, [*endings, ""], strict=True):
        pieces.append(from_origin(line + ending, "text", path, start, slot, owner))
        start += len(line) + 1
    return concat(pieces)


def parts_of(text: str) -> tuple[Part, ...]:
    if isinstance(text, Traced) and text._parts:
        return text._parts
    return (Part(len(text)),) if text else ()


def plain(text: str) -> str:
    return str.__str__(text)


def concat(chunks: Iterable[str]) -> Traced:
    chunks = list(chunks)
    if len(chunks) == 1 and type(chunks[0]) is Traced:
        return chunks[0]
    text = "".join(chunks)
    parts: list[Part] = []
    for chunk in chunks:
        parts += getattr(chunk, "_parts", None) or parts_of(chunk)
    return traced(text, parts)


def join_values(values: Iterable[Any], separator: str = "") -> str:
    """Jinja's `~` and `join`."""
    chunks = [chunk for value in values for chunk in (separator, value if isinstance(value, Traced) else str(value))]
    return concat(chunks[1:]) if any(isinstance(chunk, Traced) for chunk in chunks) else "".join(chunks[1:])


def realign(result: str, original: str) -> str:
    """Give `result` the parts of `original`, whose lines it holds in order with something put before each."""
    if not isinstance(original, Traced) or type(result) not in (str, Traced):
        return result
    result, pieces, read, written = plain(result), [], 0, 0
    for line in plain(original).splitlines(keepends=True):
        found = result.find(line, written)
        if found < 0:
            return result
        pieces += [result[written:found], original[read : read + len(line)]]
        read, written = read + len(line), found + len(line)
    return concat([*pieces, result[written:]])
