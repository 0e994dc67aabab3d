"""One open file: its exact text in a QTextDocument, with one undo history."""

import re
from collections.abc import Iterable
from itertools import chain

from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QTextBlock, QTextCursor, QTextDocument
from PySide6.QtWidgets import QPlainTextDocumentLayout

from workbench import limits
from workbench.files.decoding import TextFile
from workbench.files.text_changes import Change, change_between, differences
from workbench.gui.widgets.positions import Positions, qt_length, raw_text

# Qt takes the first three for the end of a block, the next two for a byte order mark, and the last for an end.
_UNSAFE = "\u2029\ufdd0\ufdd1\ufeff\ufffe\0"
_HALF = re.compile("[\ud800-\udfff\ufffd]")  # of a surrogate pair, or what stands for one
_LINE_END = re.compile(r"\r\n?")


class _NoLayout(QPlainTextDocumentLayout):
    """Qt lays a line out at each edit and each move of a cursor, even if no editor shows it."""

    def blockBoundingRect(self, block: QTextBlock) -> QRectF:
        return QRectF()

    def documentChanged(self, start: int, removed: int, added: int) -> None:
        pass


class Document(QObject):
    """Offsets are code points of `text`. Never read `qt` with `toPlainText`, which changes characters.

    `base` is the file as it was last read or saved. `exists` says that it is on disk now. `conflict` is what
    another program has written there under unsaved edits. `unlocked` lifts the manifest's lock until the
    window closes. `change` is the latest edit, and `replacing` holds during one that wasn't typed in an editor.
    """

    edited = Signal()
    state_changed = Signal()

    def __init__(self, path: str, file: TextFile | None, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.path = path
        self.base = file or TextFile("")
        self.exists = file is not None
        self.conflict: TextFile | None = None
        self.unlocked = False
        self.change = Change(0, 0, 0)
        self.replacing = False
        self._text = self._announced = self.base.text
        self._positions: Positions | None = None
        self._stand_ins: dict[str, str] = {}
        self.qt = QTextDocument(self)
        self.held_back = _has_long_line(self._text)  # editors don't show it until the user asks
        self.qt.setDocumentLayout(_NoLayout(self.qt) if self.held_back else QPlainTextDocumentLayout(self.qt))
        self.qt.setPlainText(self.shown(self._text))
        self.qt.setModified(False)
        # Qt moves cursors between these two signals, and lays the text out.
        self.qt.contentsChange.connect(self._read_back)
        self.qt.contentsChanged.connect(self._announce)

    @property
    def text(self) -> str:
        return self._text

    @property
    def dirty(self) -> bool:
        return self._text != self.base.text

    @property
    def file(self) -> TextFile:
        """What a save would write."""
        return self.base.edited(self._text)

    @property
    def positions(self) -> Positions:
        if self._positions is None:
            self._positions = Positions(self._text)
        return self._positions

    def show_anyway(self) -> None:
        self.held_back = False
        self.qt.setDocumentLayout(QPlainTextDocumentLayout(self.qt))
        self.state_changed.emit()

    def cursor(self, start: int, end: int | None = None) -> QTextCursor:
        """A cursor at `start`, or one that selects `start:end`."""
        cursor = QTextCursor(self.qt)
        cursor.setPosition(self.positions.to_qt(start))
        if end is not None:
            cursor.setPosition(self.positions.to_qt(end), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def replace(self, start: int, end: int, text: str, *, join: bool = False) -> None:
        """One undo step. With `join` it becomes part of the step before, as when typing in a form."""
        self.replace_all([(start, end, text)], join=join)

    def replace_all(self, changes: Iterable[tuple[int, int, str]], *, join: bool = False) -> None:
        """Changes that don't overlap, all in offsets of the present text, as one undo step."""
        positions, cursor = self.positions, QTextCursor(self.qt)
        ordered = sorted(changes, key=lambda change: change[:2])
        if not ordered:
            return
        # Undo returns the editor's cursor to where this one stands when the step begins.
        cursor.setPosition(positions.to_qt(ordered[0][0]))
        if join:
            cursor.joinPreviousEditBlock()
        else:
            cursor.beginEditBlock()
        for start, end, text in reversed(ordered):
            cursor.setPosition(positions.to_qt(start))
            cursor.setPosition(positions.to_qt(end), QTextCursor.MoveMode.KeepAnchor)
            cursor.insertText(self.shown(text))
        self.replacing = True
        cursor.endEditBlock()
        self.replacing = False

    def set_text(self, text: str, *, join: bool = False) -> None:
        """Change only the stretches that differ, so that cursors and scrolling stay. It can be undone."""
        self.replace_all(differences(self._text, text), join=join)

    def rebase(self, file: TextFile) -> None:
        """Take `file` as what is on disk. The text stays as it is."""
        self.base, self.exists, self.conflict = file, True, None
        # This also ends the undo step, so that undoing can return to the saved text.
        self.qt.setModified(self.dirty)
        self.state_changed.emit()

    def shown(self, text: str) -> str:
        """`text` as `qt` has to hold it: each character that Qt would change has a stand-in of the same width."""
        text = _LINE_END.sub("\n", text)
        found = [character for character in (*_UNSAFE, *self._stand_ins.values()) if character in text]
        for character in found:
            if character not in self._stand_ins:
                taken = {*self._text, *text, *self._stand_ins, *self._stand_ins.values()}
                spare = map(chr, chain(range(0xFDE0, 0xFDF0), range(0xE000, 0xF900)))
                self._stand_ins[character] = next((free for free in spare if free not in taken), character)
        return text.translate(str.maketrans(self._stand_ins)) if found else text

    def _read_back(self, position: int, removed: int, added: int) -> None:
        old, positions = self._text, self.positions
        start, end, text = self._changed_stretch(position, removed, added) or (0, len(old), raw_text(self.qt))
        if self._stand_ins:
            originals = {stand_in: character for character, stand_in in self._stand_ins.items()}
            text = re.sub(f"[{''.join(originals)}]", lambda match: originals[match[0]], text)
        # An input method's unfinished text also counts as a change to Qt.
        if text != old[start:end]:
            self._text, self._positions = "".join((old[:start], text, old[end:])), positions.replaced(start, end, text)

    def _changed_stretch(self, position: int, removed: int, added: int) -> tuple[int, int, str] | None:
        """None where Qt's account of the change splits a character, or passes the end of the text."""
        positions = self.positions
        start, end = positions.from_qt(position), positions.from_qt(position + removed)
        if (positions.to_qt(start), positions.to_qt(end)) != (position, position + removed):
            return None
        if positions.to_qt(len(self._text)) - removed + added != self.qt.characterCount() - 1:
            return None
        cursor = QTextCursor(self.qt)
        cursor.setPosition(position)
        cursor.setPosition(position + added, QTextCursor.MoveMode.KeepAnchor)
        text = cursor.selectedText().replace("\u2029", "\n")
        return (start, end, text) if qt_length(text) == added and not _HALF.search(text) else None

    def _announce(self) -> None:
        if self._text != self._announced:
            before, self._announced = self._announced, self._text
            self.change = change_between(before, self._text)
            self.edited.emit()
            if self.dirty != (before != self.base.text):
                self.state_changed.emit()


def _has_long_line(text: str) -> bool:
    return max(map(len, text.encode("utf-8", "surrogatepass").split(b"\n"))) > limits.EDITOR_LINE_BYTES
