"""The line under the preview that says where typing would go, or why it can't."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from workbench import jobs
from workbench.editing.typed_places import InFile, InValue, Place, Refusal
from workbench.files.lines import line_at
from workbench.gui.core.navigation import RevealRequest
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import LinkButton
from workbench.gui.widgets.labels import ElidedLabel
from workbench.gui.widgets.styling import row, styled
from workbench.gui.widgets.timers import timer
from workbench.i18n import tr
from workbench.model.assembly import Assembly, Omission

_COUNT_AFTER_MS = 150


class TypingStrip(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        styled(self, surface="window")
        self._model = model
        self._place = ""
        self._remark = ""
        self.warns = False  # that a key was refused
        self._asked: tuple[str, int, str] = ("", 0, "")
        self._offered: Callable[[], object] = lambda: None
        self._label = ElidedLabel()
        self._label.setObjectName("typing")
        self._link = LinkButton("", lambda: self._offered())
        row(self, self._label, self._link, margins=(12, 0, 8, 0)).setStretchFactor(self._label, 1)
        self.setFixedHeight(self.fontMetrics().height() + 11)
        self._count = timer(self, _COUNT_AFTER_MS, self._count_sharers)
        self.invite()

    def invite(self) -> None:
        self._say(tr("Click anywhere in the text to edit it."), "muted")

    def show_place(self, place: Place, assembly: Assembly) -> None:
        if isinstance(place, Refusal):
            self.show_refusal(place, tone="muted")
        elif isinstance(place, InValue):
            self._say(tr("Typing into the value of {name}", name=place.name))
        else:
            self._show_file(place, assembly.layers[place.layer].key)

    def show_refusal(self, refusal: Refusal, tone: str = "warning") -> None:
        self._say(tr("Can't be edited here. {reason}", reason=refusal.reason), tone)
        if refusal.slot:
            self._offer(
                tr("Edit in Slots"), partial(self._model.show, "compose", Omission("empty_slot", 0, 0, refusal.slot))
            )
        elif refusal.file and self._model.tree().exists(refusal.file):
            self._offer_source(refusal.file, refusal.offset)

    def show_changed_on_the_way(self) -> None:
        self._remark = tr("some of it is trimmed or cut before it is sent")
        self._label.setText(f"{self._place} · {self._remark}")

    def clear_remark(self) -> None:
        if self._remark:
            self._remark = ""
            self._label.setText(self._place)

    def _show_file(self, place: InFile, key: str) -> None:
        model, offset = self._model, place.ranges[0][0]
        line = line_at(model.tree().text(place.file) or "", offset)
        self._say(tr("Typing into {file}:{line}", file=model.project.label(place.file), line=line))
        self._offer_source(place.file, offset)
        self._asked = place.file, offset, key
        self._count.start()

    def _count_sharers(self) -> None:
        model = self._model
        arguments = model.tree(), model.selection, *self._asked
        model.lanes.background.stream(
            self, jobs.count_sharers, *arguments, item=self._add_sharers, failed=lambda _error: None, owner=self
        )

    def _add_sharers(self, words: str) -> None:
        if words:
            self._place = f"{self._place} · {words}"
            self._label.setText(" · ".join(filter(None, (self._place, self._remark))))

    def _say(self, text: str, tone: str = "") -> None:
        self._count.stop()
        self._model.lanes.background.cancel(self)
        self._place, self._remark = text, ""
        self.warns = tone == "warning"
        self._label.setText(text)
        self._label.set_tone(tone)
        self._link.hide()

    def _offer_source(self, file: str, offset: int) -> None:
        self._offer(tr("Open the source"), partial(self._model.show, "compose", RevealRequest(file, offset)))

    def _offer(self, text: str, action: Callable[[], object]) -> None:
        self._offered = action
        self._link.set_text(text)
        self._link.show()
