"""What the editor alone costs: `python -m tests.benchmarks editor`.

It times opening a template and a key, each up to the painted editor. Rendering and the preview aren't included.
"""

import time

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.benchmarks.figures import heading, report
from tests.benchmarks.timing import scratch_application
from tests.gui.driving import wait_until
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.panes.editor.source_view import SourceView

SECTION = """## Rule 🌊
- Answer {{ name }} in **plain** words, and keep `code` as it is. 回答要简短，先给结论。
{% if mode == "plan" %}Propose numbered steps, and change nothing until the plan is accepted.{% endif %}

"""


def seconds(action):
    """The window thread's own processor time, which other work on the machine disturbs least."""
    began = time.thread_time()
    action()
    QApplication.processEvents()
    return time.thread_time() - began


def measure(folder, kilobytes):
    folder.mkdir()
    (folder / "main.j2").write_text(SECTION * (kilobytes * 1024 // len(SECTION.encode())), encoding="utf-8")
    model = Model(folder)
    view = SourceView(model)
    view.resize(520, 640)
    view.show()
    wait_until(lambda: model.ready and not model.busy)
    model.lanes.close()
    opening = seconds(lambda: view.show_file("main.j2"))
    view.editor.go_to_line(view.editor.blockCount() // 8 * 4 + 2, 10)
    wait_until(lambda: view.editor.textCursor().block().layout().formats())
    keys = [seconds(lambda: QTest.keyClicks(view.editor, "x")) for _ in range(60)]
    model.close()
    view.close()
    return opening, keys


if __name__ == "__main__":
    with scratch_application() as root:
        theme.apply()
        (small_opening, small), (large_opening, large) = (measure(root / str(size), size) for size in (32, 320))
    heading("The editor alone, 320 KB against 32 KB")
    report("Key", large, small, 12)
    print(f"Opening, once each: {large_opening * 1000:.0f} ms against {small_opening * 1000:.0f} ms")
