"""What is selected in the document, and its tokens."""

from PySide6.QtCore import QObject, Signal

from workbench import jobs
from workbench.gui.core.window_model import Model
from workbench.gui.panes.preview.traced_view import TracedText
from workbench.gui.widgets.timers import timer

_PAUSE_MS = 80


class SelectionCount(QObject):
    changed = Signal()

    def __init__(self, model: Model, view: TracedText) -> None:
        super().__init__(view)
        self._model, self._view = model, view
        self.tokens: int | None = None
        self._asked = ("", "")  # a text and a tokenizer
        self._pause = timer(self, _PAUSE_MS, self._count)
        view.selectionChanged.connect(self._report)
        model.counts_changed.connect(self._count)

    def _text(self) -> str:
        return self._view.request.between(*self._view.selected_range())

    def _report(self) -> None:
        self._model.selected_output = self._text()
        if self._model.selected_output or self._asked[0]:
            self._pause.start()

    def _count(self) -> None:
        text, tokenizer, lane = self._text(), self._model.selection.tokenizer, self._model.lanes.background
        before, self._asked = self._asked, (text, tokenizer)
        if not text:
            lane.cancel(self)
            self._take(None)
        elif self._asked != before:
            lane.run(self, jobs.count_each, [text], tokenizer, done=lambda counts: self._take(counts[0]), owner=self)

    def _take(self, tokens: int | None) -> None:
        if tokens != self.tokens:
            self.tokens = tokens
            self.changed.emit()
