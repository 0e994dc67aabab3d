"""Typing in the preview: what each key does, in the order in which the keys came."""

from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QObject
from PySide6.QtGui import QKeyEvent

from workbench.editing.source_places import printed_at
from workbench.editing.typed_places import InFile, InValue, Place, Places, Refusal, same_source
from workbench.editing.typed_run import Run
from workbench.errors import WorkbenchError
from workbench.gui.core.window_model import Model
from workbench.gui.panes.preview.traced_view import TracedText
from workbench.gui.panes.preview.typing_edits import TypedEdits
from workbench.gui.panes.preview.typing_strip import TypingStrip
from workbench.gui.widgets.text_boundaries import length_of_next
from workbench.gui.widgets.timers import timer
from workbench.i18n import tr

_EVENTS = QEvent.Type
_INPUT = (_EVENTS.KeyPress, _EVENTS.MouseButtonPress, _EVENTS.MouseButtonRelease, _EVENTS.MouseButtonDblClick)
_LONGEST_WAIT_MS = 5000
_LOOK_MS = 2


class Typing(QObject):
    """Keys that go on at the same place extend a run, at once. Any other input waits for the preview to catch up."""

    def __init__(self, model: Model, view: TracedText) -> None:
        super().__init__(view)
        self._model, self._view = model, view
        self._edits = TypedEdits(model, self)
        self.strip = TypingStrip(model)
        self._run: tuple[Run, Places, InFile | InValue] | None = None
        self._waiting: deque[Callable[[], bool]] = deque()
        self._replaying = False
        self._caret_due = False  # the run has written since the caret was last placed
        self._outdated = False  # the run counts in a render that another change has overtaken
        self._undone_at: tuple[str, int] | None = None  # a file and an offset
        self._read_again = ""  # the file that didn't match the render at the last key
        view.typed.connect(lambda text: self._in_turn(partial(self._type, text)))
        view.erased.connect(lambda direction, by_word: self._in_turn(partial(self._erase, direction, by_word)))
        view.undo_requested.connect(lambda: self._in_turn(partial(self._undo, forwards=False)))
        view.redo_requested.connect(lambda: self._in_turn(partial(self._undo, forwards=True)))
        view.caret_moved.connect(self._follow_caret)
        view.assembly_shown.connect(self._catch_up)
        self._edits.spelled.connect(self._catch_up)
        self._edits.interrupted.connect(self._end_run)
        self._edits.disturbed.connect(self._wind_up)
        self._edits.refused.connect(self.strip.show_refusal)
        self._edits.changed_on_the_way.connect(self.strip.show_changed_on_the_way)
        model.acting.connect(self.finish)
        model.lanes.preview.drained.connect(self._resume)
        view.installEventFilter(self)
        view.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == _EVENTS.FocusIn and watched is self._view:
            self._describe_quietly()
        elif kind == _EVENTS.FocusOut and watched is self._view and not self.strip.underMouse():
            self.strip.invite()
        if kind not in _INPUT or self._replaying:
            return False
        moves_caret = isinstance(event, QKeyEvent) and not event.text()
        if not (self._waiting or (moves_caret and self._run and self._behind)):
            return False
        self._waiting.append(partial(self._replay, watched, event.clone()))
        return True

    @property
    def busy(self) -> bool:
        """Whether some input has yet to reach the preview."""
        return self._behind or bool(self._waiting)

    def finish(self) -> None:
        """Return once every key is in its file or value, so that what the user does next comes after them."""
        if self._replaying or self._edits.writing or not self._unwritten:
            return
        loop = QEventLoop(self)
        look = timer(loop, _LOOK_MS, lambda: look.start() if self._unwritten else loop.quit())
        look.start()
        timer(loop, _LONGEST_WAIT_MS, loop.quit).start()
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        loop.deleteLater()

    @property
    def _unwritten(self) -> bool:
        return self._edits.busy or self._edits.unchecked or bool(self._waiting)

    @property
    def _behind(self) -> bool:
        return self._edits.busy or self._model.behind or self._view.assembly is not self._model.good

    def _in_turn(self, action: Callable[[], bool]) -> None:
        """An action returns False if it has to wait for the preview."""
        if self._waiting and not self._replaying:
            self._waiting.append(action)
        elif not action():
            self._waiting.appendleft(action)

    def _replay(self, watched: QObject, event: QEvent) -> bool:
        """Letters needn't wait for a render each, or a queue would drain more slowly than the user fills it."""
        is_letter = isinstance(event, QKeyEvent) and event.text() != "" and event.text().isprintable()
        if self._behind and not is_letter:
            return False
        QCoreApplication.sendEvent(watched, event)
        return True

    def _resume(self) -> None:
        """The last job that the keys waited for may have been no render."""
        if self._waiting and not (self._replaying or self._edits.writing):
            self._catch_up()

    def _catch_up(self) -> None:
        if self._behind:
            return
        self._edits.check()
        if not self._model.stale:
            self._place_caret()
        self._undone_at = None
        if not self._edits.busy:
            self._caret_due = False
            if self._outdated:
                self._end_run()
        if self._view.hasFocus() and not (self._run or self.strip.warns):
            self._describe_quietly()
        self._replaying = True
        try:
            while self._waiting:
                action = self._waiting.popleft()
                if not action():
                    self._waiting.appendleft(action)
                    break
        finally:
            self._replaying = False

    def _place_caret(self) -> None:
        view = self._view
        if self._run and self._caret_due:
            run, _, place = self._run
            caret = run.caret_in(view.assembly, place if isinstance(place, InFile) else None)
            view.set_caret((min(run.message, len(view.assembly.messages) - 1), caret))
        elif self._undone_at and (offset := printed_at(view.request, *self._undone_at)) is not None:
            view.set_caret(view.request.spot(offset))

    def _type(self, text: str) -> bool:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if "\n" in text:
            self._edits.end_step()
        return self._change(lambda run: run.edited(text=text))

    def _erase(self, direction: int, by_word: bool) -> bool:
        def erased(run: Run) -> Run:
            if not self._run and run.start < run.end:
                return run
            count = length_of_next(run.after, run.caret, direction, by_word)
            return run.edited(back=count) if direction < 0 else run.edited(forward=count)

        return self._change(erased)

    def _change(self, edit: Callable[[Run], Run]) -> bool:
        if self._extend_run(edit):
            return True
        return not self._behind and self._start_run(edit)

    def _extend_run(self, edit: Callable[[Run], Run]) -> bool:
        """False if there is no run, or if the key leads out of its file or value."""
        if self._run is None:
            return False
        earlier, places, was = self._run
        run = edit(earlier)
        place = was if (run.start, run.end) == (earlier.start, earlier.end) else places.of(run.start, run.end)
        if isinstance(place, Refusal) or not same_source(place, was):
            return False
        self._write(run, places, place)
        return True

    def _start_run(self, edit: Callable[[Run], Run]) -> bool:
        self._end_run()
        (message, start), (last, end) = self._view.selection()
        if refusal := self._obstacle(message, last):
            self.strip.show_refusal(refusal)
            return True
        places = self._places(message)
        run = edit(Run(self._view.assembly, message, start, end))
        place = places.of(run.start, run.end)
        if isinstance(place, InFile) and not self._is_as_rendered(places, place):
            if self._read_again != place.file:
                self._read_again = place.file
                self._model.documents.refresh([place.file])
                return False
            place = Refusal(tr("The file has just changed again."), place.file, place.ranges[0][0])
        self._read_again = ""
        if isinstance(place, Refusal):
            self.strip.show_refusal(place)
        elif run.text or run.start < run.end:
            self._edits.begin()
            self.strip.show_place(place, self._view.assembly)
            self._write(run, places, place)
            if isinstance(place, InFile):
                self._model.reveal(place.file, place.ranges[0][0], focus=False, show=False)
        return True

    def _is_as_rendered(self, places: Places, place: InFile) -> bool:
        """Another program may have changed the file too recently for the window to have heard of it."""
        try:
            return places.agrees_with(place, self._model.documents.open(place.file).text)
        except WorkbenchError:
            return True  # the write says what is wrong

    def _write(self, run: Run, places: Places, place: InFile | InValue) -> None:
        self.strip.clear_remark()
        if self._edits.write(run, places, place):
            self._run, self._caret_due = (run, places, place), True

    def _undo(self, *, forwards: bool) -> bool:
        if self._edits.busy:
            return False
        self._end_run()
        if document := self._edits.undo(forwards=forwards):
            self._undone_at = document.path, document.change.new_end
        return True

    def _wind_up(self) -> None:
        """A run that has yet to place its caret goes on until it has."""
        self._outdated = True
        if not self._caret_due:
            self._end_run()

    def _end_run(self) -> None:
        self._run, self._caret_due, self._outdated = None, False, False

    def _follow_caret(self) -> None:
        self._end_run()
        if self._view.hasFocus():
            self.strip.show_place(self._place_at_caret(), self._view.assembly)

    def _describe_quietly(self) -> None:
        """The user hasn't put the caret where it is, so needn't be told that this is the wrong place."""
        place = self._place_at_caret()
        if isinstance(place, Refusal):
            self.strip.invite()
        else:
            self.strip.show_place(place, self._view.assembly)

    def _place_at_caret(self) -> Place:
        (message, start), (last, end) = self._view.selection()
        return self._obstacle(message, last) or self._places(message).of(start, end)

    def _obstacle(self, first_message: int, last_message: int) -> Refusal | None:
        if error := self._model.assembly.error:
            return Refusal(tr("This text is stale, because the prompt has an error."), error.file, error.start)
        if not self._view.assembly.messages:
            return Refusal(tr("There is no text here to type into."))
        if first_message != last_message:
            return Refusal(tr("The selection comes from more than one source."))
        return None

    def _places(self, message: int) -> Places:
        return Places(self._view.assembly, message, self._model.project, self._model.is_locked)
