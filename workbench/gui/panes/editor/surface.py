"""Shows a Document: its colours, its line numbers and its place, and copies its text exactly."""

import re
import time
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from PySide6.QtCore import QMimeData, QRectF, Signal
from PySide6.QtGui import (
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextOption,
)
from PySide6.QtWidgets import QFrame, QPlainTextDocumentLayout, QPlainTextEdit

from workbench.gui import theme
from workbench.gui.core.document import Document
from workbench.gui.core.window_model import Model
from workbench.gui.panes.editor.colours_in_view import SLICE_SECONDS, Colouring, colouring_of
from workbench.gui.panes.editor.feature import WRAP
from workbench.gui.panes.editor.gutter import Gutter
from workbench.gui.widgets.timers import timer
from workbench.i18n import tr

_WIDER_THAN_ANY_SCREEN = 20_000
_ENDLESS_WORD = re.compile(r"(?<![!-~])[!-~]{5000}")


class Surface(QPlainTextEdit):
    """Offsets are code points of `shown.text`. `text_changed` comes for an edit, and for another document."""

    text_changed = Signal()

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model
        self.shown: Document | None = None
        self.colouring: Colouring | None = None
        self.gutter = Gutter(self)
        self._places: WeakKeyDictionary[Document, tuple[QTextCursor, int]] = WeakKeyDictionary()
        self._blank = QTextDocument(self)
        self._blank.setDocumentLayout(QPlainTextDocumentLayout(self._blank))
        self._line = -1
        self._coloured: object = None
        self._resume = timer(self, 0, self.repaint_all)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName(tr("Editor"))
        self.set_wrap(model.settings.get(WRAP, True))
        model.commands.action("view.wrap").toggled.connect(self.set_wrap)
        self.blockCountChanged.connect(self._fit_gutter)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.cursorPositionChanged.connect(self._move_line)
        theme.signals.changed.connect(self._restyle)
        self._restyle()

    def set_document(self, document: Document | None) -> None:
        """Each document comes back with the cursor and scrolling that it had here."""
        if document is self.shown:
            return
        if self.shown and self.colouring:
            self._places[self.shown] = self.textCursor(), self.firstVisibleBlock().blockNumber()
            self.shown.edited.disconnect(self._edited)
            self.colouring.changed.disconnect(self.repaint_all)
        self.shown = self.colouring = self._coloured = None
        self.setExtraSelections([])
        # Settings change while no long line is in view, since each change lays the lines out again.
        self.setDocument(self._blank)
        self.setWordWrapMode(_wrap_mode(document.text if document else ""))
        if document:
            if document.qt.defaultFont() != self.font():
                document.qt.setDefaultFont(self.font())
            document.qt.setDefaultTextOption(self._blank.defaultTextOption())
            self.setDocument(document.qt)
        self._restyle()
        self._claim_width()
        if document:
            if place := self._places.get(document):
                self.setTextCursor(place[0])
                self.verticalScrollBar().setValue(document.qt.findBlockByNumber(place[1]).firstLineNumber())
            self.shown, self.colouring = document, colouring_of(self.model, document)
            document.edited.connect(self._edited)
            self.colouring.changed.connect(self.repaint_all)
            self.setAccessibleDescription(document.path)
        self.text_changed.emit()

    def selection(self) -> tuple[int, int]:
        if self.shown is None:
            return 0, 0
        cursor, positions = self.textCursor(), self.shown.positions
        return positions.from_qt(cursor.selectionStart()), positions.from_qt(cursor.selectionEnd())

    def selected_text(self) -> str:
        return self.shown.text[slice(*self.selection())] if self.shown else ""

    def select(self, start: int, end: int | None = None) -> None:
        """Move the cursor. A place that was out of view comes to the middle."""
        if self.shown:
            top = self.verticalScrollBar().value()
            self.setTextCursor(self.shown.cursor(start, end))
            if self.verticalScrollBar().value() != top:
                self.centerCursor()

    def go_to_line(self, line: int, column: int = 1) -> None:
        if self.shown:
            block = self.document().findBlockByNumber(max(1, min(line, self.blockCount())) - 1)
            self.select(self.shown.positions.from_qt(block.position()) + max(0, min(column - 1, len(block.text()))))

    def set_wrap(self, wrap: bool) -> None:
        self.setLineWrapMode(self.LineWrapMode.WidgetWidth if wrap else self.LineWrapMode.NoWrap)

    def visible_blocks(self) -> Iterator[tuple[QTextBlock, QRectF]]:
        block, bottom = self.firstVisibleBlock(), self.viewport().height()
        top = self.blockBoundingGeometry(block).translated(self.contentOffset()).top()
        while block.isValid() and top <= bottom:
            height = self.blockBoundingRect(block).height()
            yield block, QRectF(0, top, self.viewport().width(), height)
            block, top = block.next(), top + height

    def repaint_all(self) -> None:
        self._coloured = None
        self.viewport().update()
        self.gutter.update()

    def createMimeDataFromSelection(self) -> QMimeData:
        data = QMimeData()
        data.setText(self.selected_text())
        return data

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A dropped file is for the window to open."""
        return source.hasText() and not any(url.isLocalFile() for url in source.urls())

    def insertFromMimeData(self, source: QMimeData) -> None:
        if self.shown and not self.isReadOnly():
            if (mode := _wrap_mode(source.text())) == QTextOption.WrapMode.WrapAnywhere:
                self.setWordWrapMode(mode)
            cursor = self.textCursor()
            cursor.beginEditBlock()
            cursor.insertText(self.shown.shown(source.text().replace("\0", "")))  # it would make the file binary
            cursor.endEditBlock()
            self.setTextCursor(cursor)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        """Asked to scroll to a line that a shorter text no longer has, Qt tries the next one, without end."""
        bar, last = self.verticalScrollBar(), self.document().lineCount() - 1
        if bar.value() > last:
            bar.setValue(last)
        super().scrollContentsBy(dx, dy)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._coloured != self._view():
            self._colour_view()
            self.gutter.update()
        if self.shown and (area := self._area_of(self.textCursor().block())):
            with QPainter(self.viewport()) as painter:
                painter.fillRect(area, theme.colour("current_line"))
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.gutter.setGeometry(0, self.viewport().y(), self.gutter.wanted_width(), self.viewport().height())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._claim_width()

    def _claim_width(self) -> None:
        """Qt wraps a shared document for one editor, and hands it to another only when that one is wider."""
        owner, own = self.document().property("editor"), str(id(self))
        if owner and owner != own and self.isVisible():
            self.setViewportMargins(self.gutter.wanted_width(), 0, -_WIDER_THAN_ANY_SCREEN, 0)
            self.setViewportMargins(self.gutter.wanted_width(), 0, 0, 0)
        self.document().setProperty("editor", own if self.isVisible() or not owner else "several")

    def _area_of(self, block: QTextBlock) -> QRectF | None:
        """Qt finds a block's place by laying out all lines up to it, so one far out of view isn't looked for."""
        if not 0 <= block.blockNumber() - self.firstVisibleBlock().blockNumber() < self.height() // 4:
            return None
        area = self.blockBoundingGeometry(block).translated(self.contentOffset())
        return QRectF(0, area.top(), self.viewport().width(), area.height())

    def _view(self) -> object:
        """Changes whenever other lines come into view, or the lines move."""
        text = self.document()
        place = self.firstVisibleBlock().blockNumber(), self.contentOffset().y(), self.viewport().size()
        return self.shown, place, text.blockCount(), text.lineCount(), self.textCursor().block().userState() == -1

    def _scrolled(self) -> None:
        self.gutter.update()

    def _edited(self) -> None:
        before, self._coloured = self._coloured, None
        if self.isVisible():
            colouring = self.colouring
            block = colouring and colouring.only_edited
            if colouring and block and colouring.colour(block, float("inf")) and before == self._view():
                self._coloured = before
            else:
                self._colour_view()
            if before != self._coloured:
                self.gutter.update()
        self.text_changed.emit()

    def _colour_view(self) -> None:
        if self.colouring:
            deadline = time.monotonic() + SLICE_SECONDS
            if not all(self.colouring.colour(block, deadline) for block, _ in self.visible_blocks()):
                self._resume.start()
        self._coloured = self._view()

    def _move_line(self) -> None:
        line = self.textCursor().blockNumber()
        if line != self._line:
            self._line = line
            self.viewport().update()
            self.gutter.update()

    def _fit_gutter(self) -> None:
        if (width := self.gutter.wanted_width()) != self.viewportMargins().left():
            self.setViewportMargins(width, 0, 0, 0)
            self.gutter.resize(width, self.viewport().height())

    def _restyle(self) -> None:
        font = theme.mono_font()
        self.setFont(font)
        if self.document().defaultFont() != font:
            self.document().setDefaultFont(font)
        if (tab := 4 * self.fontMetrics().horizontalAdvance(" ")) != self.tabStopDistance():
            self.setTabStopDistance(tab)
        self._fit_gutter()


def _wrap_mode(text: str) -> QTextOption.WrapMode:
    """Looking for a word's end takes Qt quadratic time, which is many seconds for an embedded image."""
    endless = _ENDLESS_WORD.search(text)
    return QTextOption.WrapMode.WrapAnywhere if endless else QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere
