"""Try it: send the previewed request with a message, and watch the reply arrive."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtGui import QShowEvent, QTextCursor
from PySide6.QtWidgets import QCheckBox, QWidget

from workbench import jobs
from workbench.errors import WorkbenchError
from workbench.gui import theme
from workbench.gui.core.navigation import Notice
from workbench.gui.core.window_model import Model
from workbench.gui.views.trials.endpoint_bar import EndpointBar
from workbench.gui.views.trials.reply_sheet import Sheet, lines, paragraph, write_reply
from workbench.gui.widgets.buttons import Button, LinkButton
from workbench.gui.widgets.empty import EmptyState
from workbench.gui.widgets.ink import ink
from workbench.gui.widgets.labels import ElidedLabel
from workbench.gui.widgets.styling import column, row, stacked, styled
from workbench.gui.widgets.text_fields import MessageField
from workbench.i18n import tr, trn
from workbench.model import choices
from workbench.providers.endpoints import Endpoint
from workbench.providers.replies import Event, Fault, Finished, Piece, Reply, cost_text
from workbench.trials import edit_trials
from workbench.trials.reply_store import ReplyStore
from workbench.trials.run_plan import Request, Side
from workbench.trials.runner import Runner
from workbench.trials.specs import Spec

_KEPT_EXCHANGES = 30


@dataclass
class _Exchange:
    """`reply` is None while it streams into `text`. `spec` makes the same request again."""

    spec: Spec
    endpoint: Endpoint
    request: Request | None = None
    text: str = ""
    reply: Reply | None = None
    kept: bool = False

    @property
    def whole(self) -> bool:
        return self.reply is not None and self.reply.fault is None


class TryPage(QWidget):
    def __init__(self, model: Model, endpoint_bar: EndpointBar, show_trial: Callable[[str], None]) -> None:
        super().__init__()
        self._model, self._endpoint_bar, self._show_trial = model, endpoint_bar, show_trial
        self._runner = Runner()
        self._lane = model.lanes.new_lane()
        self._exchanges: list[_Exchange] = []
        self._sheet = Sheet(tr("Conversation"))
        self._sheet.document().setDocumentMargin(16)
        hint = tr("The request that the preview shows is sent with your message. Nothing is sent until you press Send.")
        self._stack = stacked(EmptyState(tr("See what a model makes of this prompt"), hint), self._sheet)
        self.field = MessageField(sends=True)
        self.field.submitted.connect(self._send)
        self._follow_up = QCheckBox(tr("Continue the conversation"))
        self._status = ElidedLabel("", "muted")
        self._clear = LinkButton(tr("Clear"), self._forget)
        self._keep = Button(tr("Keep as a trial"), self._keep_last)
        self._stop, self._go = Button(tr("Stop"), self.stop), Button(tr("Send"), self._send, primary=True)
        foot = styled(QWidget(), surface="window")
        buttons = row(None, self._follow_up, self._status, self._clear, self._keep, self._stop, self._go, gap=10)
        buttons.setStretch(1, 1)
        column(foot, self.field, margins=(16, 12, 16, 10), gap=8).addLayout(buttons)
        column(self, styled(self._stack, role="header"), foot).setStretch(0, 1)
        model.closing.connect(self._runner.close)
        model.selection_changed.connect(self._offer_message)
        theme.signals.changed.connect(self._draw)
        self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        self._offer_message()

    def stop(self) -> None:
        if self._sending:
            self._model.lanes.background.cancel("try")
            self._runner.stop()
            self._lane.cancel("try")
            self._end(Reply(self._exchanges[-1].text, fault=Fault("stopped", tr("Stopped."))))

    @property
    def _sending(self) -> bool:
        return bool(self._exchanges) and self._exchanges[-1].reply is None

    def _usual_message(self) -> str:
        """The preview's message, or else the last one, so that an edit can be tried with one key."""
        model = self._model
        scenario = choices.scenario_of(model.project, model.selection)
        given = {**(scenario.values if scenario else {}), **model.selection.values}.get("message")
        return self._exchanges[-1].spec.message if self._exchanges else given if isinstance(given, str) else ""

    def _offer_message(self) -> None:
        usual = " ".join(self._usual_message().split())[:120]
        hint = tr("Type a message, or press Enter to send “{text}”", text=usual)
        self.field.setPlaceholderText(
            hint if usual else tr("Type a message. Enter sends it; Shift+Enter starts a line.")
        )

    def _send(self) -> None:
        model, message = self._model, self.field.text().strip() or self._usual_message()
        if self._sending or not message.strip() or not (endpoint := self._endpoint_bar.ready()):
            return
        history: tuple[tuple[str, str], ...] = ()
        last = next((exchange for exchange in reversed(self._exchanges) if exchange.whole), None)
        if self._follow_up.isChecked() and last and last.request and last.reply:
            history = (*last.request.history, ("user", last.spec.message), ("assistant", last.reply.text))
        spec = edit_trials.pinned(model.project, model.selection, message, history)
        self._exchanges = [*self._exchanges[1 - _KEPT_EXCHANGES :], _Exchange(spec, endpoint)]
        self.field.clear()
        self._draw()
        # The selection is already the preview's, so the trial adds only its message and history.
        only = Spec(spec.name, message, values={"history": spec.values["history"]} if history else {})
        side = Side("", model.tree(), model.selection)
        model.lanes.background.run(
            "try", jobs.prepare_request, side, only, endpoint, done=self._start, failed=self._fail, owner=self
        )

    def _start(self, request: Request) -> None:
        exchange = self._exchanges[-1]
        exchange.request = request
        if request.fault:
            self._end(Reply(fault=request.fault))
            return
        events = self._runner.send(exchange.endpoint, [request.body])
        self._lane.stream("try", lambda: events, item=self._take, failed=self._fail, owner=self)
        self._draw()

    def _take(self, event: Event) -> None:
        if isinstance(event, Finished):
            self._end(event.reply)
        elif isinstance(event, Piece):
            exchange, bar = self._exchanges[-1], self._sheet.verticalScrollBar()
            following = bar.value() >= bar.maximum() - 4
            cursor = QTextCursor(self._sheet.document())
            cursor.movePosition(QTextCursor.MoveOperation.End)
            if not exchange.text:
                paragraph(cursor, "", ink(), 8)
            lines(cursor, event.text, ink())
            exchange.text += event.text
            self._status.setText(tr("Replying…"))
            if following:
                bar.setValue(bar.maximum())
        else:
            self._status.setText(str(event))

    def _fail(self, error: WorkbenchError) -> None:
        if self._sending:
            self._end(Reply(self._exchanges[-1].text, fault=Fault(error.rule, str(error))))

    def _end(self, reply: Reply) -> None:
        self._exchanges[-1].reply = reply
        self._draw()

    def _forget(self) -> None:
        self.stop()
        self._exchanges = []
        self._draw()

    def _keep_last(self) -> None:
        exchange = self._exchanges[-1]
        if exchange.request and exchange.reply:
            self._keep.setEnabled(False)
            arguments = (exchange.spec, exchange.reply, exchange.request.prompt)
            done = partial(self._write_trial, exchange)
            self._model.lanes.background.run("keep", jobs.with_expectations, *arguments, done=done, owner=self)

    def _write_trial(self, exchange: _Exchange, spec: Spec) -> None:
        model = self._model

        def add(text: str) -> str:
            nonlocal spec
            spec = replace(spec, name=edit_trials.free_name(text, spec.name))
            return edit_trials.put_trial(text, spec)

        exchange.kept = model.edit_manifest(add)
        if exchange.kept and exchange.request and exchange.reply:
            # The reply is paid for, so it serves as the trial's first run.
            model.lanes.io.run(
                exchange.request.key, ReplyStore.of(model.folder).save, exchange.request.key, 0, exchange.reply
            )
            show = partial(self._show_trial, spec.name)
            model.notify(Notice(tr("Kept as the trial “{name}”.", name=spec.name), "info", ((tr("Show"), show),)))
        self._draw()

    def _draw(self) -> None:
        exchanges = self._exchanges
        self._stack.setCurrentIndex(1 if exchanges else 0)
        self._stop.setEnabled(self._sending)
        self._go.setEnabled(not self._sending)
        self._clear.setEnabled(bool(exchanges))
        self._keep.setEnabled(bool(exchanges) and exchanges[-1].whole and not exchanges[-1].kept)
        self._status.setText(tr("Waiting for the reply…") if self._sending else "")
        self._offer_message()
        self._sheet.clear()
        cursor = QTextCursor(self._sheet.document())
        cursor.beginEditBlock()
        for exchange in exchanges:
            _write_exchange(cursor, exchange)
        cursor.endEditBlock()
        self._sheet.moveCursor(QTextCursor.MoveOperation.End)


def _write_exchange(cursor: QTextCursor, exchange: _Exchange) -> None:
    request, reply = exchange.request, exchange.reply
    paragraph(cursor, tr("You"), ink("accent", bold=True), 26)
    if request:
        earlier = trn("after {n} earlier message", "after {n} earlier messages", len(request.history))
        notes = (request.setting, earlier if request.history else "")
        cursor.insertText("   " + " · ".join(filter(None, notes)), ink("muted", small=True))
    paragraph(cursor, "", ink(), 4)
    lines(cursor, exchange.spec.message, ink())
    paragraph(cursor, exchange.endpoint.model, ink(bold=True), 14)
    if reply and not reply.fault:
        cursor.insertText(
            "   " + cost_text(reply.input_tokens, reply.output_tokens, reply.seconds), ink("muted", small=True)
        )
    if reply or exchange.text:
        write_reply(cursor, reply or Reply(exchange.text))
