"""Carrying what is typed in the preview into the file or the value that made that text."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from workbench import jobs
from workbench.editing.typed_places import InFile, InValue, Places, Refusal
from workbench.editing.typed_run import Run
from workbench.editing.typed_spelling import Rewrite, sent_texts
from workbench.editing.workspace_paths import within
from workbench.errors import WorkbenchError
from workbench.files.text_changes import change_between
from workbench.files.tree import Tree
from workbench.gui.core.document import Document
from workbench.gui.core.lanes import Lane
from workbench.gui.core.window_model import Model
from workbench.gui.panes.preview.undo_order import UndoOrder
from workbench.i18n import tr
from workbench.model.choices import effective
from workbench.model.dialect_choices import with_guess_kept
from workbench.model.selection import Selection

if TYPE_CHECKING:
    from workbench.editing.typed_search import Spelled


class _Question(NamedTuple):
    """The arguments of `find_spelling`, as they were at the key."""

    tree: Tree
    selection: Selection
    rewrite: Rewrite


@dataclass
class _FileEdit:
    """What a run has done to its file so far."""

    document: Document
    source: str  # before the first key
    sound: str  # the latest text that is known to harm no tag
    left: str  # as the run last left it
    unchecked: _Question | None = None  # written as it was typed, and not yet seen in a render
    disturbed: bool = False  # something else has changed the prompt, so no render can be what was expected


class TypedEdits(QObject):
    """Text is written at once as it was typed. Where that could be misread, or a render shows that it was, a job
    finds the spelling that prints it.
    """

    refused = Signal(object)  # a Refusal
    changed_on_the_way = Signal()  # the text is in its file, but isn't sent as it stands
    spelled = Signal()
    interrupted = Signal()  # something else has changed the run's file, or the values
    disturbed = Signal()  # or another file of the prompt

    def __init__(self, model: Model, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model
        self._order = model.service(UndoOrder)
        self._edit: _FileEdit | None = None
        self._lane: Lane | None = None  # where a spelling is being looked for
        self.writing = False
        self._joins = False  # the next change continues the last undo step
        model.documents.edited.connect(self._notice_edit)
        model.documents.disk_changed.connect(self._notice_disk)
        model.selection_changed.connect(self._interrupt)

    @property
    def busy(self) -> bool:
        return self._lane is not None

    @property
    def unchecked(self) -> bool:
        """Whether the next render may show that the file needs another spelling."""
        return bool(self._edit and self._edit.unchecked)

    def begin(self) -> None:
        """The next write starts a run, and an undo step."""
        self._edit, self._joins = None, False

    def end_step(self) -> None:
        self._joins = False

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
        if edit and (question := edit.unchecked):
            edit.unchecked = None
            sent = sent_texts(message.text for message in assembly.messages)
            if not assembly.error and sent == question.rewrite.expected:
                edit.sound = edit.left
            else:
                self._search(self._model.lanes.background, edit, question)

    def undo(self, *, forwards: bool) -> Document | None:
        """Returns the document that changed, if one did."""
        self.begin()
        with self._own_change():
            return self._order.redo() if forwards else self._order.undo()

    def _write_value(self, run: Run, place: InValue) -> None:
        value = place.value[: place.start] + run.text + place.value[place.end :]
        with self._own_change():
            self._order.set_value(place.name, value, join=self._joins)
        self._joins = True

    def _write_file(self, run: Run, places: Places, place: InFile) -> None:
        model = self._model
        if self._edit is None:
            document = model.documents.open(place.file)
            self._edit = _FileEdit(document, document.text, document.text, document.text)
            self._order.typed_into.add(document)
        rewrite = run.rewrite(places, place, model.project, self._edit.source)
        with self._own_change():
            model.select(with_guess_kept(model.project, model.chosen, run.text))
        question = _Question(model.tree(), effective(model.project, model.chosen), rewrite)
        self._stop_search()
        if (text := rewrite.as_typed()) is None:
            self._edit.unchecked = None
            self._search(model.lanes.preview, self._edit, question)
        else:
            self._edit.unchecked = question
            self._put(self._edit, text)

    def _search(self, lane: Lane, edit: _FileEdit, question: _Question) -> None:
        self._lane = lane
        done = partial(self._take_spelling, edit, question.rewrite)
        lane.run(self, jobs.find_spelling, *question, done=done, failed=lambda _error: done(None), owner=self)

    def _stop_search(self) -> None:
        if self._lane:
            self._lane.cancel(self)
        self._lane = None

    def _take_spelling(self, edit: _FileEdit, rewrite: Rewrite, spelled: "Spelled | None") -> None:
        self._lane = None
        edit.sound = spelled.text if spelled else edit.sound
        if not self._put(edit, edit.sound):
            self._give_up(rewrite, tr("The file has just changed again."))
        elif spelled is None:
            self._give_up(rewrite, tr("This can't be written here without changing a tag."))
        elif not (spelled.exact or edit.disturbed):
            self.changed_on_the_way.emit()
        self.spelled.emit()

    def _give_up(self, rewrite: Rewrite, reason: str) -> None:
        self.interrupted.emit()
        self.refused.emit(Refusal(reason, rewrite.file, rewrite.narrow[0].start))

    def _put(self, edit: _FileEdit, text: str) -> bool:
        """False if something else has changed the same part of the document since the run last did."""
        document = edit.document
        if text == edit.left:
            return True
        own, other = change_between(edit.left, text), change_between(edit.left, document.text)
        if own.start < other.old_end and other.start < own.old_end:
            return False
        start = other.moved(own.start)
        # Saving ends an undo step.
        joins = self._joins and document.qt.isModified()
        with self._own_change():
            document.replace(start, start + own.old_end - own.start, text[own.start : own.new_end], join=joins)
        edit.left, self._joins = text, True
        return True

    @contextmanager
    def _own_change(self) -> Iterator[None]:
        self.writing = True
        try:
            yield
        finally:
            self.writing = False

    def _notice_edit(self, path: str) -> None:
        if self._edit and path != self._edit.document.path:
            self._disturb()
        else:
            self._interrupt()

    def _notice_disk(self, paths: frozenset[str]) -> None:
        """The run's own file is an open document, and announces its changes as edits."""
        others = paths - {self._edit.document.path} if self._edit else paths
        if any(within(read, path) for path in others for read in self._model.good.reads):
            self._disturb()

    def _disturb(self) -> None:
        if self._edit:
            self._edit.disturbed = True
        self.disturbed.emit()

    def _interrupt(self) -> None:
        if not self.writing:
            self._joins = False
            self.interrupted.emit()
