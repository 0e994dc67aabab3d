"""One file being edited: the code editor, its find bar, and a banner for whatever needs a decision."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from workbench.deferred import Deferred
from workbench.gui.core.document import Document
from workbench.gui.core.navigation import Notice
from workbench.gui.core.window_model import Model
from workbench.gui.panes.editor.code_editor import CodeEditor
from workbench.gui.panes.editor.find_replace import FindReplaceBar
from workbench.gui.services.shelf_notice import show_shelf
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.buttons import on_context_menu
from workbench.gui.widgets.dialogs import ask
from workbench.gui.widgets.styling import column
from workbench.i18n import tr

_show_menu = Deferred("workbench.gui.panes.editor.editor_menu.show_menu")
_settle_conflict = Deferred("workbench.gui.panes.drafts.conflict.settle_conflict")


class SourceView(QWidget):
    """Any view can hold one. The Edit menu acts on the one that is visible."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        model.service(SourceViews).views.append(self)
        self._held_back: Document | None = None
        self.banner = Banner()
        self.editor = CodeEditor(model)
        self.find_bar = FindReplaceBar(model, self.editor)
        column(self, self.banner, self.find_bar, self.editor).setStretchFactor(self.editor, 1)
        self.setFocusProxy(self.editor)
        on_context_menu(self.editor, lambda point: _show_menu(model, self.editor, point))
        model.documents.state_changed.connect(self._show_state)
        model.project_changed.connect(self._show_state)
        self._show_state()

    @property
    def document(self) -> Document | None:
        return self.editor.shown

    def show_file(self, path: str | None) -> None:
        """Raises `WorkbenchError` for a file that can't be read."""
        document = self._model.documents.open(path) if path else None
        self._held_back = document if document and document.held_back else None
        self.editor.set_document(None if self._held_back else document)
        self._show_state()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and not self.find_bar.isHidden():
            self.find_bar.dismiss()
        else:
            super().keyPressEvent(event)

    def unlock(self) -> None:
        if (document := self.document) and self._model.is_locked(document.path):
            question = tr(
                "{file} is locked in workbench.yaml, so that nobody changes it by accident. "
                "Unlock it until this window closes?",
                file=document.path,
            )
            ask(self, tr("Unlock"), question, [(tr("Unlock"), partial(_set_unlocked, document, True))])

    def _show_state(self) -> None:
        if self._held_back and not self._held_back.held_back:
            self.editor.set_document(self._held_back)
            self._held_back = None
        model, document = self._model, self.document
        locked = document is None or model.is_locked(document.path)
        if locked != self.editor.isReadOnly():
            self.editor.setReadOnly(locked)
            if locked:
                self.editor.setTextInteractionFlags(
                    Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
                )
        if self._held_back:
            text = tr("A very long line makes this file slow in the editor. You can edit its text in the prompt.")
            self.banner.show_message(text, "info", [(tr("Show it anyway"), self._held_back.show_anyway)])
        elif document is None:
            self.banner.hide()
        elif document.conflict:
            self.banner.show_message(
                tr("Another program changed this file while you were editing it."),
                "warning",
                [(tr("Compare and choose…"), partial(_settle_conflict, model, document))],
            )
        elif not document.exists:
            self.banner.show_message(
                tr("This file is no longer on disk.") if document.base.text else tr("This file isn't on disk yet."),
                "warning" if document.base.text else "info",
                [(tr("Save"), lambda: model.documents.save(document.path))],
            )
        elif locked:
            self.banner.show_message(tr("This file is locked."), "info", [(tr("Unlock…"), self.unlock)])
        elif document.path in model.project.locked:
            relock = (tr("Lock again"), partial(_set_unlocked, document, False))
            self.banner.show_message(tr("You are editing a locked file."), "warning", [relock])
        elif shelf := model.project.shelf(document.path):
            show_shelf(self.banner, model, shelf, document.path, model.reveal)
        else:
            self.banner.hide()


def _set_unlocked(document: Document, unlocked: bool) -> None:
    document.unlocked = unlocked
    document.state_changed.emit()


class SourceViews(QObject):
    """A window's editors, each of which signs in here."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model
        self.views: list[SourceView] = []
        model.documents.changed_outside.connect(self._point_to_conflict)

    def visible(self) -> SourceView | None:
        return next((view for view in self.views if isValid(view) and view.isVisible() and view.document), None)

    def _point_to_conflict(self, path: str) -> None:
        """A dialog would swallow keys, so a conflict shows as the editor's banner, or as this notice without one."""
        model, view = self._model, self.visible()
        if (document := model.documents.get(path)) and document.conflict and not (view and view.document is document):
            text = tr("Another program changed {file} while it had unsaved edits.", file=path)
            settle = tr("Compare and choose…"), partial(_settle_conflict, model, document)
            model.notify(Notice(text, "warning", (settle,)))


def visible_source(model: Model) -> SourceView | None:
    return model.service(SourceViews).visible()
