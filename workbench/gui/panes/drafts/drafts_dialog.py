"""The dialog that shows each draft beside the file as it is now."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QDateTime
from PySide6.QtWidgets import QApplication, QComboBox

from workbench.gui.core.window_model import Model
from workbench.gui.panes.drafts.conflict import ChoiceDialog
from workbench.gui.panes.drafts.recovery import discard, restore
from workbench.history.drafts import Draft
from workbench.i18n import tr


class DraftsDialog(ChoiceDialog):
    def __init__(self, model: Model, drafts: Sequence[Draft]) -> None:
        super().__init__(model, tr("Recover drafts"))
        self._model, self._drafts = model, list(drafts)
        self.message.setText(tr("These edits were unsaved when an earlier window ended."))
        self.picker = QComboBox()
        self.picker.setAccessibleName(tr("Draft"))
        for draft in drafts:
            when = QDateTime.fromSecsSinceEpoch(int(draft.time)).toString("yyyy-MM-dd HH:mm")
            self.picker.addItem(f"{draft.path} · {when}")
        self.body.insertWidget(1, self.picker)
        self.add_choice(tr("Restore"), tr("Put the draft in the editor, unsaved."), partial(self._decide, restore))
        self.add_choice(tr("Copy"), tr("Copy the draft's text."), self._copy)
        self.add_choice(tr("Discard"), tr("Move the draft to the set-aside text."), partial(self._decide, discard))
        self.picker.currentIndexChanged.connect(self._compare)
        self._compare()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._drafts[self.picker.currentIndex()].text)

    def _decide(self, act: Callable[[Model, Draft], None]) -> None:
        index = self.picker.currentIndex()
        act(self._model, self._drafts[index])
        del self._drafts[index]
        self.picker.removeItem(index)
        self._compare()

    def _compare(self) -> None:
        if self._drafts:
            draft = self._drafts[self.picker.currentIndex()]
            self.sides.compare(self._model.tree().text(draft.path) or "", draft.text, tr("Now"), tr("Draft"), mono=True)
        else:
            self.accept()
