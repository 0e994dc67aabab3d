"""Opening a folder or a file in a window, and going from one folder to another."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.shell.appearance import prepare_application
from workbench.gui.shell.main_window import MainWindow
from workbench.gui.widgets.dialogs import choose_file, choose_folder
from workbench.i18n import tr
from workbench.start_folder import locate

# A window without a parent lives only as long as something refers to it.
windows: list[MainWindow] = []


def open_path(path: str | os.PathLike[str]) -> MainWindow:
    folder, file = locate(Path(path))
    prepare_application()
    with theme.sheet_set_aside():
        window = MainWindow(folder)
    windows.append(window)
    window.closed.connect(partial(windows.remove, window))
    window.model.open_requested.connect(partial(go_to, window))
    window.model.reopen_requested.connect(partial(reopen, window, folder))
    window.show()
    if file:
        window.first_file = file
        window.open_file(file)
    return window


def go_to(window: MainWindow, path: Path) -> None:
    """A file of the window's folder opens in its editor. Any other place replaces the window."""
    model = window.model
    with model.reporting():
        folder, file = locate(path, model.folder)
        if folder != model.folder:
            reopen(window, path)
        elif file:
            window.open_file(file)


def reopen(window: MainWindow, path: Path) -> MainWindow:
    """The old window closes first, so that the new one finds its drafts and its place on the screen."""
    locate(path)
    window.close()
    return open_path(path)


def choose_workspace(model: Model) -> None:
    choose_folder(model.window, tr("Open a folder of prompts"), model.folder.parent, model.open_requested.emit)


def choose_single_file(model: Model) -> None:
    choose_file(model.window, tr("Open a prompt file"), model.folder, model.open_requested.emit)


def show_in_file_manager(model: Model) -> None:
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(model.folder)):
        model.notify(tr("No file manager answered. The folder is {folder}.", folder=model.folder))
