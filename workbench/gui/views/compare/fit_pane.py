"""Beside a capture: the requests of its file, the settings that fit it, and the files that its text comes from."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.captures.capture import Capture
from workbench.captures.outcome import Match
from workbench.captures.summary import settings, sources
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.item_list import Entry, EntryList
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import column, splitter, styled
from workbench.gui.widgets.tabbed_pane import PaneHeader
from workbench.i18n import tr
from workbench.model.layer_colours import colour_index, colour_indexes

_LISTED = 1000


class FitPane(QWidget):
    request_picked = Signal(int)
    source_picked = Signal(int, int)  # a section, and an offset in its captured text

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self.requests = styled(EntryList(tr("Requests"), wrap=False), surface="window")
        self.fit = styled(EntryList(tr("Best fit")), surface="window")
        self._upper, lower = QWidget(), QWidget()
        column(self._upper, PaneHeader(Label(tr("Requests"), "title")), self.requests)
        column(lower, PaneHeader(Label(tr("Best fit"), "title")), self.fit)
        panes = splitter(self._upper, lower, vertical=True)
        panes.setSizes([220, 480])
        column(self, panes)
        styled(self, surface="window")
        self.requests.picked.connect(lambda key: self.request_picked.emit(int(key) - 1))
        self.fit.picked.connect(self._pick_source)

    def show_requests(self, captures: Sequence[Capture], current: int) -> None:
        self._upper.setVisible(len(captures) > 1)
        entries = [
            Entry(capture.title, str(number), capture.shape, key=str(number))
            for number, capture in enumerate(captures[:_LISTED], 1)
        ]
        self.requests.show_entries(entries, str(current + 1))

    def show_match(self, match: Match | None) -> None:
        self.fit.show_entries(list(self._entries(match)) if match else [])

    def _entries(self, match: Match) -> Iterator[Entry]:
        for name, value in settings(match):
            is_short = len(name) + len(value) < 34
            figure, detail = (value, "") if is_short else ("", value)
            yield Entry(name, figure, detail, dim=name in match.undecided, tip=f"{name}: {value}")
        project = self._model.project
        colours = colour_indexes(project)
        if found := sources(match):
            yield Entry(tr("Comes from"), heading=True)
        for file, place in list(found.items())[:_LISTED]:
            swatch = colour_index(colours, file)
            yield Entry(project.label(file), swatch=swatch, subject=place, key=file, tip=file)

    def _pick_source(self) -> None:
        if place := self.fit.subject:
            self.source_picked.emit(*place)
