"""Hides the folded sections of one document, and draws the signs that fold and unfold them."""

from typing import NamedTuple

from PySide6.QtCore import QObject, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter

from workbench.editing.preview_patches import Patch
from workbench.editing.prompt_outline import Section, sections_around
from workbench.files.lines import line_end
from workbench.gui import theme
from workbench.gui.panes.preview.patched_text import PatchedText
from workbench.gui.panes.preview.visible_lines import Line, Marks
from workbench.gui.services.outline import Outline
from workbench.i18n import trn

_ICON = 12


class _Fold(NamedTuple):
    """In the shown text: from the end of the line that stays to the end of the last that is hidden."""

    start: int
    end: int


class Folds(QObject):
    """Hidden lines stay hidden through a patch, so most keys only move the folds' offsets."""

    changed = Signal()

    def __init__(self, view: PatchedText, marks: Marks, outline: Outline) -> None:
        super().__init__(view)
        self._view, self._marks, self._outline = view, marks, outline
        self._folds: dict[_Fold, Section] = {}
        self._text = ""  # the shown text that they count in
        self._hovered: Section | None = None
        outline.changed.connect(self._follow)

    def toggle(self, section: Section) -> None:
        self._outline.fold(self._outline.folded ^ {section.key})

    def around(self, offset: int) -> list[Section]:
        """The sections that hold an offset and can be folded, the innermost last."""
        request = self._marks.request
        return [
            each for each in sections_around(self._outline.of(request.assembly), *request.spot(offset)) if each.lines
        ]

    def uncover(self, offset: int) -> None:
        """Unfold whatever hides an offset."""
        at = self._view.shown.from_exact(offset)
        if any(fold.start < at <= fold.end for fold in self._folds):
            hiding = {each.key for each in self.around(offset) if self._range_of(each).start < at}
            self._outline.fold(self._outline.folded - hiding)
            self._apply()

    def take_patches(self, changes: list[Patch] | None) -> None:
        old, self._text = self._text, self._view.shown.text
        self._hovered = None
        moved, spoiled = {}, changes is None
        for fold, section in self._folds.items() if changes is not None else ():
            start, end, whole = *fold, True
            for low, high, piece in reversed(changes or ()):
                growth = len(piece) - (high - low)
                if high < fold.start:
                    start, end = start + growth, end + growth
                elif low <= fold.end:
                    whole = whole and "\n" not in piece and old.find("\n", low, high) < 0
                    start = start + growth if whole and high <= fold.start else min(start, low)
                    end = max(end, high) + growth
            if whole:
                moved[_Fold(start, end)] = section
            else:
                self._set_visible(_Fold(start, end), True)
                spoiled = True
        self._folds = moved
        shift = 0
        for low, high, piece in changes or () if moved else ():
            # Qt counts the lines of a patched paragraph, even if it is hidden.
            if not (block := self._view.block_at(low + shift)).isVisible():
                block.setLineCount(0)
            shift += len(piece) - (high - low)
        if spoiled and self._outline.folded:
            self._apply()

    def _follow(self) -> None:
        if self._outline.assembly is self._marks.request.assembly or not self._outline.folded:
            self._apply()

    def _apply(self) -> None:
        folded, wanted, done = self._outline.folded, dict[_Fold, Section](), -1
        for section in self._outline.of(self._marks.request.assembly) if folded else ():
            if section.key in folded and section.lines and (fold := self._range_of(section)).end > fold.start >= done:
                wanted[fold], done = section, fold.end
        before, self._folds = self._folds, wanted
        for fold in before.keys() - wanted.keys():
            self._set_visible(fold, True)
        for fold in wanted.keys() - before.keys():
            self._set_visible(fold, False)
        if [(*fold, _caption(each)) for fold, each in before.items()] != [
            (*fold, _caption(each)) for fold, each in wanted.items()
        ]:
            self.changed.emit()

    def _range_of(self, section: Section) -> _Fold:
        shown, request = self._view.shown, self._marks.request
        start, end = (request.offset((section.message, position)) for position in (section.start, section.end))
        head = shown.from_exact(start)
        if section.kind == "message":
            dividers = (each for each in shown.placed if each.mark.kind == "divider")
            head = next((each.start for each in dividers if each.mark.message == section.message), head)
        # What was cut from its end goes with it, but a cache boundary after it stays in sight.
        last = shown.from_exact(end)
        after = shown.marks_in(last, shown.from_exact(end, past_marks=True))
        last = max([last, *(each.end for each in after if each.mark.kind in ("cut", "cut_text"))])
        return _Fold(line_end(shown.text, head), line_end(shown.text, last))

    def _set_visible(self, fold: _Fold, visible: bool) -> None:
        head, last = self._view.block_at(fold.start), self._view.block_at(fold.end)
        block = head
        head.setVisible(True)  # a patch may have joined it with a hidden line
        for _ in range(last.blockNumber() - head.blockNumber()):
            block = block.next()
            block.setVisible(visible)
        self._view.document().markContentsDirty(head.position(), last.position() + last.length() - head.position())

    # The signs

    def hover(self, line: Line | None) -> None:
        """The line under the mouse shows an arrow, if a section starts there."""
        section = self._starting_at(line) if line else None
        if section != self._hovered:
            self._hovered = section
            self._view.viewport().update(0, 0, self._margin(), self._view.height())

    def sign_at(self, line: Line, point: QPoint) -> Section | None:
        if (section := self._folded_at(line)) and self._chip(line, section).contains(point):
            return section
        return self._starting_at(line) if point.x() < self._margin() else None

    def paint(self, painter: QPainter, lines: list[Line]) -> None:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setFont(theme.small_font())
        for line in lines if self._folds or self._hovered else ():
            if section := self._folded_at(line):
                box = self._chip(line, section)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour("border"))
                painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
                _arrow(painter, "chevron-right", box.left() + 4, box.center().y())
                painter.setPen(theme.colour("muted"))
                painter.drawText(box.adjusted(_ICON + 6, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, _caption(section))
            elif self._hovered and self._is_head(line, self._hovered):
                _arrow(painter, "chevron-down", 1, self._middle(line, 0))

    def _margin(self) -> int:
        return int(self._view.document().documentMargin())

    def _folded_at(self, line: Line) -> Section | None:
        end = self._view.positions.from_qt(line.block.position() + line.block.length() - 1)
        return next((section for fold, section in self._folds.items() if fold.start == end), None)

    def _starting_at(self, line: Line) -> Section | None:
        if not (line.mark or line.block.text().lstrip().startswith(("#", "<"))):
            return None
        return next((each for each in self.around(line.start) if self._is_head(line, each)), None)

    def _is_head(self, line: Line, section: Section) -> bool:
        if section.kind == "message":
            return bool(line.mark and line.mark.kind == "divider" and line.mark.message == section.message)
        return not line.mark and self._marks.request.spot(line.start) == (section.message, section.start)

    def _middle(self, line: Line, row: int) -> float:
        return line.box.top() + line.block.layout().lineAt(row).ascent() - self._view.fontMetrics().xHeight() * 0.6

    def _chip(self, line: Line, section: Section) -> QRectF:
        metrics, last = QFontMetrics(theme.small_font()), line.block.layout().lineCount() - 1
        width, height = metrics.horizontalAdvance(_caption(section)) + _ICON + 14, metrics.height() + 3
        left = line.block.layout().lineAt(last).naturalTextRect().right() + (0 if line.mark else 8)
        return QRectF(min(left, line.box.width() - width), self._middle(line, last) - height / 2, width, height)


def _arrow(painter: QPainter, icon: str, left: float, middle: float) -> None:
    theme.icon(icon, "muted").paint(painter, QRect(round(left), round(middle - _ICON / 2), _ICON, _ICON))


def _caption(section: Section) -> str:
    lines = trn("{n} line", "{n} lines", section.lines)
    return lines if section.tokens is None else f"{lines} · {trn('{n} token', '{n} tokens', section.tokens)}"
