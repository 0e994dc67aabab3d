"""The Trials view: the trial set or Try it, under the endpoint that both send to."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.gui.core.navigation import CompareRequest
from workbench.gui.core.window_model import Model
from workbench.gui.views.trials.endpoint_bar import EndpointBar
from workbench.gui.views.trials.set_page import SetPage
from workbench.gui.views.trials.try_page import TryPage
from workbench.gui.widgets.segmented import Segmented
from workbench.gui.widgets.styling import column, row, styled
from workbench.i18n import tr


class TrialsView(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._switch = Segmented(tr("Trials or Try it"), {"set": tr("Trial set"), "try": tr("Try it")})
        self._switch.chosen.connect(self._turn)
        bar = EndpointBar(model)
        header = styled(QWidget(), role="header")
        row(header, self._switch, None, bar, margins=(12, 6, 10, 7))
        self._stack = QStackedWidget()
        column(self, header, self._stack).setStretch(1, 1)
        self._set = SetPage(model, bar, lambda: self._turn("try"))
        self._try = TryPage(model, bar, self._show_trial)
        self._stack.addWidget(self._set)
        self._stack.addWidget(self._try)
        model.commands.bind("trials.try", lambda: self._turn("try"))
        model.commands.bind("trials.run", lambda: self._on_set().run())
        model.commands.bind("trials.add", lambda: self._on_set().open_form())
        model.commands.bind("trials.export", lambda: self._on_set().export())
        model.commands.bind("trials.stop", self._stop)
        self._turn("set")

    def handle_request(self, request: object) -> None:
        if isinstance(request, CompareRequest):
            self._on_set().compare(request)

    def _turn(self, page: str) -> None:
        self._switch.set_value(page)
        self._stack.setCurrentWidget(self._try if page == "try" else self._set)
        if page == "try":
            self._try.field.setFocus()

    def _on_set(self) -> SetPage:
        self._turn("set")
        return self._set

    def _show_trial(self, name: str) -> None:
        self._model.show("trials")
        self._on_set().select(name)

    def _stop(self) -> None:
        self._set.session.stop()
        self._try.stop()
