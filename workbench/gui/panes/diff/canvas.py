"""A diff that answers the mouse and the keyboard: folds, links, a selection and a menu."""

from dataclasses import replace

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication

from workbench.diff.strips import Strip
from workbench.diff.text_diff import NEW, OLD
from workbench.diff.words import word_at
from workbench.gui.panes.diff.caret import MOTIONS, Caret, TextSelection
from workbench.gui.panes.diff.surface import DiffSurface
from workbench.gui.widgets.buttons import Handler, add_item, context_menu
from workbench.i18n import tr


class DiffCanvas(DiffSurface):
    def __init__(self) -> None:
        super().__init__()
        self.viewport().setMouseTracking(True)
        self._dragging = False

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
