"""Where each strip of a diff lies. Heights are estimated until a strip is first drawn, so size costs little."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from math import ceil

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QFontMetrics, QTextLayout, QTextOption

from workbench.diff.sections import Section
from workbench.diff.strips import LINE_BREAK, Cell, Strip, visible
from workbench.diff.text_diff import NEW, OLD
from workbench.gui.widgets.positions import Positions

PADDING = 8
_LAYOUTS_KEPT = 600


class CellLayout:
    """One side of a strip, wrapped to its column."""

    def __init__(self, text: str, font: QFont, width: int, pitch: int) -> None:
        self.positions = Positions(text)
        self.qt = QTextLayout(text, font)
        self._pitch = pitch
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        metrics = QFontMetrics(font)
        option.setTabStopDistance(4 * metrics.horizontalAdvance("0"))
        self.qt.setTextOption(option)
        self.qt.setCacheEnabled(True)
        self.qt.beginLayout()
        self.height = 0
        # A fallback font has its own ascent; one baseline keeps both sides level.
        baseline = (pitch - metrics.height()) / 2 + metrics.ascent()
        while (line := self.qt.createLine()).isValid():
            line.setLineWidth(width)
            line.setPosition(QPointF(0, self.height + baseline - line.ascent()))
            self.height += pitch
        self.qt.endLayout()

    def offset_at(self, x: float, y: float) -> int:
        line = self.qt.lineAt(max(0, min(int(y // self._pitch), self.qt.lineCount() - 1)))
        return self.positions.from_qt(line.xToCursor(x))

    def point_at(self, offset: int) -> tuple[float, int]:
        """The left and top of the caret before that character."""
        position = self.positions.to_qt(offset)
        line = self.qt.lineForTextPosition(position)
        line = line if line.isValid() else self.qt.lineAt(0)
        return line.cursorToX(position)[0], line.lineNumber() * self._pitch  # type: ignore[index]

    def boxes(self, start: int, end: int) -> Iterator[tuple[float, float, float, float]]:
        """The rectangles that `start:end` covers, one for each wrapped line."""
        start, end = self.positions.to_qt(start), self.positions.to_qt(end)
        for index in range(max(0, self.qt.lineForTextPosition(start).lineNumber()), self.qt.lineCount()):
            line = self.qt.lineAt(index)
            low, high = max(start, line.textStart()), min(end, line.textStart() + line.textLength())
            if line.textStart() >= end:
                break
            if low < high:
                left, right = sorted(line.cursorToX(position)[0] for position in (low, high))  # type: ignore[index]
                yield left, index * self._pitch, right - left, self._pitch


class Strips(list[Strip]):
    """With all that sheets of every width need to know of them, which is gathered as they come."""

    def __init__(self, strips: Iterable[Strip] = ()) -> None:
        super().__init__()
        self.lengths: list[int] = []  # of the longer cell; -1 for a bar, -2 for a title
        self.lines: list[dict[int, Cell]] = [{}, {}]  # for each side, the cells that show text, by their strips
        self.changed: list[list[int]] = [[], []]  # for each side, the strips that change a line
        self.firsts: dict[tuple[int, int], int] = {}  # where each section and hunk starts
        self.take(strips)

    def take(self, strips: Iterable[Strip]) -> None:
        for index, strip in enumerate(strips, len(self)):
            self.append(strip)
            self.firsts.setdefault((strip.section, strip.hunk), index)
            length = -2 if strip.kind == "title" else -1
            for side, cell in enumerate(strip.cells) if strip.kind in ("same", "change") else ():
                if cell:
                    self.lines[side][index], length = cell, max(length, cell.end - cell.start)
                    if strip.kind == "change":
                        self.changed[side].append(index)
            self.lengths.append(length)


class Sheet:
    """Both sides of a strip share its height, which is what keeps wrapped lines aligned."""

    def __init__(self, sections: Sequence[Section], strips: Strips, font: QFont, width: int) -> None:
        self.sections = sections
        self.strips, self.lines = strips, strips.lines
        self.font = font
        self.width = width
        metrics = QFontMetrics(font)
        self.pitch = metrics.height() + 5
        self.bar = self.pitch + 5
        longest = max((len(lines) for section in sections for lines in section.diff.lines), default=0)
        self.sign = metrics.horizontalAdvance("+") + 10
        self.gutter = metrics.horizontalAdvance("0") * max(2, len(str(longest))) + self.sign + 7
        self.column = max(40, width // 2 - self.gutter - PADDING)
        self._per_line = max(1, self.column // max(1, metrics.horizontalAdvance("an item") // 7))
        estimates = {length: self._estimate(length) for length in set(strips.lengths)}
        self._heights = list(map(estimates.__getitem__, strips.lengths))
        self._tops: list[int] | None = None
        self._layouts: dict[tuple[int, int], CellLayout] = {}

    @property
    def tops(self) -> list[int]:
        """The top of each strip, and then the sheet's height."""
        if self._tops is None:
            self._tops = list(accumulate(self._heights, initial=0))
        return self._tops

    def index_at(self, y: float) -> int:
        return max(0, min(bisect_right(self.tops, y) - 1, len(self.strips) - 1))

    def offset_at(self, x: int, y: int, section: int, side: int) -> int:
        """Between two lines, or beyond the section, it is the end of the nearest line above."""
        at = self.index_at(y)
        for index in range(at, -1, -1):
            strip = self.strips[index]
            if strip.section == section and (cell := strip.cells[side]):
                if index < at or strip.kind == "fold" or y >= self.tops[-1]:
                    return cell.end
                inside = self.layout(index, side, cell).offset_at(x - self.text_left(side), y - self.tops[index])
                return min(cell.start + inside, cell.end)
        return 0

    def text_left(self, side: int) -> int:
        return side * (self.width // 2) + self.gutter

    def layout(self, index: int, side: int, cell: Cell) -> CellLayout:
        if (index, side) not in self._layouts:
            if len(self._layouts) > _LAYOUTS_KEPT:
                self._layouts.clear()
            strip = self.strips[index]
            text = visible(self.sections[strip.section].diff.texts[side][cell.start : cell.end], cell.marks)
            text = text or LINE_BREAK * (strip.kind == "change")
            self._layouts[index, side] = CellLayout(text, self.font, self.column, self.pitch)
        return self._layouts[index, side]

    def measure(self, index: int) -> int:
        strip = self.strips[index]
        if strip.kind in ("same", "change"):
            cells = [(side, cell) for side in (OLD, NEW) if (cell := strip.cells[side])]
            height = max(self.layout(index, side, cell).height for side, cell in cells)
            if height != self._heights[index]:
                self._heights[index], self._tops = height, None
        return self._heights[index]

    def showing(self, top: int, height: int) -> list[tuple[int, int, int]]:
        """The index, top in the viewport and height of each strip that can be seen."""
        shown: list[tuple[int, int, int]] = []
        first = self.index_at(top)
        y = self.tops[first] - top
        for index in range(first, len(self.strips)):
            if y >= height:
                break
            shown.append((index, y, self.measure(index)))
            y += shown[-1][2]
        return shown

    def _estimate(self, length: int) -> int:
        if length < 0:
            return self.bar + 6 * (length == -2)
        return self.pitch * max(1, ceil(length / self._per_line))
