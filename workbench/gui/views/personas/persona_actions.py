"""What can be done with a persona's file: make, copy, rename, delete, and compare it."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu

from workbench import jobs
from workbench.editing.rename_file import RenamePlan
from workbench.editing.workspace_paths import free_entry, moved_selection
from workbench.errors import WorkbenchError
from workbench.files.headers import body_start, data_format
from workbench.files.yaml import yaml_edit
from workbench.files.yaml.loading import json_mapping
from workbench.gui.core.navigation import WORKING_COPY, CompareRequest, CompareSide
from workbench.gui.core.window_model import Model
from workbench.gui.services import file_actions as files
from workbench.gui.views.personas.new_dialog import NewDialog, make
from workbench.gui.widgets.buttons import add_item
from workbench.gui.widgets.dialogs import ask_text
from workbench.gui.widgets.labels import caption
from workbench.hosts.homes import Home, NewItem, slug
from workbench.i18n import tr
from workbench.model.project import MANIFEST
from workbench.personas import twins
from workbench.personas.creation import homes_of
from workbench.personas.experts import listing_of, plugin_folder
from workbench.personas.skill_limits import is_skill
from workbench.personas.starters import new_path, renamed_path, with_name
from workbench.personas.summaries import Summary
from workbench.personas.wording_advice import is_chinese
from workbench.project.manifest import edit_personas


class PersonaActions(QObject):
    """`made(path)` announces a new file. `known()` gives the gallery's summaries."""

    made = Signal(str)

    def __init__(self, model: Model, known: Callable[[], Mapping[str, Summary]], parent: QObject) -> None:
        super().__init__(parent)
        self._model, self._known = model, known
        self._deleting = ""
        model.documents.removed.connect(self._release)

    def fill_menu(self, menu: QMenu, path: str) -> None:
        add_item(menu, tr("Duplicate…"), partial(self.duplicate, path))
        add_item(menu, tr("Rename…"), partial(self.rename, path))
        is_prose = not (is_skill(path) or data_format(path))
        if is_prose and not (twins.twins_of(path, self._known()) or path in self._model.project.listings):
            language = "en" if is_chinese(self._model.tree().text(path) or "") else "zh_CN"
            title = tr("Add an English twin") if language == "en" else tr("Add a Chinese twin")
            add_item(menu, title, partial(self._add_twin, path, language))
        menu.addSeparator()
        add_item(menu, tr("History and rollback"), partial(self.history, path))
        kind = self._known()[path].kind if path in self._known() else ""
        if others := [
            other
            for other in self._known().values()
            if other.kind == kind and other.path != path and other.path in self._model.project.files
        ]:
            compare = menu.addMenu(tr("Compare with"))
            for other in others:
                add_item(compare, f"{other.name} {other.tag}".strip(), partial(self._compare, other.path, path))
        add_item(menu, tr("Open in Compose"), partial(self._model.reveal, path))
        menu.addSeparator()
        add_item(menu, tr("Delete…"), partial(self.delete, path))

    def new(self) -> None:
        NewDialog(self._model, self.made.emit).open()

    def duplicate(self, path: str) -> None:
        model = self._model
        if data_format(path):
            files.duplicate(model, path)
            return

        def create(name: str) -> None:
            original = model.documents.open(path).file
            if listing_of(model.tree(), path) and (home := self._plugin_home()):
                body, about = original.text[body_start(original.text) :].lstrip("\n"), self._known().get(path)
                self.made.emit(make(model, home, NewItem(name, about.description if about else "", body)))
                return
            # A plugin lists one agent, so the copy of an expert goes with the other personas.
            like = "" if listing_of(model.tree(), path) else path
            target = new_path(model.tree(), model.project, name, like)
            text = with_name(original.text, target.split("/")[-2] if is_skill(path) else name)
            self.made.emit(model.documents.create(target, text, original).path)

        suggestion = tr("{name} copy", name=self._name(path))
        ask_text(model.window, tr("Duplicate"), tr("Name of the copy"), create, suggestion, tr("Create"))

    def rename(self, path: str) -> None:
        if data_format(path):
            files.rename(self._model, path)
            return
        model, also = self._model, QCheckBox()
        fixed = renamed_path(path, "a") == renamed_path(path, "b") or bool(listing_of(model.tree(), path))

        def apply(name: str) -> None:
            if model.is_locked(path):
                raise WorkbenchError(tr("This file is locked."), tr("Unlock it first."), file=path)
            target = renamed_path(path, name) if also.isChecked() and not fixed else path
            if target != path:
                free_entry(model.disk, target, path)
            if self._rename_listing(path, name):
                return
            document = model.documents.open(path)
            saved, text = not document.dirty, with_name(document.text, slug(name) if is_skill(path) else name)
            if target == path and text == document.text and name != self._name(path):
                raise WorkbenchError(tr("Its name isn't in a field of this file."), tr("Change it in the form."))
            document.set_text(text)
            if saved:
                model.documents.save(path)
            if target != path:
                self._move([(path, target), *self._twin_moves(path, name)])

        dialog = ask_text(model.window, tr("Rename"), tr("New name"), apply, self._name(path), tr("Rename"))
        dialog.body.addWidget(also)
        also.setChecked(True)
        also.setVisible(not fixed)
        for field in dialog.findChildren(QLineEdit):

            def describe(name: str) -> None:
                also.setText(caption(tr("Rename the file to {file}", file=renamed_path(path, name))))

            field.textChanged.connect(describe)
            describe(field.text())

    def delete(self, path: str) -> None:
        """An expert that the host lists is its whole plugin."""
        listing = listing_of(self._model.tree(), path) if path in self._model.project.listings else ""
        self._deleting = plugin_folder(listing) or path
        files.delete(self._model, self._deleting)

    def history(self, path: str) -> None:
        self._model.show("compare", CompareRequest(history_of=path))

    def _plugin_home(self) -> Home | None:
        """Where the host keeps personas that are plugins of their own, if it does."""
        homes = homes_of(self._model.disk, self._model.project)
        return next((home for home in homes if home.is_plugin), None)

    def _name(self, path: str) -> str:
        return self._known()[path].name if path in self._known() else self._model.project.label(path)

    def _rename_listing(self, path: str, name: str) -> bool:
        """An expert's `name` has to stay its file's, so its display name changes, in the language of the new one."""
        model = self._model
        if not (listing := listing_of(model.tree(), path)):
            return False
        document = model.documents.open(listing)
        saved, shown = not document.dirty, json_mapping(document.text).get("displayName")
        if shown is None:
            return False
        key = ("displayName", "zh" if is_chinese(name) else "en") if isinstance(shown, dict) else ("displayName",)
        document.set_text(yaml_edit.set_value(document.text, key, name, file=listing, as_json=True))
        if saved:
            model.documents.save(listing)
        return True

    def _twin_moves(self, path: str, name: str) -> list[tuple[str, str]]:
        return [(twin, renamed_path(twin, name)) for twin in twins.twins_of(path, self._known())]

    def _move(self, moves: list[tuple[str, str]]) -> None:
        """One file after another, since each changes the manifest that the next is planned on."""
        model, (old, new), tree = self._model, moves[0], self._model.tree()

        @model.reporting()
        def carry_out(plan: RenamePlan) -> None:
            edits, doubts = plan.edits, plan.doubts
            if any(model.tree().text(edit.file) != tree.text(edit.file) for edit in edits):
                self._move(moves)
            elif doubts:
                files.rename(model, old, new)
            else:
                model.documents.rename(old, new, edits)
                model.select(moved_selection(model.chosen, old, new))
                if moves[1:]:
                    self._move(moves[1:])

        model.lanes.background.run(
            ("persona rename", old), jobs.plan_rename, tree, model.selection, old, new, done=carry_out
        )

    def _add_twin(self, path: str, language: str) -> None:
        with self._model.reporting():
            original = self._model.documents.open(path).file
            self._model.documents.create(twins.in_language(path, language), original.text, original)

    def _compare(self, other: str, path: str) -> None:
        sides = CompareSide(WORKING_COPY, file=other), CompareSide(WORKING_COPY, file=path)
        self._model.show("compare", CompareRequest(*sides))

    def _release(self, path: str) -> None:
        """A default or a scenario that still named the deleted persona would stop the render."""
        model = self._model
        named = path == model.project.default_persona or path in (model.tree().text(MANIFEST) or "")
        if path == self._deleting and named:
            model.edit_manifest(lambda manifest: edit_personas.released(manifest, path))
