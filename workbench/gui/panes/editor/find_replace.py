"""The editor's find bar, which also replaces."""

from PySide6.QtWidgets import QWidget

from workbench.editing.text_search import Match
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.panes.editor.code_editor import CodeEditor
from workbench.gui.panes.find_bar import FindBar
from workbench.gui.widgets.buttons import Button
from workbench.gui.widgets.styling import row
from workbench.i18n import tr, trn


class FindReplaceBar(FindBar):
    def __init__(self, model: Model, editor: CodeEditor) -> None:
        super().__init__(model, tr("Find"), editor)
        self._editor = editor
        self._replacing = QWidget()
        row(self._replacing, Button(tr("Replace"), self.replace), Button(tr("Replace all"), self.replace_all), gap=4)
        self.grid.addWidget(self.fields.replacement, 1, 0)
        self.grid.addWidget(self._replacing, 1, 1)
        self.setTabOrder(self.fields.field, self.fields.replacement)
        self.fields.replacement.returnPressed.connect(self.replace)
        editor.cursorPositionChanged.connect(self.move_origin)
        editor.text_changed.connect(self.refresh_soon)
        theme.signals.changed.connect(self.refresh_soon)

    def open(self, *, replace: bool = False) -> None:
        self._replacing.setVisible(replace)
        self.fields.replacement.setVisible(replace)
        super().open()

    def replace(self) -> None:
        self.search(self._replace_one)

    def replace_all(self) -> None:
        self.search(self._replace_each)

    def _replace_one(self, matches: list[Match]) -> None:
        index, selected = self.nearest(matches)
        if not self._may_edit():
            return
        if selected:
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
            self.error.show_text(tr("This file is locked. Unlock it first."))
        return not self._editor.isReadOnly()
