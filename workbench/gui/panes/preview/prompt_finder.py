"""Finding text in the preview."""

import re
from bisect import bisect_left
from itertools import islice

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.gui.panes.preview.traced_view import TracedText
from workbench.gui.widgets.buttons import IconButton
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import row, styled
from workbench.i18n import tr

MOST_MATCHES = 10_000


class FindBar(QWidget):
    def __init__(self, view: TracedText) -> None:
        super().__init__()
        self._view = view
        styled(self, role="header", surface="window")
        self.field = QLineEdit()
        self.field.setAccessibleName(tr("Find in the prompt"))
        self.field.setPlaceholderText(tr("Find in the prompt"))
        self.field.installEventFilter(self)
        self.count = Label("", "muted")
        previous = IconButton("up", tr("Previous match"), lambda: self.step(-1))
        following = IconButton("down", tr("Next match"), lambda: self.step(1))
        close = IconButton("close", tr("Close"), self.finish)
        row(self, self.field, self.count, previous, following, close, margins=(10, 5, 8, 6), gap=4)
        self.field.textChanged.connect(self._search)
        view.find_requested.connect(self.step)
        self.hide()

    def start(self) -> None:
        self.show()
        if selected := self._view.textCursor().selectedText().partition("\u2029")[0]:
            self.field.setText(selected)
        self.field.selectAll()
        self.field.setFocus()
        self._search()

    def finish(self) -> None:
        self._view.setFocus()
        self.hide()
        self.refresh()

    def refresh(self) -> None:
        """Find the matches again, without scrolling."""
        marks, sought = self._view.marks, "" if self.isHidden() else self.field.text()
        if sought or marks.matches or self.count.text():
            found = re.finditer(re.escape(sought), self._view.shown.exact, re.IGNORECASE) if sought else ()
            marks.matches = [match.span() for match in islice(found, MOST_MATCHES)]
            self._mark(self._from(marks.current_match[0] if marks.current_match else self._view.visible_range()[0]))

    def step(self, step: int) -> None:
        marks = self._view.marks
        if self.isHidden() or not step:
            self.start()
        elif marks.current_match:
            self._mark(self._from(marks.current_match[0]) + step)
            self._go()

    def _search(self) -> None:
        self.refresh()
        self._go()

    def _from(self, offset: int) -> int:
        return bisect_left(self._view.marks.matches, (offset, 0))

    def _mark(self, index: int) -> None:
        marks = self._view.marks
        total = len(marks.matches)
        marks.current_match = marks.matches[index % total] if total else None
        nothing = tr("No matches") if self.field.text() and not self.isHidden() else ""
        self.count.setText(tr("{number} of {total}", number=index % total + 1, total=total) if total else nothing)
        self._view.viewport().update()

    def _go(self) -> None:
        if match := self._view.marks.current_match:
            self._view.scroll_to(match[0])
            self._view.setTextCursor(self._view.cursor_for(match[0]))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        stepping = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F3)
        if not (stepping or event.key() == Qt.Key.Key_Escape or event.matches(QKeySequence.StandardKey.Find)):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
        elif event.key() == Qt.Key.Key_Escape:
            self.finish()
        else:
            backwards = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.step((-1 if backwards else 1) if stepping else 0)
        return True
