"""Laying out a large diff a slice at a time, so that the window keeps answering."""

import gc
import weakref
from collections.abc import Callable, Iterator
from itertools import islice

from PySide6.QtCore import QObject

from workbench.diff.strips import Strip
from workbench.gui.panes.diff.strip_heights import Strips
from workbench.gui.widgets.timers import timer

_SLICE = 1_000  # strips
_MANY = 3 * _SLICE
_NEVER = 2**30
_put_off: list[int] = []  # for each long list of strips that is alive, the collector's threshold before the first


def _put_off_full_collections(strips: Strips) -> None:
    """One would walk all these rows in a long stall. Young garbage is still collected, and the rest once they go."""
    young, middle, full = gc.get_threshold()
    _put_off.append(_put_off[0] if _put_off else full)
    gc.set_threshold(young, middle, _NEVER)
    weakref.finalize(strips, _resume_full_collections)


def _resume_full_collections() -> None:
    full = _put_off.pop()
    if not _put_off:
        gc.set_threshold(*gc.get_threshold()[:2], full)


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
            if len(self.strips) == _MANY:
                _put_off_full_collections(self.strips)
            self._next.start()
        else:
            self._done(self.strips)
