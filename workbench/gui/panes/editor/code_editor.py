"""The code editor's keys and mouse: indenting, completing, following includes, and explaining marks."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QFocusEvent, QHelpEvent, QInputMethodEvent, QKeyEvent, QMouseEvent, QTextCursor
from PySide6.QtWidgets import QTextEdit, QToolTip

from workbench.editing import line_edits
from workbench.editing.import_edits import import_link
from workbench.editing.links import Link, link_at
from workbench.editing.text_search import Match
from workbench.files.lines import line_start
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.panes.editor.completer import Completer
from workbench.gui.panes.editor.surface import Surface
from workbench.gui.widgets.dialogs import ask
from workbench.gui.widgets.labels import tooltip
from workbench.i18n import tr

_CONTROL = Qt.KeyboardModifier.ControlModifier
_MOST_EXPLAINED = 5

_LIT_EACH_WAY = 200


class CodeEditor(Surface):
    """It reports its cursor to the model, so that the preview lights up what the cursor is on."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.completer = Completer(model, self)
        self._layers: dict[str, list[QTextEdit.ExtraSelection]] = {}
        self._following = False
        self.viewport().setMouseTracking(True)
        self.cursorPositionChanged.connect(self.report_cursor)
        self.selectionChanged.connect(self.report_cursor)
        self.cursorPositionChanged.connect(self.completer.hide)
        self.verticalScrollBar().valueChanged.connect(self.completer.hide)
        self.text_changed.connect(self.completer.hide)
        self.gutter.hovered.connect(self._explain_line)

    def report_cursor(self) -> None:
        if self.shown and not self.shown.replacing:
            self.model.set_cursor(self.shown.path, *self.selection())

    def set_layer(self, name: str, selections: list[QTextEdit.ExtraSelection]) -> None:
        """Replace one set of highlights, and keep the others."""
        if selections or self._layers.get(name):
            self._layers[name] = selections
            every = [selection for layer in self._layers.values() for selection in layer]
            self.setExtraSelections([item for item in every if item.cursor.document() is self.document()])

    def change(self, changes: line_edits.Changes) -> None:
        if self.shown and not self.isReadOnly():
            self.shown.replace_all(changes)
            self.report_cursor()

    def link(self, cursor: QTextCursor) -> Link | None:
        """The file that is named at a cursor. The link's range is in offsets of the document."""
        document, colouring, block = self.shown, self.colouring, cursor.block()
        if not document or not colouring or not (state := colouring.state_at(block.blockNumber())):
            return None
        start = document.positions.from_qt(block.position())
        column = document.positions.from_qt(cursor.position()) - start
        project, tree = self.model.project, self.model.tree()
        if link := import_link(document.text, start + column, document.path, project, tree):
            return link
        link = link_at(block.text(), column, state, colouring.language, document.path, project, tree)
        return link and link._replace(start=start + link.start, end=start + link.end)

    def follow(self, link: Link) -> None:
        def create() -> None:
            self.model.reveal(link.path)

        if link.exists:
            self.model.reveal(link.path)
        else:
            question = tr("{file} doesn't exist yet.", file=link.path)
            ask(self, tr("Open included file"), question, [(tr("Start it"), create)])

    def explanation(self, start: int, end: int) -> str:
        """What the marks on a range say."""
        if self.colouring is None:
            return ""
        marks, parts = self.colouring.marks, []
        for mark in reversed(marks.marks_in(start, end)[-_MOST_EXPLAINED:]):
            finding = mark.finding
            fix = tr("Right-click to fix: {fix}", fix=finding.fix.label) if finding.fix else ""
            parts.append("\n".join(filter(None, (f"{finding.message} [{finding.rule}]", finding.remedy, fix))))
        if marks.left_out_in(start, end):
            parts.append(tr("This branch isn't taken with the current modes and values. Right-click to ask why."))
        parts += dict.fromkeys(cut.reason for cut in marks.cuts_in(start, end))
        return "\n\n".join(parts)

    def searched_text(self) -> str | None:
        return self.shown.text if self.shown else None

    def show_matches(self, matches: Sequence[Match], nearest: int) -> None:
        selections = []
        if self.shown:
            for match in matches[max(0, nearest - _LIT_EACH_WAY) : nearest + _LIT_EACH_WAY]:
                selection = QTextEdit.ExtraSelection()
                selection.cursor = self.shown.cursor(match.start, match.end)
                selection.format.setBackground(theme.colour("match_bg"))
                selections.append(selection)
        self.set_layer("matches", selections)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.completer.take_key(event):
            return
        completing = self.completer.isVisible()
        if event.key() == Qt.Key.Key_Escape:
            event.ignore()
        elif self.isReadOnly() or not self._edit_lines(event):
            super().keyPressEvent(event)
            typed = event.text().isprintable() and event.text() and not event.modifiers() & _CONTROL
            if typed or (completing and event.key() == Qt.Key.Key_Backspace):
                self.completer.offer()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        # Qt lets an input method write wherever text can be selected.
        if self.isReadOnly():
            return
        self.textCursor().block().setUserState(-1)  # Qt replaces the line's colours while it composes
        super().inputMethodEvent(event)
        if event.preeditString():
            self.completer.hide()
        elif event.commitString():
            self.completer.offer()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if not self.completer.underMouse():
            self.completer.hide()
        super().focusOutEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._following:
            super().mouseMoveEvent(event)
        link = self._link_under(event)
        selections = []
        if link and self.shown:
            selections.append(QTextEdit.ExtraSelection())
            selections[0].cursor = self.shown.cursor(link.start, link.end)
            selections[0].format.setFontUnderline(True)
        self.set_layer("link", selections)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if link else Qt.CursorShape.IBeamCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        link = self._link_under(event) if event.button() == Qt.MouseButton.LeftButton else None
        self._following = link is not None
        if link:
            self.set_layer("link", [])
            self.follow(link)
        else:
            super().mousePressEvent(event)
            self.report_cursor()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.shown:
            offset = self.shown.positions.from_qt(self.cursorForPosition(event.pos()).position())
            QToolTip.showText(event.globalPos(), tooltip(self.explanation(offset, offset)), self)
            return True
        return super().viewportEvent(event)

    def _explain_line(self, point: QPoint, on_screen: QPoint) -> None:
        if self.shown:
            block = self.cursorForPosition(point).block()
            start = self.shown.positions.from_qt(block.position())
            QToolTip.showText(on_screen, tooltip(self.explanation(start, start + len(block.text()))), self)

    def _link_under(self, event: QMouseEvent) -> Link | None:
        return self.link(self.cursorForPosition(event.position().toPoint())) if event.modifiers() & _CONTROL else None

    def _edit_lines(self, event: QKeyEvent) -> bool:
        if self.shown is None or event.modifiers() & _CONTROL:
            return False
        text, (start, end), key = self.shown.text, self.selection(), event.key()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # Qt's own Shift+Enter would put U+2028 into the prompt.
            before = text[line_start(text, start) : start]
            self.insertPlainText("\n" + before[: len(before) - len(before.lstrip(" \t"))])
            self.ensureCursorVisible()
        elif key == Qt.Key.Key_Backtab:
            self.change(line_edits.outdent(text, start, end))
        elif key == Qt.Key.Key_Tab and "\n" in text[start:end]:
            self.change(line_edits.indent(text, start, end))
        elif key == Qt.Key.Key_Tab:
            self.insertPlainText("\t" if "\n\t" in text else line_edits.INDENT)
        else:
            return False
        return True
