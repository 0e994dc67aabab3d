"""Work that runs off the window's thread, where the newest request wins."""

import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar, TypeVarTuple

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from workbench.errors import WorkbenchError
from workbench.gui.widgets.timers import timer
from workbench.worker.client import Worker
from workbench.worker.progress import Delivered

T = TypeVar("T")
Ts = TypeVarTuple("Ts")
Failed = Callable[[WorkbenchError], object]

_END = object()
_SWITCH_SECONDS = 0.0001
_COLD_SECONDS = 2.0  # a new worker imports its modules and reads the folder before its first answer


@dataclass(eq=False)
class _Call:
    key: Hashable
    job: Callable[..., Any]
    args: tuple[Any, ...]
    done: Callable[..., object] | None
    failed: Failed | None
    owner: QObject | None
    item: Callable[[Any], object] | None = None
    cancelled: bool = False
    items: Iterator[Any] | None = None
    delivered: Delivered = field(default_factory=Delivered)
    pid: int | None = None


class Lane(QObject):
    """Runs jobs one at a time in a worker process or, without a worker, in a thread.

    A worker's job is a member of `workbench.jobs`; its arguments and result are pickled.
    Callbacks come on the window's thread. A new call replaces any earlier one with the same `key`, whose
    callbacks are then never called; nor are they once `owner` is deleted. A replaced job that is still running
    after `patience` seconds is taken for a runaway, and its worker is killed.
    A `WorkbenchError` goes to `failed`, or to the signal `unhandled`; any other reaches the exception hook.
    """

    unhandled = Signal(object)
    drained = Signal()
    _arrived = Signal(object, str, object)

    def __init__(self, worker: Worker | None, parent: QObject | None = None, patience: float = 2.0) -> None:
        super().__init__(parent)
        self.worker = worker
        self._patience = patience
        self._calls: dict[Hashable, _Call] = {}
        self._queue: list[_Call] = []
        self._wake = threading.Condition()
        self._thread: threading.Thread | None = None
        self._closed = False
        self._running: tuple[_Call, float] | None = None  # with the time after which it may be killed
        self._warm_pid: int | None = None
        self._cold_seconds = _COLD_SECONDS
        self._warm_seconds = 0.0
        self._watch = timer(self, 0, self._end_runaway)
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        key: Hashable,
        job: Callable[[*Ts], T],
        *args: *Ts,
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        owner: QObject | None = None,
    ) -> None:
        """Call `job(*args)`, then `done(result)`."""
        self._submit(_Call(key, job, args, done, failed, owner))

    def stream(
        self,
        key: Hashable,
        job: Callable[[*Ts], Iterator[T]],
        *args: *Ts,
        item: Callable[[T], object],
        done: Callable[[], object] | None = None,
        failed: Failed | None = None,
        owner: QObject | None = None,
    ) -> None:
        """Call `item` with each item of a generator, then `done()`.

        Streams take turns whole, but `run` calls slip in between two items: yield often.
        """
        self._submit(_Call(key, job, args, done, failed, owner, item))

    def answer(self, key: Hashable, value: T, done: Callable[[T], object]) -> None:
        """As `run`, for a result that is in hand. It arrives before the window is next painted."""
        if not self._closed:
            self._drop(key)
            call = self._calls[key] = _Call(key, lambda: value, (), done, None, None)
            self._arrived.emit(call, "done", value)

    def cancel(self, key: Hashable) -> None:
        if self._drop(key) and not self._calls:
            self.drained.emit()

    def busy(self, key: Hashable = None) -> bool:
        """Whether the call with this key, or any call, has yet to finish."""
        return bool(self._calls) if key is None else key in self._calls

    def close(self) -> None:
        self._watch.stop()
        with self._wake:
            self._closed = True
            for call in self._calls.values():
                call.cancelled = True
            self._calls.clear()
            self._wake.notify()
        if self.worker:
            self.worker.kill()
        if self._thread:
            self._thread.join(0.2)

    def _submit(self, call: _Call) -> None:
        if self._closed:
            return
        self._drop(call.key)
        self._calls[call.key] = call
        with self._wake:
            self._queue.append(call)
            self._wake.notify()
        if self._thread is None:
            self._thread = threading.Thread(target=self._serve, name="lane", daemon=True)
            self._thread.start()

    def _drop(self, key: Hashable) -> bool:
        call = self._calls.pop(key, None)
        if call:
            call.cancelled = True
            self._end_runaway()
        return call is not None

    def _end_runaway(self) -> None:
        with self._wake:
            if not (self.worker and self._running and self._running[0].cancelled):
                return
            left = self._running[1] - time.monotonic()
            if left > 0:
                self._watch.start(int(left * 1000) + 1)
            else:
                self.worker.kill()

    def _deliver(self, call: _Call, kind: str, value: Any) -> None:
        if call.cancelled:
            return
        if call.owner is not None and not isValid(call.owner):
            self.cancel(call.key)
            return
        if kind == "item" and call.item:
            call.item(value)
            return
        del self._calls[call.key]
        try:
            if kind == "error" and not isinstance(value, WorkbenchError):
                raise value
            if kind == "error":
                (call.failed or self.unhandled.emit)(value)
            elif call.done:
                call.done(*(() if call.item else (value,)))
        finally:
            if not self._calls:
                self.drained.emit()

    # The rest runs on the lane's thread.

    def _serve(self) -> None:
        while self._serve_one():
            pass
        if self.worker:
            self.worker.kill()

    def _serve_one(self) -> bool:
        with self._wake:
            while not self._closed and not (call := self._next_call()):
                self._wake.wait()
            if self._closed or call is None:
                return False
            cold = self.worker is not None and (self._warm_pid is None or self.worker.pid != self._warm_pid)
            began = time.monotonic()
            overruns = self.worker and self.worker.overruns
            allowance = self._cold_seconds if cold else self._warm_seconds
            self._running = call, began + max(self._patience, allowance)
        try:
            kind, value = self._step(call)
        except Exception as error:
            kind, value = "error", error
        with self._wake:
            self._running = None
            if kind != "item":
                self._queue.remove(call)
            if kind != "error" and self.worker and self.worker.overruns is overruns:
                self._learn(time.monotonic() - began, cold, self.worker.pid)
            if not self._closed and isValid(self):
                self._arrived.emit(call, kind, value)
        return True

    def _next_call(self) -> _Call | None:
        self._queue = [call for call in self._queue if not call.cancelled]
        return min(self._queue, key=lambda call: call.item is not None, default=None)

    def _learn(self, seconds: float, cold: bool, pid: int | None) -> None:
        """A folder that is merely large must not be killed at every key."""
        self._warm_pid = pid
        if cold:
            self._cold_seconds = 2 * seconds
        self._warm_seconds = max(2 * seconds, 0.9 * self._warm_seconds)

    def _step(self, call: _Call) -> tuple[str, Any]:
        worker = self.worker
        if call.item is None:
            return "done", worker.run(call.job, *call.args) if worker else call.job(*call.args)
        if call.items is None or (worker and worker.pid != call.pid):
            # Another job may have cost the worker its life; the stream then starts again where it was.
            items = worker.stream(call.job, *call.args) if worker else iter(call.job(*call.args))
            call.items = call.delivered.rest_of(items)
        value = next(call.items, _END)
        call.pid = worker.pid if worker else None
        return ("done", None) if value is _END else ("item", value)


