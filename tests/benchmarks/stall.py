"""The window's longest stall with a 2 MB diff or a 1 MB line. Run `python -m tests.benchmarks stall`.

A stall is the processor time that the window's process uses between two turns of its event loop.
"""

import gc
import os
import random
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from tests.benchmarks.diff import chinese, edited, filled, sentence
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


@contextmanager
def watching(stalls):
    """Adds the longest stall inside the block to `stalls`."""
    from PySide6.QtCore import QTimer

    gc.freeze()  # as the application does once it has started
    ticks, clock = [time.process_time()], QTimer(interval=2)
    clock.timeout.connect(lambda: ticks.append(time.process_time()))
    clock.start()
    yield
    clock.stop()
    stalls.append(max(later - earlier for earlier, later in pairwise(ticks)))


def with_a_long_line(folder):
    """The file is previewed and opened, and typed into at both ends of the preview. The editor holds it back."""
    from tests.gui.driving import named, settle, type_text, wait_until
    from workbench.gui import open_window

    window, stalls = open_window(folder), []
    settle(window)
    model = window.model
    with watching(stalls):
        model.select(replace(model.chosen, entry="long.md"))
        model.reveal("long.md")
        view = named(window, "preview")
        for end in (0, 1):
            settle(window)
            wait_until(lambda: not view.growing)
            view.setTextCursor(view.cursor_for(view.request.offset((0, end * len(model.assembly.text)))))
            for key in "ab":
                type_text(view, key)
                settle(window, background=False)
        settle(window)
    assert model.assembly.text[:2] == model.assembly.text[-2:] == "ab"
    window.close()
    return stalls[0]


def with_a_diff(folder, older):
    from tests.gui.driving import click, settle, shown, wait_until
    from workbench.gui import open_window
    from workbench.gui.core.navigation import CompareRequest, CompareSide
    from workbench.gui.views.compare.compare_view import CompareView

    window = open_window(folder)
    window.model.show("compare")
    wait_until(lambda: window.model.ready and not window.model.busy, 900)
    with watching(stalls := []):
        window.model.show("compare", CompareRequest(CompareSide(str(older))))
        wait_until(lambda: not window.model.busy, 900)
        canvas = shown(window, CompareView)[0].canvas
        for step in (lambda: canvas.step(-1), lambda: window.resize(1100, 700), lambda: click(window, "Source files")):
            step()
            settle(window)
            wait_until(lambda: not canvas.layout_job.busy)
            assert canvas.changes
    window.close()
    return stalls[0]


def measure(name, files, run):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(WORKBENCH_HOME=f"{scratch}/home", LANGUAGE="en")
        for path, text in files.items():
            Path(scratch, path).parent.mkdir(exist_ok=True)
            Path(scratch, path).write_text(text, encoding="utf-8")
        seconds = run(Path(scratch))
    print(
        f"{name:46}{seconds * 1000:8.0f} ms{MOST_SECONDS * 1000:8.0f} ms  {verdict(seconds <= MOST_SECONDS)}",
        flush=True,
    )


def main():
    from PySide6.QtWidgets import QApplication

    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _app = QApplication([])
    print(f"\n{'Longest stall of the window':46}{'longest':>11}{'target':>11}", flush=True)
    dice = random.Random(1)
    for name, words in (("English", sentence), ("Chinese", chinese)):
        line = " ".join(filled(SIZE // 2, partial(words, dice)))
        files = {"new/system.md": "Be brief.", "new/long.md": line}
        measure(f"A 1 MB line of {name}", files, lambda root: with_a_long_line(root / "new"))
    for name, old, new in cases():
        files = {"old/system.md": "\n".join(old), "new/system.md": "\n".join(new)}
        measure(f"2 MB diff: {name.lower()}", files, lambda root: with_a_diff(root / "new", root / "old"))


if __name__ == "__main__":
    main()
