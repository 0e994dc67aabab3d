"""The menu bar, built from the command table."""

from functools import partial

from PySide6.QtWidgets import QMainWindow, QMenu

from workbench.gui.core.features import MENUS
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import add_item, live_menu
from workbench.i18n import tr
from workbench.settings import recent_folders


def build_menus(window: QMainWindow, model: Model) -> None:
    commands = model.commands
    # Shortcuts belong to the window, so that they work for commands without a menu too.
    window.addActions([commands.action(id) for id in commands.table])
    for name, title in MENUS.items():
        rows = sorted((row for row in commands.table.values() if row.menu == name), key=lambda row: row.order)
        if not rows:
            continue
        menu = window.menuBar().addMenu(tr(title))
        for before, row in zip([rows[0], *rows], rows, strict=False):
            if row.order // 100 != before.order // 100:
                menu.addSeparator()
            menu.addAction(commands.action(row.id))
            if row.id == "folder.open_file":
                recent = live_menu(menu, partial(fill_recent, model))
                recent.setTitle(tr("Open recent"))
                menu.addMenu(recent)


def fill_recent(model: Model, menu: QMenu) -> None:
    folders = [folder for folder in recent_folders(model.settings) if folder != model.folder]
    for folder in folders:
        add_item(menu, str(folder), partial(model.open_requested.emit, folder))
    if not folders:
        menu.addAction(tr("No other folders yet")).setEnabled(False)
