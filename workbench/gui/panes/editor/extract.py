"""The dialog that moves the selection into a fragment."""

import posixpath

from workbench import jobs
from workbench.editing.extract_fragment import Extraction
from workbench.editing.workspace_paths import free_entry, suggested_fragment
from workbench.errors import UsageError
from workbench.gui.core.window_model import Model
from workbench.gui.panes.editor.code_editor import CodeEditor
from workbench.gui.services.name_dialog import NameDialog
from workbench.i18n import tr


def ask_to_extract(model: Model, editor: CodeEditor) -> None:
    """Raises `UsageError` if there is nothing to extract."""
    document, span = editor.shown, editor.selection()
    if document is None or not editor.selected_text().strip():
        raise UsageError(tr("Nothing is selected."), tr("Select the text that should become a fragment."))
    if not (editor.colouring and editor.colouring.language.dialect):
        raise UsageError(tr("This file isn't a template, so it can't include a fragment."), file=document.path)
    text = document.text

    def plan(fragment: str) -> None:
        def carry_out(result: Extraction) -> None:
            if document.text != text:
                raise UsageError(tr("The file has just changed again."), tr("Select the text once more."))
            model.documents.create(fragment, result.text, document.base)
            model.documents.apply([result.edit])
            editor.select(result.edit.start, result.edit.start + len(result.edit.text))
            model.notify(tr("Moved into {file}. The prompt is the same.", file=fragment))

        free_entry(model.disk, fragment)
        dialog.wait_for(jobs.plan_extraction, model.selection, document.path, *span, fragment, then=carry_out)

    siblings = model.project.includes.get(document.path, ())
    near = next((path for path in siblings if path.startswith(posixpath.dirname(document.path))), document.path)
    suggestion = suggested_fragment(model.disk, near, editor.selected_text())
    dialog = NameDialog(
        model, tr("Extract into a fragment"), tr("Path of the new fragment"), suggestion, tr("Extract"), plan
    )
    dialog.open()
