"""The shortcut list and the About box."""

from PySide6.QtCore import qVersion
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QTreeWidgetItem

from workbench import __version__
from workbench.files.home import home
from workbench.gui import theme
from workbench.gui.core.features import MENUS
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.column_list import column_list
from workbench.gui.widgets.dialogs import FormDialog, tell
from workbench.gui.widgets.styling import styled
from workbench.i18n import tr


def show_shortcuts(model: Model) -> None:
    table = styled(column_list(tr("Keyboard shortcuts"), [tr("Command"), tr("Keys")]), role="roomy")
    menus = [*MENUS, ""]
    for command in sorted(model.commands.table.values(), key=lambda row: (menus.index(row.menu), row.order)):
        action = model.commands.action(command.id)
        if command.shortcut and action.isVisible():
            keys = ",  ".join(keys.toString(QKeySequence.SequenceFormat.NativeText) for keys in action.shortcuts())
            QTreeWidgetItem(table, [action.text().replace("&&", "&"), keys])
    dialog = FormDialog(model.window, tr("Keyboard shortcuts"))
    dialog.body.addWidget(table)
    dialog.resize(560, 560)
    dialog.open()


def show_about(model: Model) -> None:
    lines = [
        f"Prompt Workbench {__version__}",
        tr("See, trace and compare system prompts that are assembled from many files."),
        tr("MIT licence. Uses Qt {version} under the LGPL.", version=qVersion()),
        tr("Your settings, drafts and versions are in {folder}.", folder=home()),
    ]
    box = tell(model.window, tr("About Prompt Workbench"), "\n\n".join(lines))
    box.setIconPixmap(theme.icon("app").pixmap(64))
