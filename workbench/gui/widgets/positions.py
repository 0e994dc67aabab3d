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
        self._length = len(text)
        wide = qt_length(text) != len(text)
        self._offsets = [match.start() for match in _ASTRAL.finditer(text)] if wide else []
        self._positions = [offset + count for count, offset in enumerate(self._offsets)]

    def to_qt(self, offset: int) -> int:
        offset = max(0, min(offset, self._length))
        return offset + bisect_left(self._offsets, offset)

    def from_qt(self, position: int) -> int:
        return max(0, min(position - bisect_left(self._positions, position), self._length))


def raw_text(document: QTextDocument) -> str:
    """`toPlainText` would turn a no-break space into a space."""
    return document.toRawText().replace("\u2029", "\n")
