"""A text whose every character leads back to its source."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.files.lines import line_at
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.panes.preview.patched_text import PatchedText
from workbench.gui.panes.preview.span_painter import Line, Marks, TextPainter, paint_gutter, visible_lines
from workbench.gui.widgets.buttons import add_item, context_menu
from workbench.gui.widgets.labels import tooltip
from workbench.i18n import tr
from workbench.model.assembly import Assembly
from workbench.model.span_owners import Lit, is_sample, lit_by_layer, lit_by_source
from workbench.templating.spans import Span, span_at
from workbench.why.answers import Question

_KEYS = QKeySequence.StandardKey
_OWN_KEYS = (_KEYS.Copy, _KEYS.SelectAll, _KEYS.Find, _KEYS.FindNext, _KEYS.FindPrevious)


class TracedText(PatchedText):
    """A click, or Enter, puts the editor's cursor on that character."""

    find_requested = Signal(int)  # 0 opens the find bar; 1 and -1 step through the matches

    def __init__(self, model: Model, name: str) -> None:
        super().__init__()
        self._model = model
        self._assembly = Assembly()
        self.marks = Marks()
        self._laid_out: tuple[object, list[Line]] | None = None
        self.setAccessibleName(name)
        self.setAccessibleDescription(tr("Press Enter to go to the source of the character at the cursor."))
        self.document().setDocumentMargin(8)
        self._gutter = _Gutter(self)
        self.updateRequest.connect(self._update_gutter)
        theme.signals.changed.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        self.setFont(theme.reading_font())
        self._place_gutter()

    def show_text(self, text: str, spans: Sequence[Span], assembly: Assembly) -> None:
        marks, before = self.marks, self._drawn()
        # A boundary's caption overlaps the lines beside it.
        if marks.stale != self._model.stale or marks.boundaries:
            before = []
        self._assembly = assembly
        marks.spans, marks.layers, marks.samples = spans, assembly.layers, assembly.samples
        marks.stale = self._model.stale
        self.set_text(text)
        self._light(before)

    def relight(self) -> None:
        self._light(self._drawn())

    def _light(self, before: list[Line]) -> None:
        model, marks = self._model, self.marks
        wanted = model.highlight
        if wanted.layer:
            marks.lit = lit_by_layer(self._assembly, marks.spans, wanted.layer)
        elif not marks.stale and (document := model.documents.get(wanted.file)):
            marks.lit = lit_by_source(self._assembly, marks.spans, wanted.file, document.text, wanted.start, wanted.end)
        else:
            marks.lit = Lit()
        self._laid_out = None
        self._repaint_changes(before)

    def _repaint_changes(self, before: list[Line]) -> None:
        """Qt repaints the text that has changed; this adds the lines whose colours have."""
        after = self._lines() if before else []
        if [line.look[:4] for line in before] != [line.look[:4] for line in after] or not after:
            self.viewport().update()
            self._gutter.update()
            return
        for old, new in zip(before, after, strict=True):
            if old.look != new.look:
                self.viewport().update(new.box.toAlignedRect())

    def scroll_to_lit(self) -> None:
        lit, (start, end) = self.marks.lit, self.visible_range()
        if lit.caret is not None:
            self.scroll_to(lit.caret)
        elif lit.ranges and not any(low < end and start < high for low, high in lit.ranges):
            self.scroll_to(lit.ranges[0][0])

    def go_to_source(self, offset: int) -> None:
        span = span_at(self.marks.spans, offset)
        if span and span.file:
            # The second half of a kept CRLF has no character of its own in the source.
            offset -= self.shown.exact[offset - 1 : offset + 1] == "\r\n"
            self._model.reveal(span.file, span.source_offset(offset))

    def describe(self, offset: int) -> str:
        span = span_at(self.marks.spans, offset)
        if span is None:
            return ""
        lines = []
        if span.file:
            lines.append(f"{span.file}:{self._line_of(span, offset)}")
        if is_sample(span, self.marks.samples):
            lines.append(tr("A sample value. Give a real one under Slots."))
        if span.slot:
            lines.append(tr("Through the slot {name}", name=span.slot))
        return "\n".join(lines)

    def _line_of(self, span: Span, offset: int) -> int:
        return line_at(self._model.tree().text(span.file) or "", span.source_offset(offset))

    def _view(self) -> object:
        return self.firstVisibleBlock().position(), self.contentOffset(), self.viewport().size(), self.font()

    def _drawn(self) -> list[Line]:
        """The lines on screen, if they are known."""
        return self._laid_out[1] if self._laid_out and self._laid_out[0] == self._view() else []

    def _lines(self) -> list[Line]:
        """The gutter and the text are painted from one layout."""
        view = self._view()
        if self._laid_out is None or self._laid_out[0] != view:
            # Qt would adjust the scroll bar once for each paragraph that gets laid out.
            layout = self.document().documentLayout()
            size = layout.documentSize()
            with QSignalBlocker(layout):
                self._laid_out = view, visible_lines(self, self.marks)
            if layout.documentSize() != size:
                layout.documentSizeChanged.emit(layout.documentSize())
        return self._laid_out[1]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            TextPainter(self, self.marks, self._model.colour_of, painter).paint(self._lines(), QRectF(event.rect()))
        super().paintEvent(event)
        if self.marks.stale:
            with QPainter(self.viewport()) as painter:
                painter.fillRect(event.rect(), theme.tint(theme.colour("base"), 0.5))

    def paint_gutter(self, painter: QPainter) -> None:
        painter.fillRect(self._gutter.rect(), theme.colour("base"))
        painter.setOpacity(0.5 if self.marks.stale else 1)
        lines = self._lines()
        paint_gutter(painter, self._gutter.width(), lines, self._model.colour_of, self.fontMetrics().height())

    def _update_gutter(self, _area: object, scrolled: int) -> None:
        if scrolled:
            self._gutter.update()

    def _place_gutter(self) -> None:
        width = min(self.fontMetrics().horizontalAdvance("0") * 14, self.width() // 4)
        if width != self.viewportMargins().left():
            self.setViewportMargins(width, 0, 0, 0)
        self._gutter.setGeometry(0, 0, width, self.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_gutter()
        super().resizeEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self.go_to_source(self.offset_at(event.position().toPoint()))

    def event(self, event: QEvent) -> bool:
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and any(map(event.matches, _OWN_KEYS)):
            event.accept()
            return True
        return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.describe(self.offset_at(event.pos()))), self)
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {_KEYS.Find: 0, _KEYS.FindNext: 1, _KEYS.FindPrevious: -1}
        step = next((step for keys, step in steps.items() if event.matches(keys)), None)
        if step is not None:
            self.find_requested.emit(step)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.go_to_source(self.offset_of(self.textCursor().selectionStart()))
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        offset = self.offset_at(event.pos()) if by_mouse else self.offset_of(self.textCursor().position())
        span, menu = span_at(self.marks.spans, offset), context_menu(self)
        if span and span.file:
            why = Question(file=span.file, line=self._line_of(span, offset))
            add_item(menu, tr("Go to source"), lambda: self.go_to_source(offset))
            add_item(menu, tr("Why is this here?"), lambda: self._model.show("why", why))
            menu.addSeparator()
        add_item(menu, tr("Copy selection"), self.copy, enabled=self.textCursor().hasSelection())
        add_item(menu, tr("Select all"), self.selectAll)
        menu.addSeparator()
        menu.addActions([self._model.commands.action(id) for id in ("preview.find", "preview.copy", "preview.export")])
        menu.popup(event.globalPos())


class _Gutter(QWidget):
    def __init__(self, view: TracedText) -> None:
        super().__init__(view)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def _view(self) -> TracedText:
        view = self.parent()
        assert isinstance(view, TracedText)
        return view

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._view.paint_gutter(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._view.go_to_source(self._view.offset_at(QPoint(0, int(event.position().y()))))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            text = self._view.describe(self._view.offset_at(QPoint(0, event.y())))
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)
