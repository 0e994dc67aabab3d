"""The request's sections and which of them are folded, for the Outline tab and every document."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench import jobs
from workbench.editing.prompt_outline import Section, sections_of
from workbench.editing.request_text import Spot
from workbench.gui.core.window_model import Model
from workbench.model.assembly import Assembly


class Outline(QObject):
    """The worker finds and counts the sections, and only while they are `watched` or one is folded."""

    changed = Signal()  # `sections` or `folded`
    place_changed = Signal()
    jump_requested = Signal(object, bool)  # a Spot, and whether the document takes the focus

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model
        self.assembly = Assembly()  # whose `sections` these are
        self.sections: list[Section] = []
        self.folded: set[str] = set()  # keys
        self.place = Spot(0, 0)  # where the user is reading
        self.watched = False
        self._asked: Assembly | None = None
        model.assembly_changed.connect(self.refresh)

    def refresh(self) -> None:
        good, model = self._model.good, self._model
        if (self.watched or self.folded) and good is not self._asked:
            self._asked, done = good, partial(self._take, good)
            model.lanes.background.run(self, jobs.count_sections, good, model.selection.tokenizer, done=done)

    def of(self, assembly: Assembly) -> list[Section]:
        """At once, for a click. Until the worker has counted them, they have the tokens that they had."""
        if assembly is not self.assembly:
            tokens = {each.key: each.tokens for each in self.sections}
            self.assembly = assembly
            self.sections = [each._replace(tokens=tokens.get(each.key)) for each in sections_of(assembly)]
        return self.sections

    def fold(self, keys: set[str]) -> None:
        """Have these sections folded, and no others."""
        if keys != self.folded:
            self.folded = keys
            self.of(self._model.good)
            self.changed.emit()
            self.refresh()

    def move_to(self, place: Spot) -> None:
        if place != self.place:
            self.place = place
            self.place_changed.emit()

    def _take(self, assembly: Assembly, sections: list[Section]) -> None:
        self.assembly, self.sections = assembly, sections
        self.changed.emit()


def fold_all(model: Model) -> None:
    outline = model.service(Outline)
    outline.fold({each.key for each in outline.of(model.good) if each.depth == 1 and each.lines})


def unfold_all(model: Model) -> None:
    model.service(Outline).fold(set())
