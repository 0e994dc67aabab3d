"""How fast the window is, against baselines of the same run: `python -m tests.benchmarks.window [MEASURE...]`.

The measures are typing, start and memory. A time runs from the event to the end of the preview's painting.
Typed prose is painted as an echo, so the time until the render confirms it is reported too.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from jinja2 import FileSystemLoader
from jinja2.sandbox import SandboxedEnvironment
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from tests.benchmarks.workload import FRAGMENT, MAIN, MODES, make_workload
from tests.gui.driving import button, editor, named, settle
from workbench.gui import open_window

KEYS = 40
PAUSE_MS = 120  # between two keys, as in brisk typing

_EMPTY = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
app = QApplication([]); window = QMainWindow(); window.resize(1440, 860); window.show()
app.processEvents(); os._exit(0)
"""
_OURS = """
import os, sys
from workbench.cli import desktop, main
check = desktop.check_desktop
def watch():
    check()
    from workbench.gui.preview.traced import TracedText
    paint = TracedText.paintEvent
    TracedText.paintEvent = lambda view, event: (paint(view, event), view.shown.exact and os._exit(0))[0] or None
desktop.check_desktop = watch
main.main(sys.argv[1:])
"""


class Paints(QObject):
    """Times an action until the widget has painted and `ready` holds."""

    def __init__(self, widget):
        super().__init__()
        self.loop, self.ready = QEventLoop(), lambda: False
        widget.viewport().installEventFilter(self)

    def eventFilter(self, _watched, event):
        if event.type() == QEvent.Type.Paint and self.ready():
            self.loop.quit()
        return False

    def time(self, action, ready):
        self.ready, began = ready, time.perf_counter()
        action()
        self.loop.exec()
        self.ready = lambda: False
        return time.perf_counter() - began


def pause(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def report(name, ours, baseline, target):
    median, base = statistics.median(ours), statistics.median(baseline)
    p95 = statistics.quantiles(ours, n=20, method="inclusive")[-1]
    figures = f"median {median * 1000:.1f} ms, p95 {p95 * 1000:.1f} ms, baseline {base * 1000:.1f} ms"
    print(f"{name}: {figures}, ratio {median / base:.2f} (target {target})", flush=True)


def plain_previewer(folder, values, file):
    """Stock sandboxed Jinja2, recompiling only the edited file, and `setPlainText`."""
    environment = SandboxedEnvironment(loader=FileSystemLoader(folder), auto_reload=False)
    view, text, times = QPlainTextEdit(), (folder / file).read_text(encoding="utf-8"), []
    view.resize(520, 760)
    view.show()
    paints = Paints(view)

    def update():
        edited = environment.from_string(text)
        environment.cache[next(key for key in environment.cache.keys() if key[1] == file)] = edited  # noqa: SIM118
        view.setPlainText(environment.get_template(MAIN).render(values))

    environment.get_template(MAIN).render(values)
    for _ in range(KEYS // 2):
        text = text[:20] + "x" + text[20:]
        times.append(paints.time(update, lambda: True))
    view.close()
    return times


def type_keys(window, file, count=KEYS, rest=PAUSE_MS):
    window.model.reveal(file, 20)
    settle(window)
    view, times, confirmed = named(window, "preview"), [], []
    paints = Paints(view)
    for _ in range(count):
        before, began = view.shown.exact, time.perf_counter()
        times.append(paints.time(lambda: QTest.keyClick(editor(window), "x"), lambda b=before: view.shown.exact != b))
        if window.model.jobs.preview.busy():
            window.model.rendered.connect((loop := QEventLoop()).quit)
            loop.exec()
            window.model.rendered.disconnect(loop.quit)
        confirmed.append(time.perf_counter() - began)
        pause(rest)
    return times, confirmed


def toggle_modes(window, count=KEYS, rest=PAUSE_MS):
    settle(window)
    tree, times = named(window, "layers"), []
    paints = Paints(tree)
    for step in range(1, count + 1):
        mode = MODES[step % len(MODES)]
        shows = lambda file=f"{mode}/part-0.md": any(r.included and r.file == file for r, _ in tree.rows.values())  # noqa: E731
        times.append(paints.time(button(window, mode).click, shows))
        pause(rest)
    return times


def typing(root):
    for scale in (1, 10):
        folder = root / f"typing-{scale}"
        values = make_workload(folder, scale)
        main, fragment = (plain_previewer(folder, values, file) for file in (MAIN, FRAGMENT))
        window = open_window(folder)
        settle(window)
        for name, file, baseline, target in (("main template", MAIN, main, 0.5), ("fragment", FRAGMENT, fragment, 1.5)):
            painted, confirmed = type_keys(window, file)
            report(f"{scale}x, {name}, key to painted", painted, baseline, target)
            report(f"{scale}x, {name}, key to confirmed", confirmed, baseline, "none")
        report(f"{scale}x, mode toggle", toggle_modes(window), fragment, 2)
        window.close()


def start(root):
    make_workload(root / "start")
    times = {_EMPTY: [], _OURS: []}
    # An installed package has its bytecode; the first round writes it, and isn't counted.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(root / "bytecode")}
    for _ in range(8):
        for script, taken in times.items():
            began = time.perf_counter()
            subprocess.run([sys.executable, "-c", script, root / "start"], check=True, env=environment)
            taken.append(time.perf_counter() - began)
    report("Start to first preview", times[_OURS][1:], times[_EMPTY][1:], 4)


def memory(root):
    make_workload(root / "memory")
    window = open_window(root / "memory")

    def family():
        return [psutil.Process(), *psutil.Process().children(recursive=True)]

    def work(rounds):
        for _ in range(rounds):
            type_keys(window, MAIN, 160, 0)
            toggle_modes(window, 40, 0)
        settle(window)
        return sum(process.memory_info().rss for process in family()) / 1024**2

    settle(window)
    before, after = work(1), work(10)
    print(f"Memory: {before:.0f} MB, then {after:.0f} MB after 2,000 edits and toggles ({after / before - 1:+.1%})")
    pause(3000)
    busy = -sum(sum(process.cpu_times()[:2]) for process in family())
    pause(5000)
    busy += sum(sum(process.cpu_times()[:2]) for process in family())
    print(f"Idle: {busy * 1000:.0f} ms of CPU in 5 s")
    window.close()


if __name__ == "__main__":
    measures = {"typing": typing, "start": start, "memory": memory}
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["WORKBENCH_HOME"] = f"{temporary}/home"
        app = QApplication([])
        for name in sys.argv[1:] or measures:
            measures[name](Path(temporary))
