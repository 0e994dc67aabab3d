"""The bar that finds text, above the editor and above the preview."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench import jobs
from workbench.editing.text_search import Match, find_matches
from workbench.errors import WorkbenchError
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import IconButton
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.query_fields import QueryFields
from workbench.gui.widgets.styling import row, styled
from workbench.gui.widgets.timers import timer
from workbench.i18n import tr, trn

_PAUSE_MS = 120


class Searched(Protocol):
    """What a find bar looks through. Offsets are in code points."""

    def searched_text(self) -> str | None:
        """The same object for as long as the text is the same."""

    def selection(self) -> tuple[int, int]: ...

    def selected_text(self) -> str: ...

    def select(self, start: int, end: int | None = None) -> None: ...

    def show_matches(self, matches: Sequence[Match], nearest: int) -> None: ...

    def setFocus(self) -> None: ...


class FindBar(QWidget):
    """Every action searches the text as it is now, so a stale match is never used."""

    def __init__(self, model: Model, name: str, target: Searched) -> None:
        super().__init__()
        self._model, self._target = model, target
        self._origin = 0  # where the search began
        styled(self, role="header", surface="window")
        self.fields = QueryFields(name)
        self.count = Label("", "muted")
        self.error = Label("", "error", wrap=True)
        previous = IconButton("up", tr("Previous match"), partial(self.step, -1))
        following = IconButton("down", tr("Next match"), partial(self.step, 1))
        close = IconButton("close", tr("Close"), self.dismiss)
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(10, 5, 8, 6)
        self.grid.setSpacing(4)
        self.grid.addWidget(self.fields, 0, 0)
        self.grid.addLayout(row(None, self.count, None, previous, following, close, gap=2), 0, 1)
        self.grid.addWidget(self.error, 2, 0, 1, 2)
        self.grid.setColumnStretch(0, 1)
        self.count.setMinimumWidth(self.fontMetrics().horizontalAdvance(tr("No matches")) + 6)
        self._pause = timer(self, _PAUSE_MS, self.refresh)
        self.fields.changed.connect(lambda: self.search(self._go_from_origin))
        self.fields.field.installEventFilter(self)
        self.error.hide()
        self.hide()

    def open(self) -> None:
        self.show()
        self.move_origin()
        self.fields.begin(self._target.selected_text())
        self.refresh()

    def dismiss(self) -> None:
        self.hide()
        self._pause.stop()
        self._model.lanes.background.cancel(self)
        self._target.show_matches([], 0)
        self._target.setFocus()

    def step(self, direction: int) -> None:
        """With 0, the first match from the cursor on."""
        if self.fields.field.text():
            self.search(partial(self._go, direction))
        else:
            self.open()

    def refresh(self) -> None:
        """Find the matches again, without scrolling."""
        if not self.isHidden():
            self.search(self._light)

    def refresh_soon(self) -> None:
        if not self.isHidden():
            self._pause.start()

    def move_origin(self) -> None:
        if not self.isHidden():
            self._origin = self._target.selection()[0]

    def search(self, then: Callable[[list[Match]], object]) -> None:
        text, query, lane = self._target.searched_text(), self.fields.query(), self._model.lanes.background
        self._pause.stop()
        lane.cancel(self)

        def found(matches: list[Match]) -> None:
            if text is self._target.searched_text():
                self.error.hide()
                then(matches)

        if text is not None and query.regex:
            lane.run(self, jobs.find_matches, text, query, done=found, failed=self._fail, owner=self)
        elif text is not None:
            found(find_matches(text, query))

    def nearest(self, matches: list[Match]) -> tuple[int, bool]:
        """The first match from the cursor on, and whether it is the selection."""
        selection = self._target.selection()
        index = bisect_left(matches, selection[0], key=lambda match: match.start)
        return index, index < len(matches) and matches[index][:2] == selection

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """In the field these keys are this bar's, and not the menu's, which belong to the editor."""
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        stepping = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F3)
        if not (stepping or event.key() == Qt.Key.Key_Escape or event.matches(QKeySequence.StandardKey.Find)):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
        elif event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif stepping:
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            self.fields.field.selectAll()
        return True

    def _fail(self, error: WorkbenchError) -> None:
        self._light([])
        self.error.show_text(tr("This pattern takes too long. Simplify it.") if error.rule == "limit" else str(error))

    def _go_from_origin(self, matches: list[Match]) -> None:
        """Each letter searches from where the search began, and not from the match of the letters before it."""
        origin = self._origin
        if matches:
            match = matches[bisect_left(matches, origin, key=lambda match: match.start) % len(matches)]
            self._target.select(match.start, match.end)
        self._origin = origin
        self._light(matches)

    def _go(self, direction: int, matches: list[Match]) -> None:
        if matches:
            index, selected = self.nearest(matches)
            match = matches[(index + (direction if selected or direction < 0 else 0)) % len(matches)]
            self._target.select(match.start, match.end)
        self._light(matches)

    def _light(self, matches: list[Match]) -> None:
        index, selected = self.nearest(matches)
        if selected:
            self.count.setText(tr("{index} of {count}", index=f"{index + 1:,}", count=f"{len(matches):,}"))
        elif matches:
            self.count.setText(trn("{n} match", "{n} matches", len(matches)))
        else:
            self.count.setText(tr("No matches") if self.fields.field.text() else "")
        self._target.show_matches([] if self.isHidden() else matches, index)
