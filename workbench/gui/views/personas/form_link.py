"""The link between a form and its open document: every edit is a change of the document's text."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence

from workbench.files.text_changes import change_between
from workbench.gui.core.document import Document
from workbench.personas.persona import Persona
from workbench.personas.persona_parser import parse

_PAUSE_SECONDS = 2.0


class Writer(QObject):
    """Writes to a document so that a run of typing in one box is one undo step.

    `changed` is for changes that others made: the source editor, undo, a fix or another program.
    """

    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self._writing = False
        self._typing: tuple[object, float] = (None, 0.0)
        document.edited.connect(self._notice)

    def write(self, text: str, box: object = None) -> None:
        last, when = self._typing
        going_on = box is not None and box is last and time.monotonic() - when < _PAUSE_SECONDS
        self._writing, self._typing = True, (box, time.monotonic())
        try:
            self.document.set_text(text, join=going_on and self.document.qt.isModified())
        finally:
            self._writing = False

    def travel(self, back: bool) -> int | None:
        """Undo or redo, and return the offset of what changed."""
        before = self.document.text
        if back:
            self.document.qt.undo()
        else:
            self.document.qt.redo()
        return None if self.document.text == before else change_between(before, self.document.text).new_end

    def _notice(self) -> None:
        if not self._writing:
            self._typing = (None, 0.0)
            self.changed.emit()


class Editing(Writer):
    """`persona` has the cards and rows that the form shows. Typing never rearranges them; `settle` does.

    `reshaped` carries the card and row that should get the focus (row -1 is the heading), or None.
    """

    reshaped = Signal(object)
    written = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(document, parent)
        self._persona = parse(document.text)
        self._typed = False

    @property
    def persona(self) -> Persona:
        if self._persona.text != self.document.text:
            self._persona, self._typed = parse(self.document.text), False
        return self._persona

    def type(self, persona: Persona, box: object) -> None:
        self._persona, self._typed = persona, True
        self.write(persona.text, box)
        self.written.emit()

    def rearrange(self, persona: Persona, focus: tuple[int, int] | None = None) -> None:
        self._persona = persona
        self.write(persona.text)
        self.reshaped.emit(focus)
        self.written.emit()

    def settle(self, focus: tuple[int, int] | None) -> None:
        """Give headings and items that were typed into a box their own cards and rows."""
        old, offset = self.persona, None
        if not self._typed:
            return
        if focus:
            card = old.cards[focus[0]]
            if not (card.rows[focus[1]].value if focus[1] >= 0 else card.title):
                return  # a row that was just added exists only in the form until it has text
            before = len(card.heading) + sum(len(row.text) for row in card.rows[: focus[1]]) if focus[1] >= 0 else 0
            offset = old.span(focus[0])[0] + before
        new, self._typed = parse(old.text), False
        if _shape(new) != _shape(old):
            self._persona = new
            self.reshaped.emit(None if offset is None else new.row_at(offset))


def _shape(persona: Persona) -> list[object]:
    return [persona.head, *((card.level, [(row.kind, row.label) for row in card.rows]) for card in persona.cards)]


def takes_undo_key(event: QEvent, travel: Callable[[bool], object]) -> bool:
    """Whether the event is the undo or redo key, which a form then takes before the window's shortcut does."""
    if (back := undo_direction(event)) is None:
        return False
    if event.type() == QEvent.Type.KeyPress:
        travel(back)
    event.accept()
    return True


def undo_direction(event: QEvent) -> bool | None:
    """True for the undo key, False for the redo key, None for any other event."""
    if isinstance(event, QKeyEvent) and event.type() != QEvent.Type.KeyRelease:
        if event.matches(QKeySequence.StandardKey.Undo):
            return True
        redo = QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")
        if event.matches(QKeySequence.StandardKey.Redo) or QKeySequence(event.keyCombination()) in redo:
            return False
    return None
