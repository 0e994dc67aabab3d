"""Carrying what is typed in the preview into the file or the value that made that text."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench import jobs
from workbench.editing.typed_places import InFile, InValue, Places, Refusal
from workbench.editing.typed_run import Run
from workbench.editing.typed_spelling import Rewrite, sent_texts
from workbench.errors import WorkbenchError
from workbench.files.text_changes import change_between
from workbench.gui.core.document import Document
from workbench.gui.core.lanes import Lane
from workbench.gui.core.window_model import Model
from workbench.i18n import tr
from workbench.model.choices import effective

if TYPE_CHECKING:
    from workbench.editing.typed_search import Spelled


@dataclass(frozen=True)
class _Step:
    """One step of the undo history. That of a file is a step of its document's own history."""

    undo: Callable[[], object]
    redo: Callable[[], object]
    caret: tuple[int, int]


@dataclass
class _FileEdit:
    """What a run has done to its file so far."""

    document: Document
    source: str  # before the first key
    sound: str  # the latest text that is known to harm no tag
    unchecked: Rewrite | None = None  # written as it was typed, and not yet seen in a render
    joins: bool = False  # the next change continues the last undo step


class TypedEdits(QObject):
    """Text is written at once as it was typed. Where that could be misread, or a render shows that it was, a job
    finds the spelling that prints it.
    """

    refused = Signal(object)  # a Refusal
    changed_on_the_way = Signal()  # the text is in its file, but isn't sent as it stands
    spelled = Signal()
    interrupted = Signal()  # something else has changed the files or the values

    def __init__(self, model: Model, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model
        self._edit: _FileEdit | None = None
        self._lane: Lane | None = None  # where a spelling is being looked for
        self._writing = False
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._in_value = False
        model.documents.edited.connect(self._notice_change)
        model.selection_changed.connect(self._notice_change)

    @property
    def busy(self) -> bool:
        return self._lane is not None

    def begin(self) -> None:
        """The next write starts a run, and an undo step."""
        self._stop_search()
        self._edit, self._in_value = None, False

    def end_step(self) -> None:
        if self._edit:
            self._edit.joins = False

    def write(self, run: Run, places: Places, place: InFile | InValue) -> bool:
        """Whether the edit was accepted."""
        try:
            if isinstance(place, InValue):
                self._write_value(run, place)
            else:
                self._write_file(run, places, place)
        except WorkbenchError as error:
            file, offset = (place.file, place.ranges[0][0]) if isinstance(place, InFile) else ("", 0)
            self.refused.emit(Refusal(error.cause, file, offset))
            return False
        return True

    def check(self) -> None:
        """Hold the latest render, which has to be up to date, to what was typed."""
        edit, assembly = self._edit, self._model.assembly
        if edit and (rewrite := edit.unchecked):
            edit.unchecked = None
            if not assembly.error and sent_texts(message.text for message in assembly.messages) == rewrite.expected:
                edit.sound = edit.document.text
            else:
                self._search(self._model.lanes.background, rewrite, (0, 0))

    def undo(self, *, forwards: bool, otherwise: Document | None) -> tuple[int, int] | None:
        """Returns where the caret stood. With no step of its own left, it goes on in the `otherwise` document."""
        self.begin()
        taken, given = (self._undone, self._done) if forwards else (self._done, self._undone)
        if not taken:
            if otherwise:
                self._quietly(otherwise.qt.redo if forwards else otherwise.qt.undo)
            return None
        given.append(step := taken.pop())
        self._quietly(step.redo if forwards else step.undo)
        return step.caret

    def _write_value(self, run: Run, place: InValue) -> None:
        model = self._model
        undo = self._done.pop().undo if self._in_value else self._value_restorer(place.name)
        redo = partial(model.set_values, {place.name: place.value[: place.start] + run.text + place.value[place.end :]})
        self._record(_Step(undo, redo, (run.message, run.start)))
        self._in_value = True
        self._quietly(redo)

    def _value_restorer(self, name: str) -> Callable[[], object]:
        model = self._model
        if name in model.chosen.values:
            return partial(model.set_values, {name: model.chosen.values[name]})
        return lambda: model.select(model.chosen.without_value(name))

    def _write_file(self, run: Run, places: Places, place: InFile) -> None:
        if self._edit is None:
            document = self._model.documents.open(place.file)
            self._edit = _FileEdit(document, document.text, document.text)
        rewrite = run.rewrite(places, place, self._model.project, self._edit.source)
        text, caret = rewrite.as_typed(), (run.message, run.start)
        self._stop_search()
        if text is None:
            self._edit.unchecked = None
            self._search(self._model.lanes.preview, rewrite, caret)
        else:
            self._edit.unchecked = rewrite
            self._put(self._edit, text, caret)

    def _search(self, lane: Lane, rewrite: Rewrite, caret: tuple[int, int]) -> None:
        model, self._lane = self._model, lane
        done = partial(self._take_spelling, rewrite, caret)
        arguments = model.tree(), effective(model.project, model.chosen), rewrite
        lane.run(self, jobs.find_spelling, *arguments, done=done, failed=lambda _error: done(None), owner=self)

    def _stop_search(self) -> None:
        if self._lane:
            self._lane.cancel(self)
        self._lane = None

    def _take_spelling(self, rewrite: Rewrite, caret: tuple[int, int], spelled: "Spelled | None") -> None:
        edit, self._lane = self._edit, None
        assert edit is not None
        edit.sound = spelled.text if spelled else edit.sound
        self._put(edit, edit.sound, caret)
        if spelled is None:
            self.interrupted.emit()
            reason = tr("This can't be written here without changing a tag.")
            self.refused.emit(Refusal(reason, rewrite.file, rewrite.narrow[0].start))
        elif not spelled.exact:
            self.changed_on_the_way.emit()
        self.spelled.emit()

    def _put(self, edit: _FileEdit, text: str, caret: tuple[int, int]) -> None:
        document = edit.document
        if text == document.text:
            return
        # Saving ends an undo step.
        joins = edit.joins and document.dirty
        if not joins:
            self._record(_Step(document.qt.undo, document.qt.redo, caret))
        start, old_end, new_end = change_between(document.text, text)
        self._quietly(partial(document.replace, start, old_end, text[start:new_end], join=joins))
        edit.joins = True

    def _record(self, step: _Step) -> None:
        self._done.append(step)
        self._undone.clear()

    def _quietly(self, change: Callable[[], object]) -> None:
        self._writing = True
        try:
            change()
        finally:
            self._writing = False

    def _notice_change(self) -> None:
        if not self._writing:
            self.begin()
            self.interrupted.emit()
