"""The selection in a diff, and where the arrow keys take its end."""

from bisect import bisect_right
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QKeySequence, QTextLayout

from workbench.diff.strips import Cell
from workbench.diff.text_diff import NEW
from workbench.gui.panes.diff.strip_heights import Sheet

_Key = QKeySequence.StandardKey
# A key that moves, its partner that selects, the unit and the direction.
MOTIONS = (
    (_Key.MoveToPreviousChar, _Key.SelectPreviousChar, "character", -1),
    (_Key.MoveToNextChar, _Key.SelectNextChar, "character", 1),
    (_Key.MoveToPreviousWord, _Key.SelectPreviousWord, "word", -1),
    (_Key.MoveToNextWord, _Key.SelectNextWord, "word", 1),
    (_Key.MoveToPreviousLine, _Key.SelectPreviousLine, "row", -1),
    (_Key.MoveToNextLine, _Key.SelectNextLine, "row", 1),
    (_Key.MoveToStartOfLine, _Key.SelectStartOfLine, "line", -1),
    (_Key.MoveToEndOfLine, _Key.SelectEndOfLine, "line", 1),
    (_Key.MoveToStartOfDocument, _Key.SelectStartOfDocument, "text", -1),
    (_Key.MoveToEndOfDocument, _Key.SelectEndOfDocument, "text", 1),
)


@dataclass(frozen=True)
class TextSelection:
    """From `anchor` to `cursor` in one side's text of one section."""

    section: int = 0
    side: int = NEW
    anchor: int = 0
    cursor: int = 0

    @property
    def span(self) -> tuple[int, int]:
        return min(self.anchor, self.cursor), max(self.anchor, self.cursor)


class Caret:
    """The selection's end among the lines that one side shows. It steps over folds, and over the other side's lines."""

    def __init__(self, sheet: Sheet, selection: TextSelection) -> None:
        self._sheet, self._selection, self._side = sheet, selection, selection.side
        self._cells = sheet.lines[self._side]
        self._order = list(self._cells)
        place = selection.section, selection.cursor
        after = bisect_right(self._order, place, key=lambda at: (sheet.strips[at].section, self._cells[at].start))
        self.index = self._order[max(0, after - 1)] if self._order else None

    def box(self) -> QRectF | None:
        """Where it is drawn, on the sheet. None if this side shows no line."""
        if self.index is None:
            return None
        x, y = self._point(self.index)
        return QRectF(self._sheet.text_left(self._side) + x, self._sheet.tops[self.index] + y, 1, self._sheet.pitch)

    def at_strip(self, index: int) -> TextSelection:
        """The start of the first line from that strip on, or of the last line."""
        if not self._order:
            return self._selection
        found = next((each for each in self._order if each >= index), self._order[-1])
        return self._placed(found, self._cells[found].start, False)

    def moved(self, unit: str, by: int, extend: bool) -> TextSelection:
        if self.index is None:
            return self._selection
        if unit == "text" and extend:
            now = self._selection
            end = len(self._sheet.sections[now.section].diff.texts[self._side])
            return TextSelection(now.section, now.side, now.anchor, end * (by > 0))
        index = self._order[-(by > 0)] if unit == "text" else self.index
        if unit in ("text", "line"):
            return self._placed(index, _edge(self._cells[index], by), extend)
        return self._placed(*(self._by_row(index, by) if unit == "row" else self._along(index, unit, by)), extend)

    def _along(self, index: int, unit: str, by: int) -> tuple[int, int]:
        cell = self._cells[index]
        if self._offset(index) == _edge(cell, by):
            other = self._neighbour(index, by)
            return other, _edge(self._cells[other], by if other == index else -by)
        layout = self._sheet.layout(index, self._side, cell)
        mode = QTextLayout.CursorMode.SkipWords if unit == "word" else QTextLayout.CursorMode.SkipCharacters
        step = layout.qt.nextCursorPosition if by > 0 else layout.qt.previousCursorPosition
        inside = step(layout.positions.to_qt(self._offset(index) - cell.start), mode)
        return index, cell.start + layout.positions.from_qt(inside)

    def _by_row(self, index: int, by: int) -> tuple[int, int]:
        x, y = self._point(index)
        layout, y = self._sheet.layout(index, self._side, self._cells[index]), y + by * self._sheet.pitch
        if not 0 <= y < layout.height:
            if (other := self._neighbour(index, by)) == index:
                return index, _edge(self._cells[index], by)
            index, layout = other, self._sheet.layout(other, self._side, self._cells[other])
            y = 0 if by > 0 else layout.height - self._sheet.pitch
        inside = layout.offset_at(x, y)
        # The end of a wrapped row is the start of the next one, where Up would stay for ever.
        inside -= layout.point_at(inside)[1] > y
        return index, min(self._cells[index].start + inside, self._cells[index].end)

    def _neighbour(self, index: int, by: int) -> int:
        return self._order[max(0, min(self._order.index(index) + by, len(self._order) - 1))]

    def _offset(self, index: int) -> int:
        return max(self._cells[index].start, min(self._selection.cursor, self._cells[index].end))

    def _point(self, index: int) -> tuple[float, int]:
        cell = self._cells[index]
        return self._sheet.layout(index, self._side, cell).point_at(self._offset(index) - cell.start)

    def _placed(self, index: int, offset: int, extend: bool) -> TextSelection:
        section, now = self._sheet.strips[index].section, self._selection
        if not extend:
            return TextSelection(section, now.side, offset, offset)
        return TextSelection(section, now.side, now.anchor, offset) if section == now.section else now


def _edge(cell: Cell, by: int) -> int:
    return cell.end if by > 0 else cell.start
