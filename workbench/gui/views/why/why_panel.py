"""The Why tab: asks about a name or the cursor's line, and asks again whenever the prompt changes."""

from PySide6.QtCore import QEvent, QObject, QStringListModel, Qt
from PySide6.QtWidgets import QCheckBox, QCompleter, QScrollArea, QWidget

from workbench import jobs
from workbench.errors import UsageError, WorkbenchError
from workbench.gui.core.live_query import LiveQuery
from workbench.gui.core.window_model import Model
from workbench.gui.views.why.answer_view import AnswerView
from workbench.gui.views.why.feature import cursor_request
from workbench.gui.widgets.styling import column, row, styled
from workbench.gui.widgets.text_fields import text_field
from workbench.gui.widgets.timers import timer
from workbench.i18n import tr
from workbench.why.answers import Explanation, Question

_FOLLOW_MS = 150
_WAITING_MS = 250


class WhyPanel(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        styled(self, surface="base")
        self._model = model
        self._question: Question | None = None
        self._answered: Question | None = None
        self.field = text_field(tr("What to explain"), hint=tr("A file, slot, skill, tool or layer, or file:line"))
        self._names = QStringListModel(self)
        completer = QCompleter(self._names, self)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.field.setCompleter(completer)
        self.field.installEventFilter(self)
        self.follow = QCheckBox(tr("Follow the cursor"))
        self.follow.setChecked(True)
        self.answer = AnswerView(model)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setAccessibleName(tr("Why"))
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(self.answer)
        column(self, scroll).insertLayout(0, row(None, self.field, self.follow, margins=(12, 6, 12, 2)))
        self.setFocusProxy(self.field)

        self._waiting = timer(self, _WAITING_MS, self._say_working)
        self._moved = timer(self, _FOLLOW_MS, self._follow_cursor)
        self.field.returnPressed.connect(self._ask_typed)
        completer.activated.connect(lambda name: model.show("why", Question(name)))
        self.follow.toggled.connect(self._follow_cursor)
        model.cursor_changed.connect(self._moved.start)
        self._query = LiveQuery(
            model, self, self._ask, model.selection_changed, model.settled, on_show=self._follow_cursor
        )
        model.commands.bind("why.ask", self._focus_field)
        self._ask()

    def handle_request(self, request: Question) -> None:
        self.follow.blockSignals(True)
        self.follow.setChecked(not request.name and request == cursor_request(self._model))
        self.follow.blockSignals(False)
        self._put(request)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            model = self._model
            lane, asked, done = model.lanes.background, (model.tree(), model.selection), self._names.setStringList
            # A fault is left for the answer to report.
            lane.run("why-names", jobs.names_to_ask, *asked, done=done, failed=lambda _error: None, owner=self)
        return False

    def _focus_field(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def _ask_typed(self) -> None:
        self._model.show("why", Question(self.field.text().strip()))

    def _follow_cursor(self) -> None:
        if self.follow.isChecked() and self.isVisible():
            self._put(cursor_request(self._model))

    def _put(self, request: Question) -> None:
        label = self._model.project.label(request.name or request.file)
        self.field.setText(f"{label}:{request.line}" if request.line else label)
        if request != self._question:
            self._question = request if label else None
            self._query.refresh()

    def _ask(self) -> None:
        model = self._model
        if self._question is None:
            self._query.cancel()
            self._waiting.stop()
            self._answered = None
            self.answer.show_message(
                tr("Nothing asked yet"),
                tr("Type a name above, put the cursor on a line of a file, or right-click a layer."),
            )
        else:
            asked = model.tree(), model.selection, self._question
            # An answer to the same question stays while it is brought up to date; one to another would mislead.
            if self._question != self._answered:
                self._waiting.start(0 if self.answer.explanation is None else _WAITING_MS)
            self._query.run(jobs.explain, *asked, done=self._show, failed=self._fail)

    def _say_working(self) -> None:
        self._answered = None
        self.answer.show_message(tr("Working…"), tr("Finding out about {name}.", name=self.field.text()))

    def _show(self, answer: Explanation) -> None:
        self._waiting.stop()
        self._answered = self._question
        self.answer.show_answer(answer)

    def _fail(self, error: WorkbenchError) -> None:
        self._waiting.stop()
        self._answered = self._question
        title = tr("Not found") if isinstance(error, UsageError) else tr("The prompt can't be rendered")
        self.answer.show_message(title, str(error))
