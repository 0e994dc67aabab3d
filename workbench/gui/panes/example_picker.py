"""Starting from an example: the dialog of File > New, and the page of a folder without prompts."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from workbench.errors import UsageError, WorkbenchError
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import Button
from workbench.gui.widgets.dialogs import FormDialog, choose_folder
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import column, row, styled
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import tr
from workbench.project.examples import copy_example, default_example, list_examples
from workbench.start_folder import free_name


def choose_example(model: Model, name: str = "") -> None:
    NewDialog(model, name).open()


class NewDialog(FormDialog):
    def __init__(self, model: Model, name: str = "") -> None:
        super().__init__(model.window, tr("New from an example"), self._create, tr("Create"))
        self._model = model
        self._parent = Path(model.settings.get("new_in", str(Path.home())))
        self.list = styled(QTreeWidget(), role="roomy")
        self.list.setAccessibleName(tr("Examples"))
        self.list.setHeaderLabels([tr("Example"), tr("What it shows")])
        self.list.setRootIsDecorated(False)
        self.place = text_field(tr("New folder"))
        self.list.currentItemChanged.connect(self._suggest)
        for example in list_examples():
            item = QTreeWidgetItem(self.list, [example.name, example.summary])
            if example.name == (name or default_example()):
                self.list.setCurrentItem(item)
        self.list.resizeColumnToContents(0)
        self.body.addWidget(self.list)
        self.body.addLayout(row(None, Label(tr("New folder")), self.place, Button(tr("Browse…"), self._browse)))
        self.resize(720, 330)

    def _example(self) -> str:
        item = self.list.currentItem()
        return item.text(0) if item else ""

    def _suggest(self) -> None:
        if not self.place.isModified():
            self.place.setText(str(free_name(self._parent, self._example())))

    def _browse(self) -> None:
        choose_folder(self, tr("Where should the new folder go?"), self._parent, self._move)

    def _move(self, parent: Path) -> None:
        self._parent = parent
        self.place.setModified(False)
        self._suggest()

    def _create(self) -> None:
        if not self.place.text().strip():
            raise UsageError(tr("The new folder needs a name."), tr("Type one, or browse."))
        folder = copy_example(self._example(), self._parent / Path(self.place.text().strip()).expanduser())
        self._model.settings.set("new_in", str(folder.parent))
        QTimer.singleShot(0, self._model, partial(self._model.open_requested.emit, folder))


class EmptyFolderPage(QWidget):
    """An example is copied into the folder itself or, if that holds other files, into a new one."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        card = styled(QWidget(), role="card")
        title = Label(tr("This folder holds no prompts yet"), "title")
        lead = Label(tr("Start from an example, which becomes yours to edit:"), "muted")
        box = column(card, title, lead, margins=(24, 20, 24, 20), gap=10)
        buttons = []
        for example in list_examples():
            buttons.append(Button(example.name, partial(self._copy, example.name)))
            box.addLayout(row(None, buttons[-1], Label(example.summary), None, gap=12))
        for button in buttons:
            button.setMinimumWidth(max(other.sizeHint().width() for other in buttons) + 12)
        box.addSpacing(8)
        others = [("file.new", tr("New file…")), ("folder.open", tr("Open another folder…"))]
        box.addLayout(row(None, *(Button(text, partial(model.commands.trigger, id)) for id, text in others), None))
        column(self).addWidget(card, 0, Qt.AlignmentFlag.AlignCenter)

    def _copy(self, name: str) -> None:
        try:
            copy_example(name, self._model.folder)
        except UsageError:
            choose_example(self._model, name)
        except WorkbenchError as error:
            self._model.report(error)
        self._model.documents.refresh()
