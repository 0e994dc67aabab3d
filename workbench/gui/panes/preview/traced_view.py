"""The request as one document, whose every character leads back to its source."""

from PySide6.QtCore import QEvent, QMimeData, QPoint, QRectF, QSignalBlocker, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QResizeEvent

from workbench.editing.request_text import CutKey, RequestText, Spot
from workbench.editing.source_places import lit_by
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.panes.preview.folds import Folds
from workbench.gui.panes.preview.kept_lines import kept_lines
from workbench.gui.panes.preview.line_styling import LineStyling
from workbench.gui.panes.preview.margins import Gutter, Margin, margin_widths
from workbench.gui.panes.preview.relaying_text import RelayingText
from workbench.gui.panes.preview.span_painter import TextPainter
from workbench.gui.panes.preview.visible_lines import Line, Marks, blocks_in_reach, visible_lines
from workbench.gui.services.outline import Outline
from workbench.i18n import tr
from workbench.model.assembly import Assembly
from workbench.model.span_owners import Lit

_KEYS = QKeySequence.StandardKey
_FIND_STEPS = {_KEYS.Find: 0, _KEYS.FindNext: 1, _KEYS.FindPrevious: -1}
_LIT_BELOW = 1000  # characters
_WIDE, _WIDE_SCALE = 700, 1.125  # a document with this many pixels of room has larger text


