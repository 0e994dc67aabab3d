"""The trial set: its list, and one trial's replies on one or two sides."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.gui import theme
from workbench.gui.core.live_query import LiveQuery
from workbench.gui.core.navigation import DISK, CompareRequest, Notice
from workbench.gui.core.window_model import Model
from workbench.gui.services.export_dialog import ask_to_export
from workbench.gui.views.trials.column_head import SideHead
from workbench.gui.views.trials.endpoint_bar import EndpointBar
from workbench.gui.views.trials.reply_sheet import RunsSheet
from workbench.gui.views.trials.run_bar import RunBar
from workbench.gui.views.trials.saved_endpoints import Endpoints
from workbench.gui.views.trials.session import Session
from workbench.gui.views.trials.trial_dialog import TrialDialog
from workbench.gui.views.trials.trial_list import TrialList
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.buttons import Handler, IconButton, LinkButton, add_item, context_menu, on_context_menu
from workbench.gui.widgets.empty import EmptyState
from workbench.gui.widgets.labels import ElidedLabel, Label
from workbench.gui.widgets.styling import column, row, splitter, styled
from workbench.gui.widgets.tabbed_pane import PaneHeader
from workbench.i18n import tr
from workbench.trials import edit_trials, result_formats
from workbench.trials.run_plan import Side
from workbench.trials.specs import Spec

_SHOWN_CHARS = 300


class SetPage(QStackedWidget):
    def __init__(self, model: Model, endpoint_bar: EndpointBar, try_it: Handler) -> None:
        super().__init__()
        self._model, self._endpoint_bar, self._try_it = model, endpoint_bar, try_it
        self._endpoints = model.service(Endpoints)
        self._comparing = False
        self._wanted = ""
        self._drawn: object = None
        signals = self._endpoints.changed, model.settled
        query = LiveQuery(model, self, lambda: self.session.replan(), *signals, on_show=self._look_again)
        self.session: Session = Session(model, self._sides, query)
        self._list = TrialList()
        self._changes = ElidedLabel("", "muted")
        self._run_bar = RunBar(self.session, self.run, self.export)
        self._banner = Banner()
        self._compare = LinkButton(tr("Compare with another version or persona"), self._add_baseline)
        close = IconButton("close", tr("Stop comparing"), partial(self._set_comparing, False))
        self._heads = (
            SideHead(model, tr("Baseline version"), tr("Baseline persona"), close),
            SideHead(model, tr("Version on trial"), tr("Persona on trial"), self._compare),
        )
        self._name, self._setting = ElidedLabel("", "title"), ElidedLabel("", "muted")
        self._message, self._expected = Label(wrap=True), Label("", "muted", wrap=True)
        self._links = [LinkButton(tr("Run this trial"), self._run_one), LinkButton(tr("Edit…"), self._edit)]
        self._sheet = RunsSheet()
        self._empty = EmptyState()
        self._lay_out()
        self._heads[0].picker.set_rev(DISK)
        self._heads[0].hide()

        for head in self._heads:
            head.changed.connect(self.session.replan)
        self._list.currentRowChanged.connect(self._turn_to_trial)
        self._list.itemActivated.connect(self._edit)
        on_context_menu(self._list, self._show_menu)
        delete = QShortcut(QKeySequence(QKeySequence.StandardKey.Delete), self._list, self._remove)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.session.changed.connect(self._refresh)
        theme.signals.changed.connect(self._turn_to_trial)

    def run(self, only: str | None = None) -> None:
        if self._endpoint_bar.ready():
            self._look_again()
            self.session.run(self._run_bar.afresh.isChecked(), only)

    def compare(self, request: CompareRequest) -> None:
        """Take the trees, and the personas if they differ. Nothing is sent."""
        sides = (request.left, request.right)
        personas = [side.selection.persona if side.selection else None for side in sides]
        for head, side, persona in zip(self._heads, sides, personas, strict=True):
            head.set_side(side.rev, persona if personas[0] != personas[1] else None)
        self._set_comparing(True)

    def open_form(self, old: Spec | None = None) -> None:
        dialog = TrialDialog(self, self._model, old)
        dialog.accepted.connect(lambda: self.select(dialog.saved))
        dialog.open()

    def select(self, name: str) -> None:
        """Select a trial that has just been written to the manifest."""
        self._wanted = name
        self.session.replan()

    def export(self) -> None:
        results = self.session.results
        if not (results and results.outcomes()):
            self._model.notify(tr("There are no results yet. Run the trials first."))
            return
        filters = f"JSON (*.json);;JUnit (*.xml);;{tr('Text')} (*.txt)"
        ask_to_export(
            self._model,
            tr("Export the results"),
            "-trials.json",
            lambda path, deliver: deliver(result_formats.for_file(results, path)),
            filters,
        )

    def _lay_out(self) -> None:
        side = styled(QWidget(), surface="window")
        header = PaneHeader(tr("Trials"), self._changes, IconButton("add", tr("Add a trial…"), self.open_form))
        column(side, header, self._list)
        self._head_row = styled(QWidget(), role="header")
        row(self._head_row, *self._heads, gap=0)
        about = styled(QWidget(), role="header", surface="window")
        title = row(None, self._name, self._setting, *self._links)
        title.setStretch(1, 1)
        column(about, self._message, self._expected, margins=(12, 7, 10, 9), gap=3).insertLayout(0, title)
        main = QWidget()
        column(main, self._run_bar, self._banner, self._head_row, about, self._sheet).setStretch(4, 1)
        self._panes = splitter(side, main)
        self._panes.setStretchFactor(1, 1)
        self._panes.setSizes([290, 900])
        self.addWidget(self._empty)
        self.addWidget(self._panes)

    def _sides(self) -> list[Side]:
        return [head.side() for head in self._heads[0 if self._comparing else 1 :]]

    def _look_again(self) -> None:
        for head in self._heads:
            head.look_again()

    def _add_baseline(self) -> None:
        self._heads[0].start_before_last_change()
        self._set_comparing(True)

    def _set_comparing(self, comparing: bool) -> None:
        self._comparing = comparing
        self._heads[0].setVisible(comparing)
        self._compare.setVisible(not comparing)
        self._heads[0 if comparing else 1].picker.setFocus()
        self.session.replan()

    @property
    def _spec(self) -> Spec | None:
        results, index = self.session.results, self._list.currentRow()
        return results.plan.trials[index] if results and 0 <= index < len(results.plan.trials) else None

    def _run_one(self) -> None:
        if spec := self._spec:
            self.run(spec.name)

    def _edit(self) -> None:
        if spec := self._spec:
            self.open_form(spec)

    def _duplicate(self) -> None:
        if spec := self._spec:
            self._model.edit_manifest(lambda text: edit_trials.add_trial(text, spec))

    def _remove(self) -> None:
        model, spec = self._model, self._spec
        if spec and model.edit_manifest(lambda text: edit_trials.remove_trial(text, spec.name)):
            restore = partial(model.edit_manifest, lambda text: edit_trials.add_trial(text, spec))
            model.notify(
                Notice(tr("Removed the trial “{name}”.", name=spec.name), "info", ((tr("Put it back"), restore),))
            )

    def _show_menu(self, point: QPoint) -> None:
        menu = context_menu(self)
        add_item(menu, tr("Run this trial"), self._run_one, enabled=self.session.progress is None)
        add_item(menu, tr("Edit…"), self._edit)
        add_item(menu, tr("Duplicate"), self._duplicate)
        add_item(menu, tr("Remove"), self._remove)
        menu.popup(self._list.mapToGlobal(point))

    def _refresh(self) -> None:
        session, results = self.session, self.session.results
        if not (results and results.plan.trials):
            self._show_empty()
            return
        self.setCurrentWidget(self._panes)
        self._list.show_results(results, self._wanted)
        if self._spec and self._spec.name == self._wanted:
            self._wanted = ""
        self._changes.setText(results.changes())
        self._run_bar.refresh()
        for widget in (self._head_row, self._links[0]):
            widget.setEnabled(session.progress is None)
        self._heads[0].show_tally(results.tally(0))
        self._heads[1].show_tally(results.tally(-1))
        self._show_banner()
        self._show_trial()

    def _show_empty(self) -> None:
        self.setCurrentWidget(self._empty)
        if error := self.session.error:
            show = partial(self._model.reveal_finding, error.finding)
            self._empty.set_content(
                tr("The trials can't be read"), str(error), [(tr("Show"), show)] if error.file else []
            )
        else:
            self._empty.set_content(
                tr("No trials yet"),
                tr(
                    "A trial is a message, and what must hold for the model's reply. Trials are kept in workbench.yaml."
                ),
                [(tr("Add a trial…"), self.open_form), (tr("Try a message first"), self._try_it)],
            )

    def _show_banner(self) -> None:
        results, error = self.session.results, self.session.error
        fatal = [fault for fault in results.faults() if fault.fatal] if results else []
        if error:
            show = partial(self._model.reveal_finding, error.finding)
            self._banner.show_message(str(error), "error", [(tr("Show"), show)] if error.file else [])
        elif self._endpoints.current is None:
            text = tr(
                "Trials need a model to talk to: a local server or a provider. Nothing is sent until you press Run."
            )
            self._banner.show_message(text, "info", [(tr("Add an endpoint…"), self._endpoint_bar.add)])
        elif fatal:
            self._banner.show_message(fatal[0].message, "error", [(tr("Edit the endpoint…"), self._endpoint_bar.edit)])
        else:
            self._banner.hide()

    def _turn_to_trial(self) -> None:
        self._drawn = None
        self._sheet.verticalScrollBar().setValue(0)
        self._show_trial()

    def _show_trial(self) -> None:
        results, spec, index = self.session.results, self._spec, self._list.currentRow()
        if not (results and spec):
            return
        plan = results.plan
        request = plan.requests[-1][index]
        message = " ".join(request.message.split())
        alike = len(plan.sides) > 1 and request.key and request.key == plan.requests[0][index].key
        expected = "; ".join(map(str, spec.expect))[:_SHOWN_CHARS]
        expected = (
            tr("Expected: {list}", list=expected) if expected else tr("Nothing is expected, so any reply passes.")
        )
        same = tr("Both sides make the same request here, so they share their replies.") if alike else ""
        self._name.setText(spec.name)
        self._setting.setText(request.setting)
        self._message.setText(f"“{message[:_SHOWN_CHARS]}{'…' * (len(message) > _SHOWN_CHARS)}”")
        self._expected.setText("\n".join(filter(None, (expected, same))))
        missing = tr("Waiting for the reply…") if self.session.progress else tr("No reply yet. Press Run to get one.")
        content = [results.outcomes(side, index) for side in range(len(plan.sides))], plan.runs, missing
        # Drawing again would drop the user's selection.
        if content != self._drawn:
            self._drawn = content
            self._sheet.show_runs(*content)
