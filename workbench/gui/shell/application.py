"""Running the window as a program."""

import gc
import signal
import sys
from functools import partial
from pathlib import Path

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication

from workbench import __version__
from workbench.gui import theme
from workbench.gui.core.navigation import Notice
from workbench.gui.core.window_model import Model
from workbench.gui.shell import crashes
from workbench.gui.shell.appearance import apply_language
from workbench.gui.shell.open_folder import open_path
from workbench.i18n import tr
from workbench.settings import Settings
from workbench.start_folder import starting_folder


def run(path: Path | None, font_command: str) -> int:
    app = QApplication.instance() or QApplication(sys.argv[:1])
    app.setApplicationName("Prompt Workbench")
    app.setApplicationVersion(__version__)
    QApplication.setDesktopFileName("prompt-workbench")
    model = open_path(path or _starting_folder()).model
    sys.excepthook = crashes.report_exception
    # Python can't handle Ctrl+C while Qt waits for events. Drafts are on disk, and the workers end with their pipes.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    model.started.connect(partial(check_fonts, model, font_command))
    model.started.connect(_collect_again)
    # Finding a font for Chinese takes a while, and the window has yet to wait for its first render.
    QFontMetrics(theme.reading_font()).horizontalAdvance("汉")
    return app.exec()


def _starting_folder() -> Path:
    # The first start's example is in the interface's language, which without a setting only Qt knows.
    apply_language(Settings.for_user())
    return starting_folder()


def _collect_again() -> None:
    """Frozen objects are left out of every later collection, which would otherwise hold up a key."""
    gc.freeze()
    gc.enable()


def check_fonts(model: Model, command: str) -> None:
    """Qt shows Chinese as boxes, without a word, when no font has it."""
    if model.settings.get("warn_of_fonts", True) and not QFontMetrics(QApplication.font()).inFontUcs4(ord("汉")):
        text = tr("No font for Chinese is installed, so it shows as boxes.")
        actions = [(tr("Don't tell me again"), partial(model.settings.set, "warn_of_fonts", False))]
        if command:
            text += " " + tr("Install one with: {command}", command=command)
            actions.insert(0, (tr("Copy the command"), partial(QApplication.clipboard().setText, command)))
        model.notify(Notice(text, "warning", tuple(actions)))
