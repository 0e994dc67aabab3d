"""The bar that finds and replaces in one file."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QGridLayout, QTextEdit, QWidget

from workbench import jobs
from workbench.editing.text_search import Match, find_matches
from workbench.errors import WorkbenchError
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.panes.editor.code_editor import CodeEditor
from workbench.gui.widgets.buttons import Button, IconButton
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.query_fields import QueryFields
from workbench.gui.widgets.styling import row, styled
from workbench.i18n import tr, trn

_LIT_EACH_WAY = 200
_PAUSE_MS = 120


class FindBar(QWidget):
    """Every action searches the text as it is now, so a stale match is never replaced."""

    def __init__(self, model: Model, editor: CodeEditor) -> None:
        super().__init__()
        self._model, self._editor = model, editor
        self._origin = 0
        styled(self, role="header", surface="window")
        self.fields = QueryFields(tr("Find"))
        self.count = Label("", "muted")
        self.error = Label("", "error", wrap=True)
        self._replacing = QWidget()
        row(self._replacing, Button(tr("Replace"), self.replace), Button(tr("Replace all"), self.replace_all), gap=4)
        steps = row(
            None,
            self.count,
            None,
            IconButton("up", tr("Previous match"), partial(self.step, -1)),
            IconButton("down", tr("Next match"), partial(self.step, 1)),
            IconButton("close", tr("Close"), self.dismiss),
            gap=2,
        )
        grid = QGridLayout(self)
        grid.setContentsMargins(10, 5, 8, 6)
        grid.setSpacing(4)
        grid.addWidget(self.fields, 0, 0)
        grid.addLayout(steps, 0, 1)
        grid.addWidget(self.fields.replacement, 1, 0)
        grid.addWidget(self._replacing, 1, 1)
        grid.addWidget(self.error, 2, 0, 1, 2)
        grid.setColumnStretch(0, 1)
        self.count.setMinimumWidth(self.fontMetrics().horizontalAdvance(tr("No matches")) + 6)
        self.setTabOrder(self.fields.field, self.fields.replacement)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(lambda: self._search(self._light))
        self.fields.changed.connect(lambda: self._search(self._go_from_origin))
        editor.cursorPositionChanged.connect(self._move_origin)
        self.fields.field.returnPressed.connect(self._enter)
        self.fields.replacement.returnPressed.connect(self.replace)
        editor.text_changed.connect(self._search_soon)
        theme.signals.changed.connect(self._search_soon)
        self.error.hide()
        self.hide()

    def open(self, *, replace: bool = False) -> None:
        self._replacing.setVisible(replace)
        self.fields.replacement.setVisible(replace)
        self.show()
        self._move_origin()
        self.fields.begin(self._editor.selected_text())
        self._search(self._light)

    def dismiss(self) -> None:
        self.hide()
        self._pause.stop()
        self._model.lanes.background.cancel(self)
        self._editor.set_layer("matches", [])
        self._editor.setFocus()

    def step(self, direction: int) -> None:
        if self.fields.field.text():
            self._search(partial(self._go, direction))
        else:
            self.open()

    def replace(self) -> None:
        self._search(self._replace_one)

    def replace_all(self) -> None:
        self._search(self._replace_each)

    def _enter(self) -> None:
        self.step(-1 if QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier else 1)

    def _search_soon(self) -> None:
        if not self.isHidden():
            self._pause.start()

    def _search(self, then: Callable[[list[Match]], object]) -> None:
        document, query = self._editor.shown, self.fields.query()
        self._pause.stop()
        self._model.lanes.background.cancel(self)
        if document is None:
            return
        text = document.text

        def found(matches: list[Match]) -> None:
            if document is self._editor.shown and document.text is text:
                self.error.hide()
                then(matches)

        if query.regex:
            lane = self._model.lanes.background
            lane.run(self, jobs.find_matches, text, query, document.path, done=found, failed=self._fail, owner=self)
        else:
            found(find_matches(text, query))

    def _fail(self, error: WorkbenchError) -> None:
        self._light([])
        slow = tr("This pattern takes too long. Simplify it.")
        self.error.setText(slow if error.rule == "limit" else str(error))
        self.error.show()

    def _index(self, matches: list[Match]) -> tuple[int, bool]:
        """The first match from the cursor on, and whether it is the selection."""
        selection = self._editor.selection()
        index = bisect_left(matches, selection[0], key=lambda match: match.start)
        return index, index < len(matches) and matches[index][:2] == selection

    def _move_origin(self) -> None:
        if not self.isHidden():
            self._origin = self._editor.selection()[0]

    def _go_from_origin(self, matches: list[Match]) -> None:
        """Each letter searches from where the search began, and not from the match of the letters before it."""
        origin = self._origin
        if matches:
            match = matches[bisect_left(matches, origin, key=lambda match: match.start) % len(matches)]
            self._editor.select(match.start, match.end)
        self._origin = origin
        self._light(matches)

    def _go(self, direction: int, matches: list[Match]) -> None:
        if matches:
            index, selected = self._index(matches)
            match = matches[(index + (direction if selected or direction < 0 else 0)) % len(matches)]
            self._editor.select(match.start, match.end)
        self._light(matches)

    def _light(self, matches: list[Match]) -> None:
        index, selected = self._index(matches)
        if selected:
            self.count.setText(tr("{index} of {count}", index=f"{index + 1:,}", count=f"{len(matches):,}"))
        elif matches:
            self.count.setText(trn("{n} match", "{n} matches", len(matches)))
        else:
            self.count.setText(tr("No matches") if self.fields.field.text() else "")
        selections = []
        if self._editor.shown and not self.isHidden():
            for match in matches[max(0, index - _LIT_EACH_WAY) : index + _LIT_EACH_WAY]:
                selection = QTextEdit.ExtraSelection()
                selection.cursor = self._editor.shown.cursor(match.start, match.end)
                selection.format.setBackground(theme.colour("match_bg"))
                selections.append(selection)
        self._editor.set_layer("matches", selections)

    def _replace_one(self, matches: list[Match]) -> None:
        index, selected = self._index(matches)
        if selected and self._may_edit():
            match = matches[index]
            self._editor.change([match])
            self._editor.select(match.start + len(match.replacement))
        self.step(0)

    def _replace_each(self, matches: list[Match]) -> None:
        if self._may_edit():
            self._editor.change([*matches])
            self._model.notify(trn("Replaced {n} match.", "Replaced {n} matches.", len(matches)))

    def _may_edit(self) -> bool:
        if self._editor.isReadOnly():
            self.error.setText(tr("This file is locked. Unlock it first."))
            self.error.show()
        return not self._editor.isReadOnly()
