"""The banner over the preview that says why the persona isn't in the prompt, and offers the way in."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QCursor

from workbench import jobs
from workbench.errors import WorkbenchError
from workbench.files.headers import body_start
from workbench.files.yaml import yaml_edit
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.buttons import Handler, add_item, context_menu
from workbench.i18n import tr
from workbench.model import choices
from workbench.personas import placement
from workbench.why.answers import Explanation, Question


def _is_blank(text: str) -> bool:
    return not text[body_start(text) :].strip()


class LandingBanner(Banner):
    def __init__(self, model: Model) -> None:
        super().__init__(narrow=True)
        self._model = model
        self._path = ""
        model.assembly_changed.connect(self.refresh)

    def show_path(self, path: str) -> None:
        if path != self._path:
            self._path = path
            self.hide()
        self.refresh()

    def choose(self) -> None:
        model = self._model
        chosen = placement.choosing(model.project, model.chosen, model.good, self._path)
        if chosen != model.chosen:
            self.hide()
            model.select(chosen)

    def refresh(self) -> None:
        model, path, parent = self._model, self._path, self.parentWidget()
        model.lanes.background.cancel(self)
        if parent is None or not parent.isVisible() or model.lanes.preview.busy():
            return
        index = placement.layer_of(model.assembly, path)
        # The form itself says why a file that is set aside isn't sent.
        if not path or model.stale or model.project.shelf(path):
            self.hide()
        elif placement.is_alone(model.assembly, path):
            self._show_alone()
        elif index is not None:
            self.hide()
        elif _is_blank(model.tree().text(path) or ""):
            self.show_message(tr("This file has no text yet. Add some, and it shows here."), "info")
        elif self._is_spare():
            self.show_message(tr("This persona isn't the one in use."), "info", [(tr("Use it"), self.choose)])
        else:
            asked = model.tree(), model.selection, Question(path)
            model.lanes.background.run(self, jobs.explain, *asked, done=self._explain, failed=self._fail, owner=self)

    def _is_spare(self) -> bool:
        model, path = self._model, self._path
        others_turn = path in model.project.personas and path != model.assembly.persona
        return others_turn and not placement.has_own_place(model.assembly, path)

    def _show_alone(self) -> None:
        model = self._model
        project = model.project
        if not any(file.template for file in project.files.values()):
            self.hide()
        elif model.chosen.entry == self._path:
            back = partial(model.select, replace(model.chosen, entry=None))
            self.show_message(tr("Shown alone."), "info", [(tr("Show the whole prompt"), back)])
        else:
            whole = partial(model.select, replace(model.chosen, persona=None))
            actions: list[tuple[str, Handler]] = [*self._slot_offer(), (tr("Show the whole prompt"), whole)]
            self.show_message(tr("Shown alone, because no slot of the prompt takes a persona."), "info", actions)

    def _explain(self, answer: Explanation) -> None:
        model = self._model
        if answer.included:
            self.hide()
        elif answer.way and (toggle := answer.way.toggle(model.project)):
            switch = (tr("Switch to {values}", values=toggle[1]), partial(self._switch, answer))
            reason = tr("It is sent when {mode} is {value}.", mode=toggle[0], value=toggle[1])
            self.show_message(tr("Not in this prompt. {reason}", reason=reason), "warning", [switch])
        elif way := answer.way:
            switch = (tr("Switch to {values}", values=way.label), partial(self._switch, answer))
            self.show_message(tr("Not in this prompt. {reason}", reason=answer.reason), "warning", [switch])
        else:
            alone = partial(model.select, choices.with_entry(model.project, model.chosen, self._path))
            offers: list[tuple[str, Handler]] = self._slot_offer()
            if self._path in model.project.files:
                offers.append((tr("Preview it alone"), alone))
            self.show_message(tr("Not in this prompt. {reason}", reason=answer.reason), "warning", offers)

    def _fail(self, error: WorkbenchError) -> None:
        self.show_message(tr("Not in this prompt. {reason}", reason=error.cause), "warning")

    def _switch(self, answer: Explanation) -> None:
        if answer.way:
            self._model.select(answer.way.applied(self._model.project, self._model.chosen))

    def _slot_offer(self) -> list[tuple[str, Handler]]:
        project = self._model.project
        possible = self._path in project.personas and not project.persona_slot and self._text_slots()
        return [(tr("Choose its slot…"), self._offer_slots)] if possible else []

    def _text_slots(self) -> list[str]:
        return [slot.name for slot in self._model.project.slots if slot.type in ("text", "multiline")]

    def _offer_slots(self) -> None:
        menu = context_menu(self)
        for name in self._text_slots():
            add_item(menu, name, partial(self._use_slot, name))
        menu.popup(QCursor.pos() if self.underMouse() else self.mapToGlobal(self.rect().bottomLeft()))

    def _use_slot(self, name: str) -> None:
        if self._model.edit_manifest(lambda text: yaml_edit.set_value(text, ("personas", "slot"), name)):
            self._model.select(replace(self._model.chosen.without_value(name), persona=self._path, entry=None))
