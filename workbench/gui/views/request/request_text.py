"""The request's text: its parts under their headings, or its JSON."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QApplication, QFrame, QPlainTextEdit

from workbench.gui import theme
from workbench.gui.widgets.ink import ink
from workbench.i18n import tr, trn
from workbench.providers.request_parts import Part

# Laying out more would hold up the window. Copy and Export always take all of it.
_MOST_CHARS = 200_000


class RequestText(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Request"))
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.document().setDocumentMargin(10)

    def show_parts(self, parts: Sequence[Part], tokens: Sequence[int], boundaries: bool) -> None:
        cursor, place = self._restart(QApplication.font())
        for index, part in enumerate(parts):
            if index:
                self._line(cursor, "")
            self._line(cursor, f" {part.title}", "text", "selected", bold=True)
            if tokens:
                cursor.insertText("   " + trn("{n} token", "{n} tokens", tokens[index]), ink("muted"))
            self._line(cursor, _shortened(part.text))
            if part.cached and boundaries:
                self._line(cursor, "⎯⎯ " + tr("cache boundary") + " ⎯⎯", "accent")
        self._finish(cursor, place)

    def show_json(self, text: str) -> None:
        cursor, place = self._restart(theme.mono_font())
        for number, line in enumerate(_shortened(text).split("\n")):
            key, colon, rest = line.partition('": ')
            keyed = bool(colon) and key.count('"') == 1
            cursor.insertText(
                "\n" * bool(number) + (f'{key}"' if keyed else line), ink("syntax_key" if keyed else "text")
            )
            if keyed:
                cursor.insertText(f": {rest}", ink("text"))
        self._finish(cursor, place)

    def _restart(self, font: QFont) -> tuple[QTextCursor, int]:
        place = self.verticalScrollBar().value()
        self.clear()
        self.setFont(font)
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        return cursor, place

    def _finish(self, cursor: QTextCursor, place: int) -> None:
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(place)

    def _line(self, cursor: QTextCursor, text: str, token: str = "text", band: str = "", bold: bool = False) -> None:
        block = QTextBlockFormat()
        if band:
            block.setBackground(theme.colour(band))
        if cursor.position():
            cursor.insertBlock(block)
        cursor.setBlockFormat(block)
        cursor.insertText(text, ink(token, bold=bold))


def _shortened(text: str) -> str:
    if len(text) <= _MOST_CHARS:
        return text
    rest = tr("… and {count:,} more characters, which Copy and Export include.", count=len(text) - _MOST_CHARS)
    return f"{text[:_MOST_CHARS]}\n{rest}"
