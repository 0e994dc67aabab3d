"""Colours the lines that are in view, and no others, so that neither opening nor typing grows with the file."""

import time

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QTextBlock, QTextCharFormat, QTextLayout

from workbench.editing.line_lexer import State, language_of, lex_line, state_after
from workbench.gui import theme
from workbench.gui.core.document import Document
from workbench.gui.core.window_model import Model
from workbench.gui.panes.editor.marks import Marks
from workbench.gui.widgets.positions import Positions

SLICE_SECONDS = 0.012
_DIMMED = 0.55
_CUT = "cut"

_Stretch = tuple[int, int, str]


class Colouring(QObject):
    """One for each document, shared by the editors that show it. `changed` asks them to paint again."""

    changed = Signal()

    def __init__(self, model: Model, document: Document) -> None:
        super().__init__(document)
        self._model, self._document = model, document
        self.language = language_of(document.path, model.project)
        self.marks = Marks(model, document)
        self._states = [State()]
        self._generation = 0
        self._lines = document.qt.blockCount()
        self.only_edited: QTextBlock | None = None  # the line of the last edit, if no other needs new colours
        document.edited.connect(self._forget_states)
        self.marks.changed.connect(self.changed)
        model.project_changed.connect(self._take_language)
        model.documents.renamed.connect(self._take_language)
        theme.signals.changed.connect(self._start_afresh)

    def state_at(self, line: int, deadline: float = float("inf")) -> State | None:
        """The lexer's state at the start of a line, or None if the lines above it take until after `deadline`."""
        states = self._states
        if line >= len(states):
            block = self._document.qt.findBlockByNumber(len(states) - 1)
            while line >= len(states):
                states.append(state_after(block.text(), states[-1], self.language))
                block = block.next()
                if len(states) % 256 == 0 and time.monotonic() > deadline:
                    return None
        return states[line]

    def colour(self, block: QTextBlock, deadline: float) -> bool:
        """Bring one line's colours up to date. False if that has to wait for another turn."""
        state = self.state_at(block.blockNumber(), deadline)
        if state is None:
            return False
        text = block.text()
        start = self._document.positions.from_qt(block.position())
        end = start + len(text)

        def in_line(low: int, high: int, kind: str = "") -> _Stretch:
            return max(low, start) - start, min(high, end) - start, kind

        marks = self.marks
        dimmed = [in_line(*span) for span in marks.left_out_in(start, end)]
        dimmed += [in_line(cut.start, cut.end, _CUT) for cut in marks.cuts_in(start, end)]
        # Text that is struck through can't be read with a wave under it too.
        waved = (mark for mark in marks.marks_in(start, end) if not (mark.finding.rule == "host-cut" and dimmed))
        marked = [in_line(mark.start, mark.end, mark.finding.severity) for mark in waved]
        imports = [in_line(*span, "tag") for span in marks.imports_in(start, end)]
        signature = hash((text, state, self._generation, *dimmed, *marked, *imports)) & 0x3FFFFFFF
        # An input method keeps its underline in the same formats.
        if signature != block.userState() and not block.layout().preeditAreaText():
            block.setUserState(signature)
            ranges = _ranges(text, [*lex_line(text, state, self.language), *imports], dimmed, marked)
            # New formats make Qt repaint the whole view.
            if _spelled(ranges) != _spelled(block.layout().formats()):
                block.layout().setFormats(ranges)
                self._document.qt.markContentsDirty(block.position(), block.length())
        return True

    def _forget_states(self) -> None:
        document, states = self._document, self._states
        line = document.text.count("\n", 0, document.change.start)
        block, lines = document.qt.findBlockByNumber(line), document.qt.blockCount()
        within = lines == self._lines and "\n" not in document.text[document.change.start : document.change.new_end]
        alone = (
            within
            and line + 1 < len(states)
            and state_after(block.text(), states[line], self.language) == states[line + 1]
        )
        self._lines, self.only_edited = lines, block if alone else None
        if not alone:
            del states[line + 1 :]

    def _take_language(self) -> None:
        language = language_of(self._document.path, self._model.project)
        if language != self.language:
            self.language = language
            self._start_afresh()

    def _start_afresh(self) -> None:
        self._generation += 1
        del self._states[1:]
        self.changed.emit()


def colouring_of(model: Model, document: Document) -> Colouring:
    found = document.findChild(Colouring, options=Qt.FindChildOption.FindDirectChildrenOnly)
    return found or Colouring(model, document)


def _ranges(
    text: str, tokens: list[_Stretch], dimmed: list[_Stretch], marked: list[_Stretch]
) -> list[QTextLayout.FormatRange]:
    """Where ranges overlap, Qt lays the later over the earlier."""
    layers = [(start, end, _style(kind)) for start, end, kind in tokens]
    for low, high, why in dimmed:
        style = _style("", dim=True)
        if why == _CUT:
            style.setFontStrikeOut(True)
        layers.append((low, high, style))
        layers += [(max(start, low), min(end, high), _style(kind, dim=True)) for start, end, kind in tokens]
    layers += [(start, end, _underline(severity)) for start, end, severity in marked]
    positions, ranges = Positions(text), []
    for start, end, style in layers:
        if start < end:
            stretch = QTextLayout.FormatRange()
            stretch.start = positions.to_qt(start)
            stretch.length = positions.to_qt(end) - stretch.start
            stretch.format = style
            ranges.append(stretch)
    return ranges


def _spelled(ranges: list[QTextLayout.FormatRange]) -> list[tuple[int, int, QTextCharFormat]]:
    return [(stretch.start, stretch.length, QTextCharFormat(stretch.format)) for stretch in ranges]


def _style(kind: str, *, dim: bool = False) -> QTextCharFormat:
    style = QTextCharFormat()
    ink: QColor = theme.colour("text" if kind in ("", "strong", "emphasis") else f"syntax_{kind}")
    style.setForeground(theme.tint(ink, _DIMMED) if dim else ink)
    if kind in ("heading", "strong"):
        style.setFontWeight(QFont.Weight.Bold)
    elif kind == "emphasis":
        style.setFontItalic(True)
    return style


def _underline(severity: str) -> QTextCharFormat:
    style = QTextCharFormat()
    shapes = QTextCharFormat.UnderlineStyle
    style.setUnderlineStyle(shapes.DotLine if severity == "hint" else shapes.WaveUnderline)
    style.setUnderlineColor(theme.colour(severity))
    return style
