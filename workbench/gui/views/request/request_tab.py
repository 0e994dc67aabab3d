"""The tab beside Prompt that shows the whole request, readable or as a provider's JSON."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QApplication, QMenu, QWidget

from workbench import jobs
from workbench.gui import theme
from workbench.gui.core.live_query import LiveQuery
from workbench.gui.core.window_model import Model
from workbench.gui.services.assumption_notice import refuse_assumed, show_assumptions
from workbench.gui.services.export_dialog import export_text
from workbench.gui.views.request.request_text import RequestText
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.buttons import LinkButton, MenuButton, add_item, context_menu
from workbench.gui.widgets.labels import ElidedLabel, Label
from workbench.gui.widgets.styling import column, row, styled
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import tr
from workbench.model import choices
from workbench.model.assembly import Assembly
from workbench.providers.endpoints import current_endpoint
from workbench.providers.request_parts import CACHE_MINIMUM_SETTING, DEFAULT_CACHE_MINIMUM, Measure, hints_for, parts_of
from workbench.providers.requests import FORMAT_NAMES, FORMATS, build_request, request_json

_SETTING = "request_format"


class RequestTab(QWidget):
    """It follows the preview once typing has paused, and only while it is visible."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        saved = model.settings.get(_SETTING, "")
        self._format = saved if saved in FORMATS else ""
        self._assembly: Assembly | None = None
        self._measure = Measure((), ())
        self._picker = MenuButton(tr("Request format"), self._fill_formats)
        self._total = ElidedLabel("", "muted")
        self._banner = Banner(narrow=True)
        self._hints = Label("", "muted", wrap=True)
        self._hints.setContentsMargins(12, 6, 12, 0)
        self._text = RequestText()
        self._message = text_field(tr("User message"))
        self._message.textEdited.connect(self._set_message)
        self._links = [LinkButton(tr("Copy"), self.copy), LinkButton(tr("Export…"), self.export)]
        bar = styled(QWidget(), role="header")
        row(bar, self._picker, self._total, *self._links, margins=(10, 5, 8, 6)).setStretch(1, 1)
        message = row(None, self._message, margins=(10, 6, 10, 8))
        column(self, bar, self._banner, self._text, self._hints, message).setStretch(2, 1)
        self._query = LiveQuery(model, self, self._follow, model.settled, on_show=self._begin)
        model.assembly_changed.connect(self._mark_stale)
        model.selection_changed.connect(self._show_message)
        theme.signals.changed.connect(self._draw)

    def _begin(self) -> None:
        # Several views hold a preview pane, and the commands go to the one in sight.
        self._model.commands.bind("request.copy", self.copy)
        self._model.commands.bind("request.export", self.export)
        self._show_message()
        self._assembly = None
        self._query.cancel()

    def copy(self) -> None:
        self._with_format(self._copy)

    def export(self) -> None:
        self._with_format(self._export)

    def _with_format(self, then: Callable[[str], None]) -> None:
        """The readable form is no provider's, so from there the format is asked for."""
        if self._model.stale:
            self._model.notify(tr("There is no request until the prompt renders."))
        elif self._model.assembly.assumed:
            refuse_assumed(self._model)
        elif self._format:
            then(self._format)
        else:
            menu = context_menu(self)
            for name, title in FORMAT_NAMES.items():
                add_item(menu, title, partial(then, name))
            menu.popup(self._links[0].mapToGlobal(self._links[0].rect().bottomLeft()))

    def _json(self, format: str) -> str:
        endpoint = current_endpoint(self._model.settings)
        model = endpoint.model if endpoint and format.startswith(endpoint.protocol) else None
        return request_json(build_request(self._model.good, format, model))

    def _copy(self, format: str) -> None:
        QApplication.clipboard().setText(self._json(format))
        self._model.notify(tr("Copied the request for {format}.", format=FORMAT_NAMES[format]))

    def _export(self, format: str) -> None:
        export_text(self._model, tr("Export the request"), f"-{format}.json", self._json(format), "JSON (*.json)")

    def _fill_formats(self, menu: QMenu) -> None:
        for name, title in {"": tr("Readable"), **FORMAT_NAMES}.items():
            add_item(menu, title, partial(self._set_format, name), checked=name == self._format)

    def _set_format(self, name: str) -> None:
        self._format = name
        self._model.settings.set(_SETTING, name)
        self._text.verticalScrollBar().setValue(0)
        self._draw()

    def _set_message(self, text: str) -> None:
        chosen = self._model.chosen
        self._model.select(chosen.with_values({"message": text}) if text else chosen.without_value("message"))

    def _show_message(self) -> None:
        model = self._model
        typed = model.chosen.values.get("message")
        scenario = choices.scenario_of(model.project, model.selection)
        usual = " ".join(str(scenario.values.get("message") or "").split()) if scenario else ""
        self._message.setPlaceholderText(usual or tr("Type a user message"))
        if self._message.text() != (text := typed if isinstance(typed, str) else ""):
            self._message.setText(text)

    def _mark_stale(self) -> None:
        model = self._model
        if error := model.assembly.error:
            self._banner.show_message(str(error), "error", [(tr("Show"), partial(model.reveal_finding, error))])
        else:
            show_assumptions(self._banner, model)
        for widget in (self._text, *self._links):
            widget.setEnabled(not model.stale)
        # The last good request must never pass for another combination's.
        if model.stale and model.good_selection != model.selection:
            self._query.cancel()
            self._take(Assembly(), Measure((), ()))

    def _follow(self) -> None:
        model = self._model
        self._mark_stale()
        if not model.stale:
            done = partial(self._take, model.good)
            self._query.run(jobs.measure_request, model.good, model.selection.tokenizer, done=done)
            if self._assembly is None:
                self._take(model.good, Measure((), ()))

    def _take(self, assembly: Assembly, measured: Measure) -> None:
        self._assembly, self._measure = assembly, measured
        self._draw()

    def _draw(self) -> None:
        model, assembly, measured = self._model, self._assembly or Assembly(), self._measure
        self._picker.set_text(FORMAT_NAMES.get(self._format) or tr("Readable"))
        total = tr(
            "about {count:,} tokens ({tokenizer})", count=sum(measured.parts), tokenizer=model.selection.tokenizer
        )
        self._total.setText(total if measured.parts else "")
        if self._format and assembly.messages:
            self._text.show_json(self._json(self._format))
        else:
            self._text.show_parts(parts_of(assembly), measured.parts, bool(assembly.boundaries))
        minimum = model.settings.get(CACHE_MINIMUM_SETTING, DEFAULT_CACHE_MINIMUM)
        hints = hints_for(assembly, self._format, measured.cached, minimum) if assembly.messages else []
        self._hints.setText("\n".join(f"ⓘ {hint}" for hint in hints))
        self._hints.setVisible(bool(hints))