class Lanes(QObject):
    """A window's lanes.

    `preview` is the model's own, and never loads a vocabulary. `background` is the worker that all features
    share, for anything that touches templates, patterns or tokens. `io` is a thread for slow reads and writes;
    its jobs aren't pickled. Busy Python in a thread delays typing, so computing belongs in `background`.
    """

    unhandled = Signal(object)
    drained = Signal()

    def __init__(self, preview_worker: Worker, parent: QObject | None = None) -> None:
        super().__init__(parent)
        # By default a lane waits up to 5 ms for the interpreter, at each of its reads and writes.
        sys.setswitchinterval(_SWITCH_SECONDS)
        self._lanes: list[Lane] = []
        self.preview = self.new_lane(preview_worker, patience=0.4)
        self.background = self.new_lane(Worker())
        self.io = self.new_lane()

    def new_lane(self, worker: Worker | None = None, patience: float = 2.0) -> Lane:
        """A lane of a feature's own, such as a thread that waits on a network. It ends with the window."""
        lane = Lane(worker, self, patience)
        lane.unhandled.connect(self.unhandled)
        lane.drained.connect(self.drained)
        self._lanes.append(lane)
        return lane

    def busy(self) -> bool:
        return any(lane.busy() for lane in self._lanes)

    def close(self) -> None:
        for lane in self._lanes:
            lane.close()
