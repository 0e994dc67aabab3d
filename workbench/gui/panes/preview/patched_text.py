"""A read-only text widget that takes a new text by patching, and keeps its place."""

from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from workbench.editing.preview_patches import Shown, patches, same_place
from workbench.gui.widgets.positions import Positions

_LARGE = 5000


class PatchedText(QPlainTextEdit):
    """Its methods speak in offsets of the exact text, which is also what gets copied."""

    def __init__(self) -> None:
        super().__init__()
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A scroll bar that comes and goes would lay the whole text out again.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.setAcceptDrops(False)
        self.shown = Shown()
        self._positions = Positions("")

    def set_text(self, text: str) -> None:
        if text == self.shown.exact:
            return
        old, positions = self.shown.text, self._positions
        bar, first = self.verticalScrollBar(), self.firstVisibleBlock()
        scrolled, into_block = bar.value() > 0, bar.value() - first.firstLineNumber()
        top = positions.from_qt(first.position())
        self.shown = Shown(text)
        self._positions = Positions(self.shown.text)
        cursor, changes = QTextCursor(self.document()), patches(old, self.shown.text)
        if sum(end - start + len(piece) for start, end, piece in changes) > max(_LARGE, len(self.shown.text) // 2):
            self.setPlainText(self.shown.text)  # quicker than patching most of it
            changes = []
        for start, end, piece in reversed(changes):
            cursor.setPosition(positions.to_qt(start))
            cursor.setPosition(positions.to_qt(end), QTextCursor.MoveMode.KeepAnchor)
            cursor.insertText(piece)
        if not old:
            self.setTextCursor(QTextCursor(self.document()))
        if scrolled:
            block = self.document().findBlock(self._positions.to_qt(same_place(old, self.shown.text, top)))
            self.blockBoundingRect(block)  # lays it out, so that its lines are counted
            self._scroll_to_line(block.firstLineNumber() + max(0, min(into_block, block.lineCount() - 1)))
        else:
            bar.setValue(0)

    def _scroll_to_line(self, line: int) -> None:
        bar = self.verticalScrollBar()
        if bar.value() == line and self.firstVisibleBlock() != self.document().findBlockByLineNumber(line):
            bar.setValue(line - 1 if line else 1)  # the view holds on to a block's number until the value changes
        bar.setValue(line)

    def position_of(self, offset: int) -> int:
        return self._positions.to_qt(self.shown.from_exact(offset))

    def offset_of(self, position: int) -> int:
        return self.shown.to_exact(self._positions.from_qt(position))

    def offset_at(self, point: QPoint) -> int:
        """The character under a point of the viewport, where Qt would give the nearest gap between two."""
        cursor = self.cursorForPosition(point)
        offset = self.offset_of(cursor.position())
        if not cursor.atBlockStart() and self.cursorRect(cursor).left() > point.x():
            return offset - 1
        return offset

    def cursor_for(self, start: int, end: int | None = None) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self.position_of(start))
        cursor.setPosition(self.position_of(start if end is None else end), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def visible_range(self) -> tuple[int, int]:
        corners = QPoint(0, 0), self.viewport().rect().bottomRight()
        start, end = (self.offset_of(self.cursorForPosition(corner).position()) for corner in corners)
        return start, end

    def scroll_to(self, offset: int) -> None:
        """Bring an offset into view, a little below the top, unless it is in view already."""
        start, end = self.visible_range()
        if not start <= offset <= end:
            cursor = self.cursor_for(offset)
            block = cursor.block()
            self.blockBoundingRect(block)
            line = block.layout().lineForTextPosition(cursor.positionInBlock())
            above = self.viewport().height() // self.fontMetrics().lineSpacing() // 5
            self._scroll_to_line(max(0, block.firstLineNumber() + line.lineNumber()))
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() - min(above, 3))

    def createMimeDataFromSelection(self) -> QMimeData:
        cursor, data = self.textCursor(), QMimeData()
        data.setText(self.shown.exact[self.offset_of(cursor.selectionStart()) : self.offset_of(cursor.selectionEnd())])
        return data
