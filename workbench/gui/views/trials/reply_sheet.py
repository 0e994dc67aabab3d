"""Replies as text that can be selected. Nothing in a reply is read as markup."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextBlockFormat, QTextCharFormat, QTextCursor, QTextLength, QTextTableFormat
from PySide6.QtWidgets import QFrame, QTextEdit

from workbench.gui import theme
from workbench.gui.widgets.ink import ink
from workbench.i18n import tr, trn
from workbench.providers.replies import Reply, cost_text
from workbench.shortening import shortened
from workbench.trials.results import SIGNS, STATUS_NAMES, Outcome
from workbench.trials.verdicts import Verdict

TONES = {"passed": "success", "failed": "error", "error": "warning"}
# The sheet is laid out again as each reply arrives, so it holds this much at most. Export has the rest.
_MOST_REASONING_CHARS = 600
_MOST_CHARS = 30_000
_MOST_RUNS = 20


def paragraph(cursor: QTextCursor, text: str, style: QTextCharFormat, gap: int = 2) -> None:
    """Start a paragraph. Only its first line has the gap above it."""
    block = QTextBlockFormat()
    block.setTopMargin(gap)
    if cursor.block().text():
        cursor.insertBlock(block)
    cursor.insertText(text, style)


def lines(cursor: QTextCursor, text: str, style: QTextCharFormat) -> None:
    """Add to the paragraph."""
    first, *others = text.replace("\r\n", "\n").split("\n")
    cursor.insertText(first, style)
    for line in others:
        cursor.insertBlock(QTextBlockFormat())
        cursor.insertText(line, style)


def write_reply(cursor: QTextCursor, reply: Reply, verdicts: Sequence[Verdict] = ()) -> None:
    """The text with the stretches that decide the verdicts marked, then the tool calls and any fault."""
    text, position = reply.text[:_MOST_CHARS], 0
    if text.strip():
        paragraph(cursor, "", ink(), 8)
        for verdict in sorted(verdicts, key=lambda verdict: (verdict.start, verdict.held)):
            if verdict.end > (start := max(position, verdict.start)):
                lines(cursor, text[position:start], ink())
                lines(
                    cursor, text[start : verdict.end], ink(behind="added_strong" if verdict.held else "removed_strong")
                )
                position = verdict.end
        lines(cursor, text[position:].rstrip() + "…" * (len(reply.text) > _MOST_CHARS), ink())
    elif not (reply.calls or reply.fault):
        paragraph(cursor, tr("The reply is empty."), ink("muted"), 8)
    for call in reply.calls:
        paragraph(cursor, f"→ {call.name}({call.arguments[:_MOST_CHARS]})", ink("syntax_variable"), 6)
        cursor.insertText("  " + tr("not executed"), ink("muted", small=True))
    if reply.reasoning.strip():
        thought = reply.reasoning.strip()
        shown = shortened(thought, _MOST_REASONING_CHARS)
        paragraph(
            cursor, tr("Reasoning, not judged: {text}", text=" ".join(shown.split())), ink("muted", small=True), 6
        )
    if reply.fault:
        paragraph(cursor, reply.fault.message, ink("warning"), 6)


class Sheet(QTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)


class RunsSheet(Sheet):
    """A row for each run and a column for each side, so that replies stay next to each other."""

    def __init__(self) -> None:
        super().__init__(tr("Replies"))
        self.document().setDocumentMargin(0)

    def show_runs(self, sides: Sequence[Sequence[Outcome]], runs: int, missing: str) -> None:
        """`missing` stands where a run has no outcome."""
        place = self.verticalScrollBar().value()
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        layout = QTextTableFormat()
        layout.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
        layout.setColumnWidthConstraints(
            [QTextLength(QTextLength.Type.PercentageLength, 100 / len(sides))] * len(sides)
        )
        layout.setCellPadding(12)
        layout.setCellSpacing(0)
        layout.setBorder(0)
        answered = {outcome.run for side in sides for outcome in side}
        telling = {outcome.run for side in sides for outcome in side if outcome.status != "passed"}
        rows = sorted(sorted(answered, key=lambda run: (run not in telling, run))[:_MOST_RUNS]) or [0]
        table = cursor.insertTable(len(rows), len(sides), layout)
        for column, side in enumerate(sides):
            outcomes = {outcome.run: outcome for outcome in side}
            for number, run in enumerate(rows):
                cell = table.cellAt(number, column)
                edges = cell.format().toTableCellFormat()
                edges.setBottomBorderStyle(QTextTableFormat.BorderStyle.BorderStyle_Solid)
                edges.setRightBorderStyle(QTextTableFormat.BorderStyle.BorderStyle_Solid)
                edges.setBorderBrush(theme.colour("border"))
                edges.setBorder(0)
                edges.setBottomBorder(1)
                edges.setRightBorder(1 if column + 1 < len(sides) else 0)
                cell.setFormat(edges)
                if run in outcomes:
                    _write_outcome(cell.firstCursorPosition(), outcomes[run], runs > 1)
                else:
                    paragraph(cell.firstCursorPosition(), missing, ink("muted"))
        if hidden := len(answered - set(rows)):
            cursor.movePosition(QTextCursor.MoveOperation.End)
            more = trn("{n} more run is in the export.", "{n} more runs are in the export.", hidden)
            paragraph(cursor, f"   {more}", ink("muted"))
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(place)


def _write_outcome(cursor: QTextCursor, outcome: Outcome, numbered: bool) -> None:
    reply, status = outcome.reply, outcome.status
    paragraph(cursor, f"{SIGNS[status]} {tr(STATUS_NAMES[status])}", ink(TONES[status], bold=True))
    notes = (
        tr("run {number}", number=outcome.run + 1) if numbered else "",
        "" if reply.fault else cost_text(reply.input_tokens, reply.output_tokens, reply.seconds),
        tr("stored") if outcome.stored else "",
    )
    cursor.insertText("   " + " · ".join(filter(None, notes)), ink("muted", small=True))
    for verdict in outcome.verdicts:
        if not verdict.held:
            paragraph(cursor, tr("expected: {verdict}", verdict=verdict), ink("error"))
    write_reply(cursor, reply, outcome.verdicts)
