"""Creating, renaming, duplicating and deleting, each with its dialog."""

import posixpath
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from workbench import jobs
from workbench.deferred import Deferred
from workbench.editing.rename_file import RenamePlan
from workbench.editing.workspace_paths import free_entry, moved_selection, spare_name, within
from workbench.errors import WorkbenchError
from workbench.gui.core.navigation import Notice, RevealRequest
from workbench.gui.core.window_model import Model
from workbench.gui.services.name_dialog import NameDialog
from workbench.gui.widgets.dialogs import ask
from workbench.i18n import tr, trn

_MOST_NAMED = 6
_unregister = Deferred("workbench.personas.creation.unregister")


def new_file(model: Model, folder: str | None = None) -> None:
    def create(path: str) -> None:
        model.reveal(model.documents.create(path).path)

    folder = posixpath.dirname(model.cursor[0]) if folder is None else folder
    label = tr("Path of the new file. Folders in it are created too.")
    NameDialog(model, tr("New file"), label, posixpath.join(folder, "new.md"), tr("Create"), create).open()


def new_folder(model: Model, parent: str | None = None) -> None:
    def create(path: str) -> None:
        model.documents.create_folder(path)
        model.show("files", RevealRequest(path + "/"))

    suggestion = posixpath.join(posixpath.dirname(model.cursor[0]) if parent is None else parent, "new")
    NameDialog(model, tr("New folder"), tr("Path of the new folder"), suggestion, tr("Create"), create).open()


def duplicate(model: Model, path: str) -> None:
    def create(copy: str) -> None:
        original = model.documents.open(path).file
        model.reveal(model.documents.create(copy, original.text, original).path)

    suggestion = spare_name(model.disk, path, "copy")
    NameDialog(model, tr("Duplicate"), tr("Path of the copy"), suggestion, tr("Create"), create).open()


def rename(model: Model, old: str, suggestion: str = "") -> None:
    def plan(new: str) -> None:
        if new != old:
            free_entry(model.disk, new, old)
            dialog.wait_for(jobs.plan_rename, model.selection, old, new, then=partial(_confirm_rename, model, old, new))

    label = tr("New path of {file}. Includes and paths in workbench.yaml are updated.", file=old)
    dialog = NameDialog(model, tr("Rename"), label, suggestion or old, tr("Rename"), plan)
    dialog.open()


def _confirm_rename(model: Model, old: str, new: str, plan: RenamePlan) -> None:
    edits, doubts = plan.edits, plan.doubts
    texts = {edit.file: model.tree().text(edit.file) for edit in edits}

    def carry_out() -> None:
        if any(model.documents.open(path).text != text for path, text in texts.items()):
            raise WorkbenchError(tr("The file has just changed again."), tr("Look at it once more, then choose."))
        model.documents.rename(old, new, edits)
        model.select(moved_selection(model.chosen, old, new, model.project))
        updated = trn("Renamed, and updated {n} file.", "Renamed, and updated {n} files.", len(texts))
        model.notify(updated if texts else tr("Renamed."))

    def despite_doubts() -> None:
        with model.reporting():
            carry_out()

    if doubts:
        ask(model.window, tr("Rename"), "\n".join(doubts[:_MOST_NAMED]), [(tr("Rename anyway"), despite_doubts)])
    else:
        carry_out()


def delete(model: Model, path: str) -> None:
    project = model.project
    users = [
        project.label(user)
        for user, included in sorted(project.includes.items())
        if not within(user, path) and any(within(each, path) for each in included)
    ]
    lines = [tr("Move {file} to the trash?", file=path)]
    if users:
        lines.append(
            tr("It is included by {files}.", files=", ".join(users[:_MOST_NAMED]) + ", …" * (len(users) > _MOST_NAMED))
        )
    lines += [tr("{file} is locked.", file=each) for each in sorted(project.locked) if within(each, path)][:_MOST_NAMED]
    if any(within(each, path) for each in model.documents.edits()):
        lines.append(tr("Its unsaved edits are kept under File > Show set-aside text."))
    ask(model.window, tr("Delete"), "\n\n".join(lines), [(tr("Move to trash"), partial(_trash, model, path))])


def _trash(model: Model, path: str) -> None:
    try:
        kept = model.documents.trash(path)
    except WorkbenchError as error:
        model.report(error)
        return
    if model.chosen.persona and within(model.chosen.persona, path):
        model.select(replace(model.chosen, persona=None))
    with model.reporting():
        if lists := _unregister(model.disk, path):
            model.documents.refresh(lists)
    if kept is None:
        model.notify(tr("Moved {file} to the trash.", file=path))
    else:
        text = tr("No trash could take {file}, so it is kept at {place}.", file=path, place=kept)
        model.notify(Notice(text, "info", ((tr("Open containing folder"), partial(open_containing, kept)),)))


def open_containing(path: Path) -> None:
    """Only a folder is handed to the desktop, which might run a file."""
    QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent))
