"""Make the READMEs' pictures from the real window: `python -m tests.screenshots`."""

import os
import shutil
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from tests.gui.driving import click, settle
from workbench.bundled import DOCS, EXAMPLES
from workbench.gui import open_window, theme
from workbench.i18n import set_language
from workbench.project.examples import default_example

PICTURES = {"en": "compose.png", "zh_CN": "compose.zh-CN.png"}
TEMPLATE = "welcomemode/work/prompt.tpl"


def compose(scratch, picture):
    window = open_window(shutil.copytree(EXAMPLES / default_example(), scratch / default_example()))
    theme.apply("light")
    window.resize(1440, 860)
    settle(window)
    click(window, "plan")
    settle(window)
    window.model.reveal(TEMPLATE, window.model.tree().text(TEMPLATE).index('include "interactionmode-plan'))
    settle(window)
    if not window.grab().save(str(picture)):
        raise SystemExit(f"{picture} can't be written")
    window.close()
    print(picture)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(WORKBENCH_HOME=f"{scratch}/home", LANGUAGE="en")
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        app = QApplication([])
        for language, name in PICTURES.items():
            set_language(language)
            compose(Path(scratch), DOCS / "images" / name)
