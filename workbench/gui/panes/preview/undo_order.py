"""One undo history for the whole prompt, made of its documents' own histories and of the values typed into it."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import count
from typing import Any, NamedTuple

from PySide6.QtCore import QObject

from workbench.gui.core.document import Document
from workbench.gui.core.window_model import Model


class ValueStep(NamedTuple):
    name: str
    before: Mapping[str, Any]  # the user's own value under its name; empty if there was none
    after: Mapping[str, Any]
    number: int


class UndoOrder(QObject):
    """Numbers each step as it is made, in the preview, an editor or a form, and undoes the highest."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model
        self._numbers = count(1)
        self._steps: dict[Document, dict[int, int]] = defaultdict(dict)  # numbers, by the depth of its history
        self._values: list[ValueStep] = []
        self._undone: list[Document | ValueStep] = []
        self._travelling = False
        self.typed_into: set[Document] = set()
        model.documents.edited.connect(self._number_step)
        model.documents.changed_outside.connect(self._forget)

    def set_value(self, name: str, value: str, *, join: bool) -> None:
        """With `join` it becomes part of the value's last step."""
        before = self._values.pop().before if join and self._values else self._own_value(name)
        self._model.set_values({name: value})
        self._values.append(ValueStep(name, before, self._own_value(name), next(self._numbers)))
        self._undone.clear()

    def undo(self) -> Document | None:
        """Returns the document that changed, if one did. Edits that can't be seen in this prompt are left alone."""
        self._values = self._values if self._last_value_stands() else []
        documents = [each for each in self._model.documents if each in self.typed_into or self._is_read(each)]
        latest = max(documents, key=self._number_of, default=None)
        number = self._number_of(latest) if latest else 0
        if self._values and self._values[-1].number > number:
            step = self._values.pop()
            self._restore(step.name, step.before)
            self._undone.append(step)
        elif latest and number:
            self._undone.append(latest)
            self._travel(latest, forwards=False)
            return latest
        return None

    def redo(self) -> Document | None:
        while self._undone:
            step = self._undone.pop()
            if isinstance(step, ValueStep):
                self._restore(step.name, step.after)
                self._values.append(step)
                break
            if step.qt.isRedoAvailable():
                self._travel(step, forwards=True)
                return step
        return None

    def _is_read(self, document: Document) -> bool:
        return document.path in self._model.assembly.reads or document.path in self._model.good.reads

    def _number_of(self, document: Document) -> int:
        return self._steps[document].get(document.qt.availableUndoSteps(), 0)

    def _last_value_stands(self) -> bool:
        """It doesn't once the value has been changed in another way."""
        return bool(self._values) and self._values[-1].after == self._own_value(self._values[-1].name)

    def _own_value(self, name: str) -> Mapping[str, Any]:
        values = self._model.chosen.values
        return {name: values[name]} if name in values else {}

    def _restore(self, name: str, own: Mapping[str, Any]) -> None:
        if own:
            self._model.set_values(own)
        else:
            self._model.select(self._model.chosen.without_value(name))

    def _travel(self, document: Document, *, forwards: bool) -> None:
        self._travelling = True
        if forwards:
            document.qt.redo()
        else:
            document.qt.undo()
        self._travelling = False

    def _number_step(self, path: str) -> None:
        document = self._model.documents.get(path)
        if document is None or self._travelling:
            return
        if document.qt.isRedoAvailable():
            self._undone.append(document)  # an editor has undone a step
        else:
            self._steps[document][document.qt.availableUndoSteps()] = next(self._numbers)
            self._undone.clear()

    def _forget(self, path: str) -> None:
        """What another program wrote isn't undone from here."""
        document = self._model.documents.get(path)
        if document and not document.dirty:
            self._steps.pop(document, None)
