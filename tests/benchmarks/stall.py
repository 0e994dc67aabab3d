"""The window's longest stall while Compare takes in a 2 MB diff. Run `python -m tests.benchmarks stall`.

A stall is the processor time that the window's process uses between two turns of its event loop.
"""

import gc
import os
import random
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from tests.benchmarks.diff import edited, filled, sentence
from tests.benchmarks.figures import verdict

SIZE = 2_000_000
MOST_SECONDS = 0.18


def cases():
    dice = random.Random(1)
    prose = filled(SIZE, lambda: sentence(dice))
    yield "One line in 50 edited", prose, edited(dice, prose, 50)
    yield "One line in 4 edited", prose, edited(dice, prose, 4)
    yield "Every line edited", prose, [f"{line} More." for line in prose]
    yield "Nothing in common", prose, filled(SIZE, lambda: sentence(dice))


def longest_stall(folder, older):
    from PySide6.QtCore import QTimer

    from tests.gui.driving import click, settle, shown, wait_until
    from workbench.gui import open_window
    from workbench.gui.core.navigation import CompareRequest, CompareSide
    from workbench.gui.views.compare.compare_view import CompareView

    window = open_window(folder)
    window.model.show("compare")
    wait_until(lambda: window.model.ready and not window.model.busy, 900)
    gc.freeze()  # as the application does once it has started
    ticks, clock = [time.process_time()], QTimer(interval=2)
    clock.timeout.connect(lambda: ticks.append(time.process_time()))
    clock.start()
    window.model.show("compare", CompareRequest(CompareSide(str(older))))
    wait_until(lambda: not window.model.busy, 900)
    canvas = shown(window, CompareView)[0].canvas
    for step in (lambda: canvas.step(-1), lambda: window.resize(1100, 700), lambda: click(window, "Source files")):
        step()
        settle(window)
        wait_until(lambda: not canvas.layout_job.busy)
        assert canvas.changes
    clock.stop()
    window.close()
    return max(later - earlier for earlier, later in pairwise(ticks))


def main():
    from PySide6.QtWidgets import QApplication

    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _app = QApplication([])
    print(f"\n{'Longest stall of the window, 2 MB diff':46}{'longest':>11}{'target':>11}", flush=True)
    for name, old, new in cases():
        with tempfile.TemporaryDirectory() as scratch:
            os.environ.update(WORKBENCH_HOME=f"{scratch}/home", LANGUAGE="en")
            for side, lines in (("old", old), ("new", new)):
                Path(scratch, side).mkdir()
                Path(scratch, side, "system.md").write_text("\n".join(lines), encoding="utf-8")
            seconds = longest_stall(Path(scratch, "new"), Path(scratch, "old"))
        print(
            f"{name:46}{seconds * 1000:8.0f} ms{MOST_SECONDS * 1000:8.0f} ms  {verdict(seconds <= MOST_SECONDS)}",
            flush=True,
        )


if __name__ == "__main__":
    main()
