"""Typing and toggling in the real window, timed from the event to the end of the frame that shows the render."""

import os
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.benchmarks.workload import MODES
from tests.gui.driving import button, editor, named, wait_until
from workbench.editing.source_places import printed_at
from workbench.gui import open_window
from workbench.gui.shell.import_hook import remove_import_hook
from workbench.gui.shell.overrides import guard_overrides

KEYS = 60
PAUSE_MS = 120  # between two keys, as in brisk typing
TYPED = "say what you did "


@contextmanager
def scratch_application():
    """Yields a temporary folder. Qt draws off screen unless `QT_QPA_PLATFORM` says otherwise."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    qInstallMessageHandler(lambda _kind, _context, text: "This plugin" in text or print(text, file=sys.stderr))
    remove_import_hook()
    guard_overrides()
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["WORKBENCH_HOME"] = f"{temporary}/home"
        QApplication([])
        yield Path(temporary)


def settle(window):
    """The checks of a folder with many switches take longer than a test may wait."""
    wait_until(lambda: window.model.ready and not window.model.busy, 600)
    QApplication.processEvents()


def opened(folder):
    window = open_window(folder)
    window.resize(1440, 860)
    window.activateWindow()
    settle(window)
    return window


class Frames(QObject):
    """Times an action until each of some views has painted with `ready` holding, and that frame is flushed."""

    def __init__(self, *views):
        super().__init__()
        self.loop, self.ready, self.ended = QEventLoop(), None, None
        self.viewports, self.waiting = [view.viewport() for view in views], set()
        self.watchdog = QTimer(self, singleShot=True, interval=30_000, timeout=self.loop.quit)
        for widget in (*self.viewports, views[0].window()):
            widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        kind = event.type()
        if kind == QEvent.Type.Paint and watched in self.waiting and self.ready():
            self.waiting.remove(watched)
        elif kind == QEvent.Type.UpdateRequest and self.waiting:
            watched.event(event)
            if not self.waiting:
                self.ended = time.perf_counter()
                self.loop.quit()
            return True
        return False

    def time(self, action, ready):
        self.ready, self.waiting, self.ended = ready, set(self.viewports), None
        self.watchdog.start()
        began = time.perf_counter()
        action()
        self.loop.exec()
        self.watchdog.stop()
        assert self.ended, "The change was never painted."
        return self.ended - began


def pause(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def type_keys(window, file, count=KEYS, rest=PAUSE_MS, in_preview=False, keys=TYPED):
    """Near the start of a file, in the editor or else where the preview prints it."""
    window.model.reveal(file, 20)
    pause(300)  # the preview scrolls to the cursor, so that what is typed is in view
    settle(window)
    view, times = named(window, "preview"), []
    frames, target = Frames(view), view if in_preview else editor(window)
    if in_preview:
        view.setFocus()
        view.jump_to(printed_at(view.request, file, 20))
    for step in range(count):
        size, press = len(view.shown.exact), partial(QTest.keyClick, target, keys[step % len(keys)])
        times.append(frames.time(press, lambda size=size: len(view.shown.exact) > size))
        pause(rest)
    assert view.assembly is window.model.assembly
    return times


def toggle_modes(window, count=KEYS, rest=PAUSE_MS, after_a_key=False):
    """Goes round the modes. A count that is a multiple of theirs ends on the first.

    A key drops the renders that were prepared, so a toggle right after one waits for the worker.
    """
    settle(window)
    tree, times = named(window, "layers"), []
    frames = Frames(tree, named(window, "preview"))

    def shows(mode):
        return any(row.included and row.file == f"{mode}/part-0.md" for row, _ in tree.rows.values())

    for step in range(1, count + 1):
        if after_a_key:
            QTest.keyClick(editor(window), "x")
            pause(rest)
        mode = MODES[step % len(MODES)]
        times.append(frames.time(button(window, mode).click, partial(shows, mode)))
        pause(rest)
    return times
