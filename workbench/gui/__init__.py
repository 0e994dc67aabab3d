"""The window. Importing this package loads no Qt, so that the worker can be started first."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.gui.shell.main_window import MainWindow

__all__ = ["open_window"]


def open_window(folder: str | PathLike[str]) -> "MainWindow":
    """Show a main window on a folder, or on one file of a folder. A `QApplication` must exist."""
    from workbench.gui.shell.open_folder import open_path

    return open_path(folder)
