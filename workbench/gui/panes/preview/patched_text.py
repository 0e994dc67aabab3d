"""A text widget that takes a new text by patching, and keeps its place."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QTextBlock, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from workbench.editing.preview_patches import (
    SHOWN_CHARS,
    SHOWN_LINES,
    Mark,
    Patch,
    Placed,
    Shown,
    patches,
    reach,
    same_place,
)
from workbench.files.text_changes import change_between
from workbench.gui.widgets.positions import Positions
from workbench.gui.widgets.timers import timer

_LARGE = 5000
_SLICE_CHARS, _SLICE_LINES = 200_000, 4000  # what is put in without giving the window a turn


class PatchedText(QPlainTextEdit):
    """Its methods speak in offsets of the exact text. A large text comes in slices, from the top down."""

    patched = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setUndoRedoEnabled(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A scroll bar that comes and goes would lay the whole text out again.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.shown = Shown()
        self.positions = Positions("")  # of `shown.text`
        self.patching = False  # the cursor moves because the text does
        self._next_slice = timer(self, 0, self._grow)

    @property
    def growing(self) -> bool:
        return self._next_slice.isActive()

    def set_text(self, text: str, marks: Sequence[Mark] = ()) -> None:
        old = self.shown
        if text == old.exact and marks == old.marks:
            return
        # A text that is shown in part ends at the same words as before, so that a key is one patch there too.
        size = min(change_between(old.exact, text).moved(old.size), 2 * SHOWN_CHARS) if old.cut else SHOWN_CHARS
        new = Shown(text, marks, size, old)
        changes = patches(old.text, new.text)
        pieces = [piece for _, _, piece in changes]
        if sum(map(len, pieces)) > _SLICE_CHARS or sum(piece.count("\n") for piece in pieces) > _SLICE_LINES:
            top = min(self.offset_of(self.firstVisibleBlock().position()), len(text))
            new = Shown(text, marks, min(reach(text, top, _SLICE_CHARS, _SLICE_LINES), SHOWN_CHARS), old)
            changes = patches(old.text, new.text)
        self._show(new, changes)

    def _grow(self) -> None:
        old = self.shown
        size = min(reach(old.exact, old.size, _SLICE_CHARS, _SLICE_LINES), SHOWN_CHARS)
        new = Shown(old.exact, old.marks, size, old)
        self._show(new, patches(old.text, new.text))

    def _show(self, new: Shown, changes: list[Patch]) -> None:
        old, positions = self.shown, self.positions
        bar, first = self.verticalScrollBar(), self.firstVisibleBlock()
        scrolled, into_block = bar.value() > 0, bar.value() - first.firstLineNumber()
        top, cursor = positions.from_qt(first.position()), self.textCursor()
        anchor, caret = self.offset_of(cursor.anchor()), self.offset_of(cursor.position())
        same_text = old.exact == new.exact
        self.shown, self.patching = new, True
        self.positions = positions.replaced(*changes[0]) if len(changes) == 1 else Positions(new.text)
        kept = len(old.text) - sum(end - start for start, end, _ in changes)
        afresh = not old.text or (len(old.text) > _LARGE and kept < len(old.text) // 4)
        if afresh:
            self.setCurrentCharFormat(QTextCharFormat())
            self.setPlainText(new.text)  # quicker than taking nearly all of it out
            self.setTextCursor(self.cursor_for(same_place(old.exact, new.exact, caret) if old.text else 0))
        else:
            self._patch(changes, positions)
        if same_text and (afresh or self.selected_range() != (min(anchor, caret), max(anchor, caret))):
            self.setTextCursor(self.cursor_for(anchor, caret))
        if new.cut and new.size < SHOWN_CHARS and self.blockCount() < SHOWN_LINES:
            self._next_slice.start()
        else:
            self._next_slice.stop()
        self.patched.emit()
        self.patching = False
        if scrolled:
            moved = same_place(old.text, new.text, top)
            if same_text and new.text[moved : moved + 40] != old.text[top : top + 40]:
                moved = new.from_exact(old.to_exact(top))
            block = self.block_at(moved)
            self.blockBoundingRect(block)  # lays it out, so that its lines are counted
            self._scroll_to_line(block.firstLineNumber() + max(0, min(into_block, block.lineCount() - 1)))
        else:
            bar.setValue(0)

    def _patch(self, changes: list[Patch], positions: Positions) -> None:
        cursor = QTextCursor(self.document())
        # As one edit, Qt adjusts the scroll bar once, but lays out again what lies between the patches.
        together = len(changes) > 2
        if together:
            cursor.beginEditBlock()
        for start, end, piece in reversed(changes):
            cursor.setPosition(positions.to_qt(start))
            cursor.block().setUserState(-1)  # its styles are to be looked at again
            cursor.setPosition(positions.to_qt(end), QTextCursor.MoveMode.KeepAnchor)
            # Within a line, the style of the neighbouring text is nearly always the right one.
            cursor.insertText(piece, QTextCharFormat() if "\n" in piece else cursor.charFormat())
            cursor.block().setUserState(-1)
        if together:
            cursor.endEditBlock()

    def _scroll_to_line(self, line: int) -> None:
        bar = self.verticalScrollBar()
        if bar.value() == line and self.firstVisibleBlock() != self.document().findBlockByLineNumber(line):
            bar.setValue(line - 1 if line else 1)  # the view holds on to a block's number until the value changes
        bar.setValue(line)

    def block_at(self, shown_offset: int) -> QTextBlock:
        return self.document().findBlock(self.positions.to_qt(shown_offset))

    def position_of(self, offset: int, *, past_marks: bool = False) -> int:
        return self.positions.to_qt(self.shown.from_exact(offset, past_marks=past_marks))

    def offset_of(self, position: int) -> int:
        return self.shown.to_exact(self.positions.from_qt(position))

    def shown_offset_at(self, point: QPoint) -> int:
        """The character under a point of the viewport, where Qt would give the nearest gap between two."""
        cursor = self.cursorForPosition(point)
        offset = self.positions.from_qt(cursor.position())
        return offset - 1 if not cursor.atBlockStart() and self.cursorRect(cursor).left() > point.x() else offset

    def offset_at(self, point: QPoint) -> int:
        return self.shown.to_exact(self.shown_offset_at(point))

    def mark_at(self, point: QPoint) -> Placed | None:
        at = self.shown_offset_at(point)
        return next(
            (placed for placed in self.shown.marks_in(at, at) if at < placed.end or placed.mark.whole_line), None
        )

    def cursor_for(self, start: int, end: int | None = None) -> QTextCursor:
        """`end` may be before `start`, which is the anchor."""
        end = start if end is None else end
        cursor = QTextCursor(self.document())
        cursor.setPosition(self.position_of(start, past_marks=start < end))
        cursor.setPosition(self.position_of(end, past_marks=end < start), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def selected_range(self) -> tuple[int, int]:
        cursor = self.textCursor()
        return self.offset_of(cursor.selectionStart()), self.offset_of(cursor.selectionEnd())

    def visible_range(self) -> tuple[int, int]:
        corners = QPoint(0, 0), self.viewport().rect().bottomRight()
        start, end = (self.offset_of(self.cursorForPosition(corner).position()) for corner in corners)
        return start, end

    def scroll_to(self, offset: int, *, to_top: bool = False) -> None:
        """Bring an offset a little below the top; without `to_top`, only if it is out of view."""
        start, end = self.visible_range()
        if to_top or not start <= offset <= end:
            cursor = self.cursor_for(offset)
            block = cursor.block()
            self.blockBoundingRect(block)
            line = block.layout().lineForTextPosition(cursor.positionInBlock())
            above = 1 if to_top else min(3, self.viewport().height() // self.fontMetrics().lineSpacing() // 5)
            self._scroll_to_line(max(0, block.firstLineNumber() + (line.lineNumber() if line.isValid() else 0)))
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() - above)
