"""What the File and Edit menus do to the file in the editor."""

import re

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QTextEdit

from workbench.editing.line_edits import toggle_comment
from workbench.errors import UsageError
from workbench.gui.core.document import Document
from workbench.gui.core.window_model import Model
from workbench.gui.panes.drafts.keeper import Keeper
from workbench.gui.panes.editor.extract import ask_to_extract
from workbench.gui.panes.editor.feature import WRAP
from workbench.gui.panes.editor.source_view import SourceView, visible_source
from workbench.gui.services import file_actions
from workbench.gui.services.convert_dialog import offer_conversion
from workbench.gui.services.layout import Layout
from workbench.gui.widgets.dialogs import ask_text
from workbench.history.drafts import aside_folder
from workbench.i18n import tr, trn


def source(model: Model) -> SourceView:
    """The editor in view, or else Compose's. Raises `UsageError` if no file is open."""
    if visible_source(model) is None:
        model.show("compose")
        model.service(Layout).need("source")
    if view := visible_source(model):
        return view
    raise _no_file()


def current_document(model: Model) -> Document:
    """The file in the visible editor; in a view without one, the file that was edited last."""
    view, latest = visible_source(model), model.service(Keeper).latest
    document = view.document if view else latest and model.documents.get(latest.path)
    if document := document or model.documents.get(model.cursor[0]):
        return document
    raise _no_file()


def _prompt_alone(model: Model) -> bool:
    return model.service(Layout).current == "prompt" and visible_source(model) is None


def _no_file() -> UsageError:
    return UsageError(tr("No file is open."), tr("Open one from the Layers or Files tab."))


def _finish_typing() -> None:
    """A field that takes its text only on Enter, as a new chip's does, takes it before a save too."""
    if isinstance(field := QApplication.focusWidget(), QLineEdit):
        field.editingFinished.emit()


def save(model: Model) -> None:
    """Without an editor in sight, the prompt is the document, whichever files its edits went into."""
    if _prompt_alone(model) and model.documents.edits():
        save_all(model)
        return
    _finish_typing()
    path = current_document(model).path
    idle = not model.documents.edits()
    if model.documents.save(path):
        model.notify(tr("Everything is saved.") if idle else tr("Saved {file}.", file=model.project.label(path)))


def save_as_utf8(model: Model) -> None:
    _finish_typing()
    offer_conversion(model, current_document(model).path)


def save_all(model: Model) -> None:
    _finish_typing()
    count = len(model.documents.edits())
    if model.documents.save_all():
        model.notify(trn("Saved {n} file.", "Saved {n} files.", count) if count else tr("Everything is saved."))


def save_a_copy(model: Model) -> None:
    from workbench.gui.panes.drafts.failed_saves import save_copy

    save_copy(model, current_document(model))


def revert(model: Model) -> None:
    document = current_document(model)
    if document.dirty:
        model.documents.revert(document.path)
        model.notify(tr("Went back to the saved text. Undo brings your edits back."))


def show_set_aside(model: Model) -> None:
    place = aside_folder(model.folder)
    if not place.is_dir():
        model.notify(tr("No text has been set aside."))
    elif not QDesktopServices.openUrl(QUrl.fromLocalFile(place)):
        model.notify(str(place))


def on_text(model: Model, action: str) -> None:
    """Pass undo, redo, cut, copy, paste or selectAll to the text that has the focus, or else to the current file."""
    widget = model.window.focusWidget() if model.window else QApplication.focusWidget()
    changes = action not in ("copy", "selectAll")
    if isinstance(widget, QLineEdit | QPlainTextEdit | QTextEdit) and not (changes and widget.isReadOnly()):
        getattr(widget, action)()
    elif view := visible_source(model):
        if not (changes and view.editor.isReadOnly()):
            getattr(view.editor, action)()
    elif action in ("undo", "redo") and (latest := model.service(Keeper).latest):
        getattr(latest.qt, action)()


def _find(model: Model, step: int) -> None:
    if _prompt_alone(model):
        model.commands.trigger("preview.find")
    elif step:
        source(model).find_bar.step(step)
    else:
        source(model).find_bar.open()


def find(model: Model) -> None:
    _find(model, 0)


def replace(model: Model) -> None:
    source(model).find_bar.open(replace=True)


def find_next(model: Model) -> None:
    _find(model, 1)


def find_previous(model: Model) -> None:
    _find(model, -1)


def go_to_line(model: Model) -> None:
    editor = source(model).editor

    def go(typed: str) -> None:
        place = re.fullmatch(r"(\d{1,9})(?:\s*[:：,]\s*(\d{1,9}))?", typed)
        if not place:
            raise UsageError(tr("This isn't a line number."), tr("Type one such as 12, or 12:5 for a column too."))
        editor.go_to_line(int(place[1]), int(place[2] or 1))
        editor.setFocus()

    label = tr("Line (1–{count})", count=f"{editor.blockCount():,}")
    ask_text(model.window, tr("Go to line"), label, go, verb=tr("Go"))


def follow_include(model: Model) -> None:
    editor = source(model).editor
    if link := editor.link(editor.textCursor()):
        editor.follow(link)
    else:
        model.notify(tr("The cursor isn't on an include or a path."))


def complete(model: Model) -> None:
    editor = source(model).editor
    editor.setFocus()
    editor.completer.offer(asked=True)


def comment(model: Model) -> None:
    view = source(model)
    editor = view.editor
    if editor.isReadOnly():
        view.unlock()
    elif editor.shown and editor.colouring:
        editor.change(toggle_comment(editor.shown.text, *editor.selection(), editor.colouring.language))


def extract(model: Model) -> None:
    view = source(model)
    if view.editor.isReadOnly():
        view.unlock()
    else:
        ask_to_extract(model, view.editor)


def remember_wrap(model: Model) -> None:
    model.settings.set(WRAP, model.commands.action("view.wrap").isChecked())


def rename_current(model: Model) -> None:
    file_actions.rename(model, current_document(model).path)
