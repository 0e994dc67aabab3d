"""The editor's context menu."""

from functools import partial

from PySide6.QtCore import QPoint

from workbench.gui.core.window_model import Model
from workbench.gui.panes.editor.code_editor import CodeEditor
from workbench.gui.panes.editor.extract import ask_to_extract
from workbench.gui.services.problem_actions import apply_fix, fix_label
from workbench.gui.widgets.buttons import add_item, context_menu
from workbench.i18n import tr
from workbench.why.answers import Question


def show_menu(model: Model, editor: CodeEditor, point: QPoint) -> None:
    document, colouring = editor.shown, editor.colouring
    if document is None or colouring is None:
        return
    clicked, cursor = editor.cursorForPosition(point), editor.textCursor()
    if not cursor.selectionStart() <= clicked.position() <= cursor.selectionEnd():
        editor.setTextCursor(clicked)
    menu, writable, selected = context_menu(editor), not editor.isReadOnly(), editor.textCursor().hasSelection()
    start = document.positions.from_qt(clicked.block().position())
    for mark in reversed(colouring.marks.marks_in(start, start + len(clicked.block().text()))):
        if label := fix_label(mark.finding):
            add_item(menu, tr("Fix: {fix}", fix=label), partial(apply_fix, model, mark.finding), enabled=writable)
    menu.addSeparator()
    if link := editor.link(clicked):
        add_item(menu, tr("Open {file}", file=model.project.label(link.path)), partial(editor.follow, link))
    why = Question(file=document.path, line=clicked.blockNumber() + 1)
    add_item(menu, tr("Why is this line in or out?"), partial(model.show, "why", why))
    extractable = writable and selected and colouring.language.dialect is not None
    add_item(menu, tr("Extract into a fragment…"), partial(ask_to_extract, model, editor), enabled=extractable)
    menu.addSeparator()
    add_item(menu, tr("Undo"), editor.undo, enabled=writable and document.qt.isUndoAvailable())
    add_item(menu, tr("Redo"), editor.redo, enabled=writable and document.qt.isRedoAvailable())
    menu.addSeparator()
    add_item(menu, tr("Cut"), editor.cut, enabled=writable and selected)
    add_item(menu, tr("Copy"), editor.copy, enabled=selected)
    add_item(menu, tr("Paste"), editor.paste, enabled=editor.canPaste())
    add_item(menu, tr("Select all"), editor.selectAll)
    menu.popup(editor.viewport().mapToGlobal(point))
