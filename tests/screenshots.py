"""Make the documentation's picture from the real window: `python -m tests.screenshots`."""

import os
import shutil
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from tests.gui.driving import button, choose, click, settle
from workbench.bundled import EXAMPLES
from workbench.gui import open_window, theme

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "compose.png"
TEMPLATE = "welcomemode/work/prompt.tpl"


def compose(scratch):
    window = open_window(shutil.copytree(EXAMPLES / "office-agent", scratch / "office-agent"))
    theme.apply("light")
    window.resize(1440, 860)
    settle(window)
    click(window, "plan")
    choose(button(window, "Scenario"), "returning user")
    settle(window)
    window.model.reveal(TEMPLATE, window.model.tree().text(TEMPLATE).index('include "interactionmode-plan'))
    settle(window)
    PICTURE.parent.mkdir(parents=True, exist_ok=True)
    if not window.grab().save(str(PICTURE)):
        raise SystemExit(f"{PICTURE} can't be written")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(WORKBENCH_HOME=f"{scratch}/home", LANGUAGE="en")
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        app = QApplication([])
        compose(Path(scratch))
        print(PICTURE)
