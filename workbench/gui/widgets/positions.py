"""Text and positions, to and from Qt: the one place that converts code points to UTF-16."""

import re
from bisect import bisect_left

from PySide6.QtGui import QTextDocument

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def qt_length(text: str) -> int:
    """The length of `text` as Qt counts it."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def to_qt(text: str, offset: int) -> int:
    """The Qt position of an offset in `text`. For many offsets of one text, use `Positions`."""
    return qt_length(text[: max(0, offset)])


def from_qt(text: str, position: int) -> int:
    """The offset of a Qt position in `text`. A position inside a surrogate pair gives its character's offset."""
    position = max(0, position)
    if text.isascii():
        return min(position, len(text))
    units = text[:position].encode("utf-16-le", "surrogatepass")[: 2 * position]
    before = units.decode("utf-16-le", "surrogatepass")
    return len(before) - (not text.startswith(before))


class Positions:
    """Converts many offsets of one text. Both ways clamp to the text."""

    def __init__(self, text: str) -> None:
        wide = qt_length(text) != len(text)
        self._take(len(text), [match.start() for match in _ASTRAL.finditer(text)] if wide else [])

    def _take(self, length: int, offsets: list[int]) -> None:
        self._length, self._offsets = length, offsets  # of the characters that Qt counts twice
        self._positions = [offset + count for count, offset in enumerate(offsets)]

    def replaced(self, start: int, end: int, text: str) -> "Positions":
        """Those of the text with `text` in place of `start:end`, without looking through the rest of it."""
        result, growth = Positions(text), len(text) - (end - start)
        before, after = (bisect_left(self._offsets, offset) for offset in (start, end))
        own, later = (start + at for at in result._offsets), (growth + at for at in self._offsets[after:])
        result._take(self._length + growth, [*self._offsets[:before], *own, *later])
        return result

    def to_qt(self, offset: int) -> int:
        offset = max(0, min(offset, self._length))
        return offset + bisect_left(self._offsets, offset)

    def from_qt(self, position: int) -> int:
        return max(0, min(position - bisect_left(self._positions, position), self._length))


def raw_text(document: QTextDocument) -> str:
    """`toPlainText` would turn a no-break space into a space."""
    return document.toRawText().replace("\u2029", "\n")
