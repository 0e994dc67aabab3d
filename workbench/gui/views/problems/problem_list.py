"""The list of problems: wrapped rows whose last line holds the place and the links."""

from html import escape

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QTextDocument
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workbench.checks.report import Problem, Report
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.services.problem_actions import fix_label
from workbench.i18n import mark, tr

Index = QModelIndex | QPersistentModelIndex

ICONS = {"error": "error", "warning": "warning", "hint": "info"}
_SEVERITY_NAMES = {"error": mark("Error"), "warning": mark("Warning"), "hint": mark("Hint")}
_LEFT, _RIGHT, _ABOVE, _ICON = 34, 10, 5, 15
_TOP = QModelIndex()


class _Rows(QAbstractListModel):
    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.report = Report()
        self.problems: list[Problem] = []

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.problems)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        problem = self.problems[index.row()]
        severity = tr(_SEVERITY_NAMES[problem.finding.severity])
        return f"{severity}: {problem.finding} {self.report.extent(problem)}".strip()


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: "ProblemList") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, round(self._view.document(index.row()).size().height()) + 2 * _ABOVE)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area, severity = option.rect, self._view.problems[index.row()].finding.severity
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, theme.colour("selected" if self._view.hasFocus() else "hover"))
        middle = area.top() + _ABOVE + (option.fontMetrics.height() - _ICON + 1) // 2
        theme.icon(ICONS[severity], severity).paint(painter, QRect(area.left() + 12, middle, _ICON, _ICON))
        painter.translate(area.left() + _LEFT, area.top() + _ABOVE)
        self._view.document(index.row()).drawContents(painter)
        painter.restore()


class ProblemList(QListView):
    """`chosen` carries a problem, the link that was pressed (`fix`, `silence`, `cases`, `open` or `peek`) and where."""

    chosen = Signal(object, str, QPoint)

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._rows = _Rows(self)
        self._documents: dict[int, QTextDocument] = {}
        self.setObjectName("problems")
        self.setAccessibleName(tr("Problems"))
        self.setModel(self._rows)
        self.setItemDelegate(_Delegate(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setWordWrap(True)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setBatchSize(40)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)
        theme.signals.changed.connect(self._restyle)

    @property
    def problems(self) -> list[Problem]:
        return self._rows.problems

    @property
    def current(self) -> Problem | None:
        return self.problems[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def show_problems(self, report: Report, problems: list[Problem]) -> None:
        """The current row and the scrolling stay, so that a list can be worked through from the top."""
        if problems == self.problems and [*map(report.extent, problems)] == [*map(self._rows.report.extent, problems)]:
            self._rows.report = report
            return
        current, row, scrolled = self.current, self.currentIndex().row(), self.verticalScrollBar().value()
        self._rows.beginResetModel()
        self._rows.report, self._rows.problems = report, problems
        self._documents.clear()
        self._rows.endResetModel()
        if current and problems:
            self.select_row(problems.index(current) if current in problems else min(row, len(problems) - 1))
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def select_row(self, row: int) -> None:
        self.setCurrentIndex(self._rows.index(row))

    def document(self, row: int) -> QTextDocument:
        if row not in self._documents:
            document = self._documents[row] = QTextDocument()
            document.setDocumentMargin(0)
            document.setDefaultFont(self.font())
            document.setHtml(self._markup(self.problems[row]))
        document, width = self._documents[row], max(120, self.viewport().width() - _LEFT - _RIGHT)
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

    def _markup(self, problem: Problem) -> str:
        finding, extent = problem.finding, self._rows.report.extent(problem)
        place = self._model.project.label(finding.file) + (f":{finding.line}" if finding.line else "")
        details = (
            finding.file and _run(place, "muted", "open"),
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
