"""A widget's question to the background worker: asked while it is visible, once, and with a sign while it lasts."""

from collections.abc import Callable, Iterator
from typing import TypeVar, TypeVarTuple

from PySide6.QtCore import QEvent, QObject, SignalInstance, Slot
from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.errors import LimitError
from workbench.files.tree import Tree
from workbench.gui.core.lanes import Failed
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.timers import timer
from workbench.i18n import tr
from workbench.model.selection import Selection

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

_SIGN_AFTER_MS = 250  # so that a quick answer doesn't flicker
_SIGN_HEIGHT = 3


class LiveQuery(QObject):
    """Calls `ask` when the widget is shown, and at each of the signals while it is visible."""

    def __init__(
        self,
        model: Model,
        widget: QWidget,
        ask: Callable[[], object],
        *signals: SignalInstance,
        on_show: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(widget)
        self._model, self._widget, self._ask, self._on_show = model, widget, ask, on_show
        self._asked: object = None
        self.sign = QProgressBar(widget, maximum=0, textVisible=False)
        self.sign.setAccessibleName(tr("Working…"))
        self.sign.hide()
        self._slow = timer(self, _SIGN_AFTER_MS, self._show_sign)
        widget.installEventFilter(self)
        for signal in signals:
            signal.connect(self.refresh)

    @Slot()
    def refresh(self) -> None:
        if self._widget.isVisible():
            self._ask()

    def run(
        self, job: Callable[[*Ts], T], *args: *Ts, done: Callable[[T], object], failed: Failed | None = None
    ) -> None:
        """As `Lane.run`, unless this is what was asked last."""
        if self._is_new(job, *args):
            done, failed = self._ending(done), self._ending(failed or self._model.report)
            self._model.lanes.background.run(self, job, *args, done=done, failed=failed, owner=self)

    def stream(
        self,
        job: Callable[[*Ts], Iterator[T]],
        *args: *Ts,
        item: Callable[[T], object],
        done: Callable[[], object],
        failed: Failed,
    ) -> None:
        if self._is_new(job, *args):
            done, failed = self._ending(done), self._ending(failed)
            self._model.lanes.background.stream(self, job, *args, item=item, done=done, failed=failed, owner=self)

    def cancel(self) -> None:
        """Drop the question in flight, and let the same one be asked again."""
        self._asked = None
        self._model.lanes.background.cancel(self)
        self._hide_sign()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._on_show()
            self.refresh()
        elif event.type() == QEvent.Type.Resize:
            self.sign.setGeometry(0, 0, self._widget.width(), _SIGN_HEIGHT)
        return False

    def _is_new(self, *call: object) -> bool:
        asked = [part.key if isinstance(part, Tree | Selection) else part for part in call]
        if asked == self._asked:
            return False
        self._asked = asked
        if not self._slow.isActive():
            self._slow.start()
        return True

    def _ending(self, callback: Callable[..., object]) -> Callable[..., object]:
        def end(*answer: object) -> None:
            self._hide_sign()
            if answer and isinstance(answer[0], LimitError):
                self._asked = None  # it may have failed for want of time or memory alone
            callback(*answer)

        return end

    def _show_sign(self) -> None:
        self.sign.raise_()
        self.sign.show()

    def _hide_sign(self) -> None:
        self._slow.stop()
        self.sign.hide()