class TracedText(RelayingText):
    """Offsets count in `request.text`. A `Spot` names the same place by its message."""

    assembly_shown = Signal()
    caret_moved = Signal()  # by the user or a jump; not by a patch, nor by `set_caret`
    find_requested = Signal(int)  # 0 opens the find bar; 1 and -1 step through the matches

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self.marks = Marks()
        self.opened_cuts: set[CutKey] = set()
        self.styling = LineStyling(self)
        self.folds = Folds(self, model.service(Outline))
        self._laid_out: tuple[object, list[Line]] | None = None
        self._placing = self._wide = False
        self.setAccessibleName(tr("Prompt"))
        self.setAccessibleDescription(tr("Press F12 to go to the source of the character at the cursor."))
        self.document().setDocumentMargin(14)
        self.gutter, self._right = Gutter(self, model, self.lines), Margin(self)
        self.updateRequest.connect(self._update_gutter)
        self.folds.changed.connect(self.renew_marks)
        self.patched.connect(self._take_patches)
        self.cursorPositionChanged.connect(self._report_caret)
        theme.signals.changed.connect(self._restyle)
        self._restyle()

    # What is on show, and the caret in it

    @property
    def request(self) -> RequestText:
        return self.marks.request

    @property
    def assembly(self) -> Assembly:
        return self.request.assembly

    def caret(self) -> Spot:
        return self.request.spot(self.offset_of(self.textCursor().position()))

    def selection(self) -> tuple[Spot, Spot]:
        """Its start and end; both are the caret if nothing is selected."""
        start, end = self.selected_range()
        return self.request.spot(start), self.request.spot(end)

    def set_caret(self, caret: tuple[int, int], anchor: tuple[int, int] | None = None) -> None:
        """Also scrolls to it, if it is out of view."""
        self.folds.uncover(self.request.offset(caret))
        self._placing = True
        with self.preedit_lifted():
            self.setTextCursor(self.cursor_for(self.request.offset(anchor or caret), self.request.offset(caret)))
        self._placing = False

    def _report_caret(self) -> None:
        if not (self.patching or self._placing):
            self.caret_moved.emit()

    def createMimeDataFromSelection(self) -> QMimeData:
        data = QMimeData()
        data.setText(self.request.between(*self.selected_range()))
        return data

    def show_assembly(self, assembly: Assembly) -> None:
        marks, before, old = self.marks, self._drawn(), self.request
        if marks.stale != self._model.stale:
            before = []
        marks.request, marks.stale = RequestText(assembly), self._model.stale
        self.folds.take(marks.request)
        self._patch_text()
        # The rest is lit up later, so that a key's first frame doesn't wait for all of a long prompt.
        top = self.offset_of(self.firstVisibleBlock().position())
        in_view = before[-1].end - before[0].start if before else len(self.request.text)
        marks.lit, self._laid_out = self._lit((top, top + in_view + _LIT_BELOW)), None
        if before and self.isVisible():
            self._lay_out(kept_lines(before, old, self.request, marks.lit))
        self._repaint_changes(before)
        self.assembly_shown.emit()

    def renew_marks(self) -> None:
        """After a change to the folds or to `opened_cuts`."""
        self._patch_text()
        self._repaint_changes([])

    def _patch_text(self) -> None:
        placing, self._placing = self._placing, True
        with self.preedit_lifted():
            self.set_text(self.request.text, [*self.request.marks(self.opened_cuts), *self.folds.marks])
        self._placing = placing

    def jump_to(self, start: int, end: int | None = None, *, to_top: bool = False) -> None:
        """Unfold an offset, scroll to it, and put the caret there."""
        self.folds.uncover(start)
        self.scroll_to(start, to_top=to_top)
        self.setTextCursor(self.cursor_for(start, end))

    def _take_patches(self) -> None:
        self._laid_out = None
        self.styling.take_text()

    # Lighting up

    def relight(self) -> None:
        if (lit := self._lit()) != self.marks.lit:
            before, self.marks.lit, self._laid_out = self._drawn(), lit, None
            self._repaint_changes(before)

    def _lit(self, within: tuple[int, int] | None = None) -> Lit:
        """While the document has the focus, its own caret says where the user is."""
        model, marks, wanted = self._model, self.marks, self._model.highlight
        document = None if marks.stale or self.hasFocus() else model.documents.get(wanted.file)
        if wanted.layer and not self.hasFocus():
            return lit_by(self.request, layer=wanted.layer)
        if document:
            return lit_by(self.request, source=(wanted.file, document.text, wanted.start, wanted.end), within=within)
        return Lit()

    def scroll_to_lit(self) -> None:
        lit, (start, end) = self.marks.lit, self.visible_range()
        if lit.caret is not None:
            self.scroll_to(lit.caret)
        elif lit.ranges and not any(low < end and start < high for low, high in lit.ranges):
            self.scroll_to(lit.ranges[0][0])

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.relight()

    # Painting

    def _restyle(self) -> None:
        font = theme.reading_font()
        self._wide = self.width() >= _WIDE
        font.setPointSizeF(font.pointSizeF() * (_WIDE_SCALE if self._wide else 1))
        self.setFont(font)
        self.styling.take_theme()
        self._place_margins()
        self.repaint_all()

    def repaint_all(self) -> None:
        self._laid_out = None
        self.gutter.faded = self.marks.stale
        self.viewport().update()
        self.gutter.update()

    def repaint_marks(self) -> None:
        """The captions of dividers and boundaries have changed."""
        for line in self._drawn():
            if line.mark:
                self.viewport().update(line.box.toAlignedRect())

    def _repaint_changes(self, before: list[Line]) -> None:
        """Qt repaints the text that has changed; this adds the lines whose colours have."""
        after = self.lines() if self.isVisible() else []
        if [line.look[:4] for line in before] != [line.look[:4] for line in after] or not after:
            self.gutter.faded = self.marks.stale
            self.viewport().update()
            self.gutter.update()
            return
        for old, new in zip(before, after, strict=True):
            if old.look != new.look:
                self.viewport().update(new.box.toAlignedRect())

    def _view(self) -> object:
        return self.firstVisibleBlock().position(), self.contentOffset(), self.viewport().size(), self.preedit

    def _drawn(self) -> list[Line]:
        """The lines on screen, if they are known."""
        return self._laid_out[1] if self._laid_out and self._laid_out[0] == self._view() else []

    def lines(self) -> list[Line]:
        """Those on screen. The gutter and the text are painted from one layout."""
        if self._laid_out is None or self._laid_out[0] != self._view():
            return self._lay_out({})
        return self._laid_out[1]

    def _lay_out(self, kept: dict[int, Line]) -> list[Line]:
        restyled = self.styling.style(blocks_in_reach(self))
        # Qt would adjust the scroll bar once for each paragraph that gets laid out.
        layout = self.document().documentLayout()
        size = layout.documentSize()
        with QSignalBlocker(layout):
            lines = visible_lines(self, self.marks, {} if restyled else kept)
            self._laid_out = self._view(), lines
        if layout.documentSize() != size:
            layout.documentSizeChanged.emit(layout.documentSize())
        return lines

    def line_at(self, point: QPoint) -> Line | None:
        return next((line for line in self.lines() if line.box.top() <= point.y() < line.box.bottom()), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        lines = self.lines()
        with QPainter(self.viewport()) as painter:
            TextPainter(self, self.marks, self._model.colour_of, painter).paint(lines, QRectF(event.rect()))
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            self.folds.paint(painter, lines)
            if self.marks.stale:
                painter.fillRect(event.rect(), theme.tint(theme.colour("base"), 0.5))

    def _update_gutter(self, _area: object, scrolled: int) -> None:
        if scrolled:
            self.gutter.update()

    def _place_margins(self) -> None:
        room = self.width() - self.verticalScrollBar().sizeHint().width()
        left, right = margin_widths(room, self.fontMetrics().horizontalAdvance("0"))
        if (left, right) != (self.viewportMargins().left(), self.viewportMargins().right()):
            self.setViewportMargins(left, 0, right, 0)
        self.gutter.setGeometry(0, 0, left, self.height())
        self._right.setGeometry(room - right, 0, right, self.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._wide != (self.width() >= _WIDE):
            self._restyle()
        self._place_margins()
        super().resizeEvent(event)

    # Finding

    def event(self, event: QEvent) -> bool:
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and any(map(event.matches, _FIND_STEPS)):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = next((step for keys, step in _FIND_STEPS.items() if event.matches(keys)), None)
        if step is None:
            super().keyPressEvent(event)
        else:
            self.find_requested.emit(step)
