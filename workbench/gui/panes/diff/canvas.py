"""The scrolling surface of a diff: both sides in one viewport, with folds, links and a selection."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame

from workbench.diff.sections import Section
from workbench.diff.strips import Strip, strips_of
from workbench.diff.text_diff import NEW, OLD, Hunk
from workbench.diff.words import word_at
from workbench.gui import theme
from workbench.gui.panes.diff.caret import MOTIONS, Caret, TextSelection
from workbench.gui.panes.diff.gradual_layout import GradualLayout
from workbench.gui.panes.diff.strip_heights import Sheet, Strips
from workbench.gui.panes.diff.strip_painter import Actions, SpanColour, StripPainter
from workbench.gui.widgets.buttons import Handler, add_item, context_menu
from workbench.i18n import tr

_MEASURED_AHEAD = 80


def _opening(hunk: Hunk) -> Hunk:
    return replace(hunk, rows=hunk.rows[:40])


class DiffCanvas(QAbstractScrollArea):
    """`changes` are the `(section, hunk)` pairs in order, and `current` indexes them. `links` are those in sight."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Differences"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setMouseTracking(True)
        self.offers: Actions = lambda _section, _hunk: ()
        self.colour_of: SpanColour = lambda _span: None
        self.sections: Sequence[Section] = ()
        self.changes: list[tuple[int, int]] = []
        self.current = 0
        self.folding = True
        self.selection = TextSelection()
        self.links: list[tuple[QRect, str, Handler]] = []
        self._opened: set[tuple[int, int]] = set()
        self._mono = False
        self._dragging = False
        self.sheet = Sheet((), Strips(), self.font(), 1)
        self.layout_job = GradualLayout(self, self._laid_out)
        self._later: Handler | None = None  # where to go once all is laid out
        self._caret = Caret(self.sheet, self.selection)
        theme.signals.changed.connect(self._rewrap)

    def set_sections(self, sections: Sequence[Section], *, keep_place: bool = False, mono: bool = False) -> None:
        """With `keep_place`, the scroll position and the opened folds stay, as when the same texts are edited."""
        if keep_place and sections == self.sections:
            return
        self.sections, self._mono, self.selection = sections, mono, TextSelection()
        self.changes = [
            (index, hunk)
            for index, section in enumerate(sections)
            for hunk in range(len(section.diff.hunks)) or [-1] * section.differs
        ]
        self.current = max(0, min(self.current, len(self.changes) - 1)) if keep_place else 0
        if not keep_place:
            self._opened.clear()
            self.verticalScrollBar().setValue(0)
        place = self.verticalScrollBar().value()
        self._lay_out()
        if self.layout_job.busy:
            self._show(Strips(self.layout_job.strips))
            self._later = partial(self.verticalScrollBar().setValue, place) if place else None

    def set_folding(self, folding: bool) -> None:
        self.folding = folding
        self._opened.clear()
        self._lay_out()
        self.go_to(self.current)

    def step(self, by: int) -> None:
        """Go to the next or the previous change, round the ends."""
        if self.changes:
            self.go_to((self.current + by) % len(self.changes))

    def go_to(self, change: int) -> None:
        if not 0 <= change < len(self.changes):
            return
        self.current = change
        sheet, bar, height = self.sheet, self.verticalScrollBar(), self.viewport().height()
        if self.layout_job.busy:
            self._later = partial(self.go_to, change)
            return
        first = sheet.strips.firsts[self.changes[change]]
        self._measure_around(first)
        hunks = sheet.sections[self.changes[change][0]].diff.hunks[self.changes[change][1] :][:1]
        side = self.selection.side
        if hunks and not (hunks[0].old, hunks[0].new)[side]:
            side = OLD + NEW - side
        self._select(Caret(sheet, TextSelection(side=side)).at_strip(first))
        if not bar.value() <= sheet.tops[first] <= bar.value() + height * 2 // 3:
            bar.setValue(sheet.tops[first] - height // 4)
        self._moved()

    def selected_text(self) -> str:
        """From the texts themselves, so folded lines and special characters come along unchanged."""
        start, end = self.selection.span
        return self.sections[self.selection.section].diff.texts[self.selection.side][start:end] if start < end else ""

    def copy(self) -> None:
        if text := self.selected_text():
            QApplication.clipboard().setText(text)

    def select_all(self) -> None:
        if self.sections:
            length = len(self.sections[self.selection.section].diff.texts[self.selection.side])
            self._select(replace(self.selection, anchor=0, cursor=length))

    def paintEvent(self, event: QPaintEvent) -> None:
        current = self.changes[self.current] if self.changes else None
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.colour("base"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            drawing = StripPainter(painter, self.sheet, self.offers, self.selection, self.colour_of)
            for index, top, height in self.sheet.showing(self.verticalScrollBar().value(), self.viewport().height()):
                strip = self.sheet.strips[index]
                marked = (strip.section, strip.hunk) == current and (strip.hunk >= 0 or strip.kind == "title")
                drawing.strip(index, top, height, marked)
            if self.hasFocus():
                painter.fillRect(0, 0, self.viewport().width(), 1, theme.colour("accent"))
                if box := self._caret.box():
                    painter.fillRect(box.translated(0, -self.verticalScrollBar().value()), theme.colour("text"))
        self.links = drawing.links
        self._fit_bar()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.viewport().width() != self.sheet.width:
            self._rewrap()
        self._fit_bar()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        strip = self._strip_at(point)
        if strip is None:
            return
        self._make_current(strip)
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if handler := self._link_at(point):
            handler()
        elif strip.kind == "fold":
            self._opened.add(strip.fold)
            self._lay_out()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._drag_to(point)
        else:
            side = NEW if point.x() >= self.sheet.width // 2 else OLD
            offset = self._offset_at(point, strip.section, side)
            self._select(TextSelection(strip.section, side, offset, offset))
            self._dragging = True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._dragging:
            beyond = min(0, point.y()) + max(0, point.y() - self.viewport().height())
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + beyond)
            self._drag_to(point)
            return
        strip = self._strip_at(point)
        shape = Qt.CursorShape.IBeamCursor if strip and strip.kind in ("same", "change") else Qt.CursorShape.ArrowCursor
        clickable = self._link_at(point) or (strip and strip.kind == "fold")
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if clickable else shape)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        strip = self._strip_at(event.position().toPoint())
        cell = strip.cells[self.selection.side] if strip and strip.kind in ("same", "change") else None
        if strip and cell and cell.start <= self.selection.cursor <= cell.end:
            text = self.sections[strip.section].diff.texts[self.selection.side][cell.start : cell.end]
            start, end = word_at(text, self.selection.cursor - cell.start)
            self._select(replace(self.selection, anchor=cell.start + start, cursor=cell.start + end))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        for move, select, unit, by in MOTIONS:
            if event.matches(move) or event.matches(select):
                self._move_caret(unit, by, event.matches(select))
                return
        keys: dict[int, Handler] = {
            Qt.Key.Key_N: lambda: self.step(1),
            Qt.Key.Key_P: lambda: self.step(-1),
            Qt.Key.Key_U: lambda: self.set_folding(not self.folding),
            Qt.Key.Key_L: lambda: self._change_side(OLD),
            Qt.Key.Key_R: lambda: self._change_side(NEW),
        }
        plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.select_all()
        elif event.key() in keys and plain:
            keys[event.key()]()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._current_offers():
            self._popup(self.viewport().rect().center())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._popup(event.pos())

    def _popup(self, point: QPoint) -> None:
        menu = context_menu(self)
        for title, handler in self._current_offers():
            add_item(menu, title, handler)
        menu.addSeparator()
        add_item(menu, tr("Copy"), self.copy, enabled=bool(self.selected_text()))
        if self.changes:
            texts = self.sections[self.changes[self.current][0]].diff.texts
            add_item(menu, tr("Copy the left text"), lambda: QApplication.clipboard().setText(texts[OLD]))
            add_item(menu, tr("Copy the right text"), lambda: QApplication.clipboard().setText(texts[NEW]))
        add_item(menu, tr("Fold unchanged lines"), lambda: self.set_folding(not self.folding), checked=self.folding)
        menu.popup(self.viewport().mapToGlobal(point))
        menu.setActiveAction(next(action for action in menu.actions() if action.text() and action.isEnabled()))

    def _current_offers(self) -> list[tuple[str, Handler]]:
        if not self.changes:
            return []
        section, hunk = self.changes[self.current]
        return list({**dict(self.offers(section, -1)), **dict(self.offers(section, hunk))}.items())

    def _lay_out(self) -> None:
        self._later = None
        self.layout_job.start(strips_of(self.sections, frozenset(self._opened), self.folding))

    def _laid_out(self, strips: Strips) -> None:
        self._show(strips)
        later, self._later = self._later, None
        if later:
            later()

    def _show(self, strips: Strips) -> None:
        font = theme.mono_font() if self._mono else QApplication.font()
        bar, old = self.verticalScrollBar(), self.sheet
        first = old.index_at(bar.value())
        into = bar.value() - old.tops[first]
        self.sheet = Sheet(self.sections, strips, font, self.viewport().width())
        self.links, self._caret = [], Caret(self.sheet, self.selection)
        first = min(first, len(strips))
        for index in range(max(0, first - _MEASURED_AHEAD), first):
            self.sheet.measure(index)
        self._fit_bar()
        bar.setValue(self.sheet.tops[first] + into)
        self._moved()

    def _rewrap(self) -> None:
        self._show(self.sheet.strips)

    def _fit_bar(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(0, self.sheet.tops[-1] + self.sheet.pitch - height))
        bar.setPageStep(height)
        # The bar keeps its room, so that lines don't wrap anew when a fold opens.
        if bar.styleSheet() != (style := "" if bar.maximum() else "QScrollBar::handle { background: transparent; }"):
            bar.setStyleSheet(style)
        bar.setSingleStep(self.sheet.pitch)

    def _move_caret(self, unit: str, by: int, extend: bool) -> None:
        """A caret that was scrolled out of sight starts again from the lines in sight."""
        top, (start, end) = self.verticalScrollBar().value(), self.selection.span
        box = self._caret.box()
        if box and start == end and not top - box.height() < box.top() < top + self.viewport().height():
            self._select(self._caret.at_strip(self.sheet.index_at(top)))
        self._select(self._caret.moved(unit, by, extend))
        if (index := self._caret.index) is None:
            return
        self._measure_around(index)
        if box := self._caret.box():
            first = self._caret.at_strip(0) == self.selection
            lowest = int(box.bottom() + box.height()) - self.viewport().height()
            self.verticalScrollBar().setValue(0 if first else max(lowest, min(top, int(box.top() - box.height()))))
        self._make_current(self.sheet.strips[index])

    def _change_side(self, side: int) -> None:
        self._select(Caret(self.sheet, TextSelection(side=side)).at_strip(self._caret.index or 0))

    def _make_current(self, strip: Strip) -> None:
        if (strip.section, strip.hunk) in self.changes:
            self.current = self.changes.index((strip.section, strip.hunk))
            self._moved()

    def _measure_around(self, index: int) -> None:
        for near in range(len(self.sheet.strips))[max(0, index - _MEASURED_AHEAD // 2) : index + _MEASURED_AHEAD // 2]:
            self.sheet.measure(near)
        self._fit_bar()

    def _moved(self) -> None:
        if self.changes:
            section, hunk = self.sections[self.changes[self.current][0]], self.changes[self.current][1]
            words = [
                " ".join(section.diff.words(_opening(section.diff.hunks[hunk]), side)[:40]) if hunk >= 0 else ""
                for side in (OLD, NEW)
            ]
            told = tr("Removed: {removed}. Added: {added}.", removed=words[OLD], added=words[NEW])
            self.setAccessibleDescription(f"{section.note(hunk).label or section.heading} {told}")
        self.viewport().update()
        self.moved.emit()

    def _strip_at(self, point: QPoint) -> Strip | None:
        y = point.y() + self.verticalScrollBar().value()
        return self.sheet.strips[self.sheet.index_at(y)] if 0 <= y < self.sheet.tops[-1] else None

    def _link_at(self, point: QPoint) -> Handler | None:
        return next((handler for box, _, handler in self.links if box.contains(point)), None)

    def _offset_at(self, point: QPoint, section: int, side: int) -> int:
        return self.sheet.offset_at(point.x(), point.y() + self.verticalScrollBar().value(), section, side)

    def _drag_to(self, point: QPoint) -> None:
        self._select(
            replace(self.selection, cursor=self._offset_at(point, self.selection.section, self.selection.side))
        )

    def _select(self, selection: TextSelection) -> None:
        self.selection, self._caret = selection, Caret(self.sheet, selection)
        self.viewport().update()
