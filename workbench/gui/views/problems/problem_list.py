"""The list of problems: wrapped rows whose last line holds the place and the links."""

from html import escape
from typing import cast

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QTextDocument
from PySide6.QtWidgets import QFrame, QListView

from workbench.checks.report import Problem, Report
from workbench.findings import Finding
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.services.problem_actions import fix_label
from workbench.gui.widgets.item_list import Entry, EntryList
from workbench.i18n import mark, tr

ICONS = {"error": "error", "warning": "warning", "hint": "info"}
_SEVERITY_NAMES = {"error": mark("Error"), "warning": mark("Warning"), "hint": mark("Hint")}
_BATCH = 40
_LEFT, _RIGHT, _ABOVE, _ICON = 34, 10, 5, 15


class ProblemList(EntryList):
    """`chosen` carries a problem, the link that was pressed (`fix`, `silence`, `cases`, `open` or `peek`) and where."""

    chosen = Signal(object, str, QPoint)

    def __init__(self, model: Model) -> None:
        super().__init__(tr("Problems"))
        self._model = model
        self._documents: dict[Entry, QTextDocument] = {}
        self._folded: set[Finding] = set()
        self.setObjectName("problems")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWordWrap(True)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setBatchSize(_BATCH)
        theme.signals.changed.connect(self._restyle)

    @property
    def problems(self) -> list[Problem]:
        return [entry.subject for entry in self.entries]

    @property
    def current(self) -> Problem | None:
        return cast("Problem | None", self.subject)

    def show_problems(self, report: Report, problems: list[Problem]) -> None:
        """Where the current problem is gone, the next takes its place, so a list can be worked through from the top."""
        self._folded = {problem.finding for problem in report.folded}
        entries = [
            Entry(f"{tr(_SEVERITY_NAMES[each.finding.severity])}: {each.finding}", report.extent(each), subject=each)
            for each in problems
        ]
        if entries != self.entries:
            current, row = self.current, self.currentRow()
            self._documents.clear()
            # The scrolling can only be kept as far as the first batch is laid out.
            self.setBatchSize(max(0, self.indexAt(QPoint(0, 0)).row()) + _BATCH)
            self.show_entries(entries)
            if current:
                self.setCurrentRow(problems.index(current) if current in problems else min(row, len(problems) - 1))

    def row_height(self, row: int) -> int:
        return round(self.document(row).size().height()) + 2 * _ABOVE

    def paint_row(self, painter: QPainter, area: QRect, row: int) -> None:
        finding = self.entries[row].subject.finding
        tone = "muted" if finding in self._folded else finding.severity
        middle = area.top() + _ABOVE + (self.fontMetrics().height() - _ICON + 1) // 2
        theme.icon(ICONS[finding.severity], tone).paint(painter, QRect(area.left() + 12, middle, _ICON, _ICON))
        painter.translate(area.left() + _LEFT, area.top() + _ABOVE)
        self.document(row).drawContents(painter)

    def document(self, row: int) -> QTextDocument:
        if (entry := self.entries[row]) not in self._documents:
            document = self._documents[entry] = QTextDocument()
            document.setDocumentMargin(0)
            document.setDefaultFont(self.font())
            document.setHtml(self._markup(entry.subject.finding, entry.figure))
        document, width = self._documents[entry], max(120, self.viewport().width() - _LEFT - _RIGHT)
        if document.textWidth() != width:
            document.setTextWidth(width)
        return document

    def link_at(self, point: QPoint) -> str:
        index = self.indexAt(point)
        if not index.isValid():
            return ""
        inside = point - self.visualRect(index).topLeft() - QPoint(_LEFT, _ABOVE)
        return self.document(index.row()).documentLayout().anchorAt(inside.toPointF())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        on_link = self.link_at(event.position().toPoint())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if on_link else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and self.current and self.indexAt(point) == self.currentIndex():
            self.chosen.emit(self.current, self.link_at(point) or "peek", event.globalPosition().toPoint())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        links: dict[int, str] = {Qt.Key.Key_Return: "open", Qt.Key.Key_Enter: "open", Qt.Key.Key_Space: "peek"}
        if event.key() in links and self.current:
            self.chosen.emit(self.current, links[event.key()], QPoint())
        else:
            super().keyPressEvent(event)

    def _restyle(self) -> None:
        self._documents.clear()
        self.scheduleDelayedItemsLayout()

    def _markup(self, finding: Finding, extent: str) -> str:
        place = self._model.project.label(finding.file) + (f":{finding.line}" if finding.line else "")
        details = (
            finding.file and _run(place, "muted", "open"),
            finding in self._folded and _run(tr("no prompt reads this file"), "muted"),
            extent and _run(extent, "accent", "cases"),
            fix_label(finding) and f"<b>{_run(fix_label(finding), 'accent', 'fix')}</b>",
            finding.severity != "error" and _run(tr("Silence…"), "accent", "silence"),
            _run(finding.rule, "muted"),
        )
        words = f"{_run(finding.message, 'text')} {_run(finding.remedy, 'muted')}"
        return f"{words}<br>{_run('  ·  ', 'faint').join(part for part in details if part)}"


def _run(text: str, token: str, link: str = "") -> str:
    style = f"color: {theme.colour(token).name()}; text-decoration: none; white-space: pre-wrap"
    return (
        f'<a href="{link}" style="{style}">{escape(text)}</a>'
        if link
        else f'<span style="{style}">{escape(text)}</span>'
    )
