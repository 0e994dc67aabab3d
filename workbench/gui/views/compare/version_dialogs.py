"""Naming a version, and choosing the history of a folder that has moved."""

from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.errors import UsageError, WorkbenchError
from workbench.gui.core.window_model import Model
from workbench.gui.services.recorder import Recorder
from workbench.gui.widgets.buttons import Button
from workbench.gui.widgets.dialogs import FormDialog, ask_text, tell
from workbench.gui.widgets.item_list import Entry, EntryList
from workbench.gui.widgets.labels import Label, tooltip
from workbench.history.reattach import Orphan, orphans
from workbench.history.revisions import Revision
from workbench.i18n import tr, trn


def save_button(model: Model) -> QWidget:
    button = Button(tr("Save version"), lambda: model.commands.trigger("version.save"))
    keys = model.commands.keys("version.save")
    button.setToolTip(tooltip(tr("Keep the prompt files as they are now, under a name ({keys})", keys=keys)))
    return button


def ask_version_name(model: Model) -> None:
    edited = len(model.documents.edits())
    include = QCheckBox(trn("Save the {n} edited file first", "Save the {n} edited files first", edited))
    include.setChecked(bool(edited))

    def save(name: str) -> None:
        _check_free(model, name)
        if include.isChecked() and not model.documents.save_all():
            raise WorkbenchError(tr("Not every file could be saved."), tr("Mend that first, or leave the edits out."))
        model.service(Recorder).save_named(name)

    label = tr("A name to find this version by, such as “Before the tone rewrite”:")
    dialog = ask_text(model.window, tr("Save version"), label, save, verb=tr("Save version"))
    dialog.body.addWidget(include)
    include.setVisible(bool(edited))


def ask_new_name(model: Model, version: Revision) -> None:
    def rename(name: str) -> None:
        _check_free(model, name, version.rev)
        model.service(Recorder).rename(version.rev, name)

    ask_text(model.window, tr("Name this version"), tr("Name"), rename, version.title if version.named else "")


def _check_free(model: Model, name: str, rev: str = "") -> None:
    if any(other.named and other.title == name and other.rev != rev for other in model.service(Recorder).versions):
        raise UsageError(tr("A version is already named {name}.", name=name), tr("Choose another name."))


def ask_old_folder(model: Model) -> None:
    model.lanes.io.run("compare.orphans", orphans, model.folder, done=lambda found: _choose_orphan(model, found))


def _choose_orphan(model: Model, found: list[Orphan]) -> None:
    title = tr("Reattach a history")
    if not found:
        tell(model.window, title, tr("Every history still has its folder, so there is none to reattach."))
        return
    choices, entries = EntryList(tr("Folders that are gone")), []
    for orphan in found:
        count = trn("{n} version", "{n} versions", orphan.versions)
        alike = tr("{share:.0%} of its files are here", share=orphan.likeness)
        entries.append(Entry(str(orphan.folder), detail=f"{count} · {alike}"))
    choices.show_entries(entries)
    choices.setCurrentRow(0)
    dialog = FormDialog(
        model.window, title, lambda: model.service(Recorder).reattach(found[choices.currentRow()]), tr("Reattach")
    )
    dialog.body.addWidget(Label(tr("These folders are gone. Which one was this folder before it moved?"), wrap=True))
    dialog.body.addWidget(choices)
    dialog.open()
