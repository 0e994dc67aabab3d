"""The side-by-side choice for a file that changed on disk under unsaved edits. No choice destroys either text."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QDialogButtonBox

from workbench.editing.workspace_paths import spare_name
from workbench.errors import WorkbenchError
from workbench.files.decoding import TextFile
from workbench.files.text_changes import merge
from workbench.gui.core.document import Document
from workbench.gui.core.window_model import Model
from workbench.gui.panes.diff.side_by_side import SideBySide
from workbench.gui.widgets.buttons import Button
from workbench.gui.widgets.dialogs import FormDialog
from workbench.gui.widgets.labels import Label, tooltip
from workbench.history.drafts import set_aside
from workbench.i18n import tr


class ChoiceDialog(FormDialog):
    """Two texts side by side, over a row of choices. A choice that fails leaves the dialog open with its error."""

    def __init__(self, model: Model, title: str) -> None:
        super().__init__(model.window, title)
        self.message = Label(wrap=True)
        self.sides = SideBySide()
        self.body.addWidget(self.message)
        self.body.addWidget(self.sides, 1)
        self.buttons.buttons()[0].setText(tr("Decide later"))
        self.resize(1000, 580)
        self.sides.setFocus()

    def add_choice(self, text: str, hint: str, run: Callable[[], object]) -> Button:
        button = Button(text, partial(self._choose, run))
        button.setToolTip(tooltip(hint))
        button.setAccessibleDescription(hint)
        self.buttons.addButton(button, QDialogButtonBox.ButtonRole.ActionRole)
        return button

    def _choose(self, run: Callable[[], object]) -> None:
        try:
            run()
        except WorkbenchError as error:
            self.error.show_text(str(error))


class ConflictDialog(ChoiceDialog):
    def __init__(self, model: Model, document: Document) -> None:
        super().__init__(model, tr("Changed on disk"))
        self._model, self.document = model, document
        self._theirs = document.base
        self._merged: str | None = None
        self.message.setText(
            tr(
                "{file} changed on disk while you were editing it. "
                "The text that you don't choose is kept under File > Show set-aside text.",
                file=document.path,
            )
        )
        self._merge = self._add(tr("Merge"), tr("The changes are on different lines: take both, unsaved."), self._join)
        self._add(tr("Save mine"), tr("Write your text over the file."), self._save_mine)
        self._add(tr("Use the disk's"), tr("Load the file. Undo brings your text back."), self._use_theirs)
        self._add(tr("Keep both files"), tr("Load the file, and save your text beside it."), self._keep_both)
        document.state_changed.connect(self._compare)
        self._compare()

    def _add(self, text: str, hint: str, run: Callable[[TextFile], None]) -> Button:
        def choose() -> None:
            seen = self._theirs
            self._model.documents.refresh([self.document.path])
            if self.document.conflict == seen:
                run(seen)
            elif self.document.conflict:
                raise WorkbenchError(tr("The file has just changed again."), tr("Look at it once more, then choose."))

        return self.add_choice(text, hint, choose)

    def _compare(self) -> None:
        document = self.document
        if document.conflict is None:
            self.accept()
            return
        self._theirs = document.conflict
        # Without the text that both began from, as after a restored draft, nothing tells whose change is whose.
        known = document.base.text != self._theirs.text
        self._merged = merge(document.base.text, document.text, self._theirs.text) if known else None
        self._merge.setVisible(self._merged is not None)
        self.sides.compare(self._theirs.text, document.text, tr("On disk"), tr("Yours"), mono=True)

    def _join(self, theirs: TextFile) -> None:
        merged = self._merged
        if merged is not None:
            self.document.rebase(theirs)
            self.document.set_text(merged)
            self._model.refresh()

    def _save_mine(self, theirs: TextFile) -> None:
        set_aside(self._model.folder, self.document.path, theirs.raw_text)
        self.document.rebase(theirs)
        self._model.documents.save(self.document.path)

    def _use_theirs(self, _theirs: TextFile) -> None:
        set_aside(self._model.folder, self.document.path, self.document.file.raw_text)
        self._model.documents.revert(self.document.path)

    def _keep_both(self, _theirs: TextFile) -> None:
        documents, document = self._model.documents, self.document
        like = TextFile(document.base.text, endings=document.base.endings)
        copy = documents.create(spare_name(documents.disk, document.path, "mine"), document.text, like)
        documents.revert(document.path)
        self._model.notify(tr("Saved a copy as {file}.", file=copy.path))


def settle_conflict(model: Model, document: Document) -> None:
    others = model.window.findChildren(ConflictDialog) if model.window else []
    if document.conflict and not any(other.isVisible() and other.document is document for other in others):
        ConflictDialog(model, document).open()
