"""What the editor alone costs: `python -m tests.benchmarks.editor`.

It times opening a template and a key, each up to the painted editor. Rendering and the preview aren't included.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driving import wait_until
from workbench.gui import theme
from workbench.gui.editor.source import SourceView
from workbench.gui.model import Model

SECTION = """## Rule 🌊
- Answer {{ name }} in **plain** words, and keep `code` as it is. 回答要简短，先给结论。
{% if mode == "plan" %}Propose numbered steps, and change nothing until the plan is accepted.{% endif %}

"""


def milliseconds(action):
    """The window thread's own processor time, which other work on the machine disturbs least."""
    began = time.thread_time()
    action()
    QApplication.processEvents()
    return (time.thread_time() - began) * 1000


def measure(folder, kilobytes):
    folder.mkdir()
    (folder / "main.j2").write_text(SECTION * (kilobytes * 1024 // len(SECTION.encode())), encoding="utf-8")
    model = Model(folder)
    view = SourceView(model)
    view.resize(520, 640)
    view.show()
    wait_until(lambda: model.ready and not model.busy)
    model.jobs.close()
    opening = milliseconds(lambda: view.show_file("main.j2"))
    view.editor.go_to_line(view.editor.blockCount() // 8 * 4 + 2, 10)
    wait_until(lambda: view.editor.textCursor().block().layout().formats())
    keys = [milliseconds(lambda: QTest.keyClicks(view.editor, "x")) for _ in range(60)]
    print(f"{kilobytes:>5} KB: opens in {opening:.0f} ms; a key takes {statistics.median(keys):.1f} ms (median of 60)")
    model.close()
    view.close()


if __name__ == "__main__":
    app = QApplication([])
    theme.apply()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WORKBENCH_HOME"] = str(Path(scratch) / "home")
        for size in (32, 320):
            measure(Path(scratch) / str(size), size)
