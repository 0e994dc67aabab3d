"""Gives the lines in view their fonts and colours, and no others, so that no key grows with the prompt."""

from collections.abc import Iterator

from PySide6.QtGui import QFont, QTextBlock, QTextCharFormat, QTextCursor

from workbench.editing.preview_patches import Placed
from workbench.editing.prompt_markup import Stretch, flattened, line_styles
from workbench.files.prose import fenced_blocks, is_within
from workbench.gui import theme
from workbench.gui.panes.preview.patched_text import PatchedText
from workbench.gui.widgets.positions import Positions
from workbench.templating.dialects import Dialect
from workbench.templating.syntax import syntax_of

_CHIPS = ("empty_slot", "fold")
_SIZES = {"heading1": 1.32, "heading2": 1.2, "heading3": 1.06, "tall": 1.7, "roomy": 1.3}
_SIZES |= dict.fromkeys(("code", "fenced", "tag", "divider", "cut", "built_in"), 0.88) | dict.fromkeys(_CHIPS, 0.8)
_INKS = {"sign": "faint", "number": "muted", "tag": "syntax_markup", "cut": "warning", "empty_slot": "warning"}
_INKS |= {"built_in": "muted", "fold": "muted", "cut_text": "muted", "link": "accent", "unrendered": "warning"}
_BOLD = ("heading1", "heading2", "heading3", "strong", "divider")

_Formats = list[tuple[int, int, QTextCharFormat]]


class LineStyling:
    """Styles are formats of the document, so they move along with a patch, and most keys need no new ones."""

    def __init__(self, view: PatchedText) -> None:
        self._view = view
        self._formats: dict[tuple[str, ...], QTextCharFormat] = {}
        self._generation = 0
        self._unrendered: Dialect | None = None
        self.fences: list[tuple[int, int]] = []  # in offsets of the exact text

    def take_theme(self) -> None:
        self._formats.clear()
        self._generation += 1

    def mark_tags_of(self, dialect: Dialect | None) -> None:
        """For a dialect that isn't rendered, whose tags stand in the text as they are written."""
        if dialect != self._unrendered:
            self._unrendered = dialect
            self._generation += 1

    def take_text(self) -> None:
        """A fence ends with its message, and those in text that was cut don't count."""
        shown, self.fences = self._view.shown, []
        if "`" in shown.exact or "~" in shown.exact:
            starts = [mark.offset for mark in shown.marks if mark.kind == "divider"] or [0]
            for start, end in zip(starts, [*starts[1:], shown.size], strict=True):
                self.fences += [(start + low, start + high) for low, high in fenced_blocks(shown.exact[start:end])]

    def style(self, blocks: Iterator[tuple[QTextBlock, int, int]]) -> bool:
        """Whether any got new formats. Each comes with its range of the shown text."""
        shown, changes = self._view.shown, []
        for block, start, end in blocks:
            fenced = bool(self.fences) and is_within(self.fences, shown.to_exact(start))
            text, marks = shown.text[start:end], _mark_styles(shown.marks_in(start, end), start, end)
            signature = hash((text, fenced, self._generation, *marks)) & 0x3FFFFFFF
            if signature != block.userState():
                block.setUserState(signature)
                own_line = marks and marks[0][2] not in _CHIPS
                words = text[: next((low for low, _, kind in marks if kind == "fold"), None)]
                styles = [] if own_line else line_styles(words, fenced) + self._unrendered_tags(words)
                wanted = self._formats_of(text, styles + marks)
                present = [(run.start, run.length, QTextCharFormat(run.format)) for run in block.textFormats()]
                if missing := _missing(wanted, present):
                    changes.append((block.position(), missing))
        if changes:  # as one edit, so that Qt lays each block out once
            cursor = QTextCursor(self._view.document())
            cursor.beginEditBlock()
            for position, formats in changes:
                for start, length, style in formats:
                    cursor.setPosition(position + start)
                    cursor.setPosition(position + start + length, QTextCursor.MoveMode.KeepAnchor)
                    cursor.setCharFormat(style)
            cursor.endEditBlock()
        return bool(changes)

    def _unrendered_tags(self, line: str) -> list[Stretch]:
        tags = syntax_of(self._unrendered).tags_in(line, "")[0] if self._unrendered else []
        return [(tag.start, tag.end, "unrendered") for tag in tags]

    def _formats_of(self, text: str, stretches: list[Stretch]) -> _Formats:
        positions, formats = Positions(text), _Formats()
        for start, end, styles in flattened(stretches, len(text)):
            if styles not in self._formats:
                self._formats[styles] = _format(styles, self._view.font())
            low, high = positions.to_qt(start), positions.to_qt(end)
            if formats and formats[-1][2] == self._formats[styles]:
                low = formats.pop()[0]
            formats.append((low, high - low, self._formats[styles]))
        return formats


def _missing(wanted: _Formats, present: _Formats) -> _Formats:
    """New text has one format throughout, which is already right for most of its runs."""
    if len(present) == 1:
        return [run for run in wanted if run[2] != present[0][2]]
    return [] if wanted == present else wanted


def _mark_styles(marks: list[Placed], start: int, end: int) -> list[Stretch]:
    styles: list[Stretch] = []
    for low, high, mark in marks:
        low, high = max(low, start) - start, min(high, end) - start
        styles.append((low, high, mark.kind))
        if mark.link:
            styles.append((high - mark.link - 1, high - 1, "link"))
        # A plain text widget can't space its lines, but one large space makes its line taller.
        if mark.kind in ("divider", "cut", "built_in"):
            styles.append((high - 1, high, "tall" if mark.kind == "divider" else "roomy"))
    return styles


def _format(styles: tuple[str, ...], font: QFont) -> QTextCharFormat:
    style = QTextCharFormat()
    for name in styles[-1:] if styles and styles[-1] in _CHIPS else styles:
        if name in _SIZES:
            style.setFontPointSize(font.pointSizeF() * _SIZES[name])
        if name in _INKS:
            style.setForeground(theme.colour(_INKS[name]))
        if name in _BOLD:
            style.setFontWeight(QFont.Weight.Bold)
        elif name == "sign":
            style.setFontWeight(QFont.Weight.Normal)
        elif name == "emphasis":
            style.setFontItalic(True)
        elif name == "cut_text":
            style.setFontStrikeOut(True)
        elif name in ("code", "fenced", "tag"):
            style.setFontFamilies([theme.mono_font().family()])
        if name == "code":
            style.setBackground(theme.colour("hover"))
        elif name == "unrendered":
            style.setBackground(theme.colour("warning_bg"))
    return style
