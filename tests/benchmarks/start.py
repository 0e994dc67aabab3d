"""From a new process to its first painted preview, against an empty Qt window: `python -m tests.benchmarks start`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.figures import COMPILED, heading, report
from tests.benchmarks.workload import make_workload

ROUNDS = 9

EMPTY = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
class Empty(QMainWindow):
    def paintEvent(self, event):
        os._exit(0)
app = QApplication([]); window = Empty(); window.resize(1440, 860); window.show(); app.exec()
"""
# The real entry point, with a hook that ends the process once the preview has painted a text.
# The hook imports each module no sooner than the program would.
AT_FIRST_PAINT = """
import os, sys
from workbench.cli import main
def watch(build=main._window_parser):
    from workbench.cli import desktop
    desktop.font_command = lambda command=desktop.font_command: watch_painting() or command()
    return build()
def watch_painting():
    from workbench.gui.panes.preview.traced_view import TracedText
    paint = TracedText.paintEvent
    TracedText.paintEvent = lambda view, event: (paint(view, event), view.shown.exact and finish(view))[0] or None
main._window_parser = watch
sys.exit(main.main(sys.argv[1:]) or 1)
"""
OURS = "finish = lambda view: os._exit(0)" + AT_FIRST_PAINT
RENDER = "import sys; from workbench.cli.main import main; sys.exit(main(['render', sys.argv[1]]))"
STOCK_RENDER = """
import sys, jinja2.sandbox
environment = jinja2.sandbox.SandboxedEnvironment(loader=jinja2.FileSystemLoader(sys.argv[1]))
print(environment.get_template("system_prompt.j2").render(mode="ask", name="Tern"))
"""


def timed(script, folder, **variables):
    platform = os.environ.get("QT_QPA_PLATFORM", "offscreen")
    environment = {**COMPILED, **variables, "QT_QPA_PLATFORM": platform, "WORKBENCH_HOME": str(folder.parent / "home")}
    began = time.perf_counter()
    run = subprocess.run([sys.executable, "-c", script, folder], env=environment, capture_output=True, timeout=60)
    assert run.returncode == 0, run.stderr.decode()
    return time.perf_counter() - began


def main(root):
    for name, size in (("usual", {}), ("large", {"scale": 10}), ("many", {"parts": 90})):
        make_workload(root / name, **size)
    make_workload(root / "bare")
    (root / "bare" / "workbench.yaml").unlink()
    runs = ((EMPTY, "usual"), *((OURS, name) for name in ("usual", "bare", "large", "many")))
    runs += ((STOCK_RENDER, "usual"), (RENDER, "usual"))
    rounds = [[timed(script, root / name) for script, name in runs] for _ in range(1 + ROUNDS)]
    empty, usual, bare, large, many, stock, render = zip(*rounds[1:], strict=True)
    heading("Start to first preview")
    report("Usual size, against an empty window", usual, empty, 2.5)
    report("The same without a manifest", bare, empty, 2.5)
    report("Ten times the bytes, against the usual size", large, usual, 12)
    report("Ten times the files, against the usual size", many, usual, 12)
    report("`workbench render`, against stock Jinja2", render, stock)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
