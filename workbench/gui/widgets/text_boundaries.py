"""Where a character or a word ends, as a reader would say."""

from PySide6.QtCore import QTextBoundaryFinder

from workbench.gui.widgets.positions import Positions

_REACH = 200  # how far a word or a character made of several code points is looked for


def length_of_next(text: str, caret: int, direction: int, by_word: bool) -> int:
    """Of the character or the word on one side of the caret, in code points. An emoji can be several."""
    near = text[max(0, caret - _REACH) : caret] if direction < 0 else text[caret : caret + _REACH]
    kinds = QTextBoundaryFinder.BoundaryType
    finder, positions = QTextBoundaryFinder(kinds.Word if by_word else kinds.Grapheme, near), Positions(near)
    if direction < 0:
        finder.setPosition(positions.to_qt(len(near.rstrip(" ") if by_word else near)))
        return len(near) - positions.from_qt(max(0, finder.toPreviousBoundary()))
    return positions.from_qt(max(0, finder.toNextBoundary()))
