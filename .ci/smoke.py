"""Open a folder in the installed package's window, and compare its preview with the Python API's prompt."""

import sys
import time

from PySide6.QtWidgets import QApplication, QPlainTextEdit

import workbench
from workbench.gui import open_window
from workbench.i18n import load_catalog

assert "site-packages" in workbench.__file__, workbench.__file__
assert load_catalog("zh_CN"), "the wheel has no translations"
expected = workbench.Workspace(sys.argv[1]).render().text


def shows_the_prompt(preview):
    """The widget holds marks too, such as a message's divider, so they are taken out."""
    screen = preview.toPlainText()
    for start, end, mark in reversed(preview.shown.placed):
        screen = screen[: start - len(mark.before)] + screen[end + len(mark.after) :]
    return screen == expected


application = QApplication([])
window = open_window(sys.argv[1])
deadline = time.monotonic() + 60
while (preview := window.findChild(QPlainTextEdit, "preview")) is None or not shows_the_prompt(preview):
    assert time.monotonic() < deadline, "the preview never showed the prompt"
    application.processEvents()
    time.sleep(0.01)
assert not window.windowIcon().isNull(), "the wheel has no icons"
window.close()
print(f"The installed window previews {len(expected):,} characters.")
