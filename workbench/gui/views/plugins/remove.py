"""Removing a skill or plugin: its folder goes to the trash."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import partial

from workbench.gui.core.features import MenuItem
from workbench.gui.core.window_model import Model
from workbench.gui.services.file_actions import delete
from workbench.gui.widgets.dialogs import FormDialog, tell
from workbench.gui.widgets.item_list import Entry, EntryList
from workbench.gui.widgets.labels import Label
from workbench.i18n import tr
from workbench.model.assembly import Layer
from workbench.plugins.installation import holder_of, installed

_ADDED = "added_packages"


def note_added(model: Model, places: Iterable[str]) -> None:
    model.state.set(_ADDED, sorted({*model.state.texts(_ADDED), *places}))


def _present(model: Model) -> dict[str, bool]:
    """A skill that is one file is known by competing for the message, and a plugin's loose parts by `note_added`."""
    added = [place for place in model.state.texts(_ADDED) if (model.folder / place).exists()]
    found = dict.fromkeys(added, False) | installed(model.project.files)
    scored = [c.file for c in model.good.candidates if c.score is not None and c.file.endswith(".md")]
    return found | {file: True for file in scored if holder_of(file, found) in (None, file)}


def menu_items(model: Model, layer: Layer | None) -> Iterator[MenuItem]:
    present = _present(model)
    if layer is None:
        yield MenuItem(tr("Add a skill or plugin…"), model.commands.action("plugin.add").trigger)
    elif layer.kind in ("item", "persona") and (place := holder_of(layer.file, present)):
        name = posixpath.basename(place)
        title = (
            tr("Remove the skill {name}…", name=name) if present[place] else tr("Remove the plugin {name}…", name=name)
        )
        yield MenuItem(title, partial(delete, model, place))


def choose_installed(model: Model) -> None:
    title = tr("Remove a skill or plugin")
    if not (present := _present(model)):
        tell(model.window, title, tr("This workspace holds no skill or plugin. Add one from the Tools menu."))
        return
    entries = EntryList(tr("Skills and plugins"))
    entries.show_entries(
        [
            Entry(place, tr("skill") if is_skill else tr("plugin"), icon="folder", subject=place)
            for place, is_skill in sorted(present.items(), key=lambda pair: not pair[1])
        ]
    )
    entries.setCurrentRow(0)
    dialog = FormDialog(model.window, title, lambda: None, tr("Remove…"))
    dialog.body.addWidget(
        Label(tr("Its folder goes to the trash, from where you can bring it back."), "muted", wrap=True)
    )
    dialog.body.addWidget(entries, 1)
    dialog.accepted.connect(lambda: delete(model, str(entries.subject)))
    entries.itemDoubleClicked.connect(dialog.accept)
    dialog.resize(560, 400)
    entries.setFocus()
    dialog.open()
