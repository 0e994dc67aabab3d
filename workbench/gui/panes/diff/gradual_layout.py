"""Laying out a large diff a slice at a time, so that the window keeps answering."""

import gc
from collections.abc import Callable, Iterator
from itertools import islice

from PySide6.QtCore import QObject

from workbench.diff.strips import Strip
from workbench.gui.panes.diff.strip_heights import Strips
from workbench.gui.widgets.timers import timer

_SLICE = 1_000  # strips


class GradualLayout(QObject):
    """Calls `done` with all the strips: at once if they are few, and else from the event loop."""

    def __init__(self, parent: QObject, done: Callable[[Strips], object]) -> None:
        super().__init__(parent)
        self._done = done
        self._rest: Iterator[Strip] = iter(())
        self._next = timer(self, 0, self._go_on)
        self.strips = Strips()

    @property
    def busy(self) -> bool:
        return self._next.isActive()

    def start(self, strips: Iterator[Strip]) -> None:
        self._rest, self.strips = strips, Strips()
        self._go_on()

    def _go_on(self) -> None:
        self._next.stop()
        more = list(islice(self._rest, _SLICE))
        self.strips.take(more)
        if len(more) == _SLICE:
            # A full collection would walk all these rows, in one long stall. They hold no cycles, so none is needed.
            gc.freeze()
            self._next.start()
        else:
            self._done(self.strips)
