import subprocess
import sys

FAULTY = """
import sys
from workbench.gui.shell.overrides import guard_overrides
guard_overrides()
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget

class Faulty(QWidget):
    def showEvent(self, event):
        [][0]

app = QApplication(["test", "-platform", "offscreen"])
sys.excepthook = lambda kind, error, trace: print(kind.__name__)
widget = Faulty()
QTimer.singleShot(0, lambda: widget.show())
QTimer.singleShot(0, app.quit)
app.exec()
"""


def test_a_fault_in_an_override_reaches_the_exception_hook():
    result = subprocess.run([sys.executable, "-c", FAULTY], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout.strip()) == (0, "IndexError")
