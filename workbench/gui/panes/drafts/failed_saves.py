"""What the user is told, and offered, when text can't be written."""

from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from workbench.errors import WorkbenchError
from workbench.files.decoding import TextFile
from workbench.files.saving import write_atomically, write_error
from workbench.files.write_plan import write_named_file
from workbench.gui.core.document import Document
from workbench.gui.core.window_model import Model
from workbench.gui.services.convert_dialog import offer_conversion
from workbench.gui.widgets.buttons import Handler
from workbench.gui.widgets.dialogs import ask, choose_save_path
from workbench.history.drafts import Unsaved
from workbench.i18n import tr

_MOST_LISTED = 6


def explain_failures(model: Model, failures: list[tuple[str, WorkbenchError]]) -> None:
    documents = model.documents
    path, error = failures[0]
    choices: list[tuple[str, Handler]] = []
    if error.rule == "unencodable":
        choices.append((tr("Save as UTF-8…"), partial(offer_conversion, model, path)))
        choices.append((tr("Go to the character"), partial(model.reveal, path, line=error.line)))
    else:
        choices.append((tr("Try again"), lambda: [documents.save(each) for each, _ in failures]))
    if document := documents.get(path):
        choices.append((tr("Save a copy…"), partial(save_copy, model, document)))
    listed = "\n".join(str(each) for _, each in failures[:_MOST_LISTED]) + "\n…" * (len(failures) > _MOST_LISTED)
    ask(
        model.window,
        tr("Not saved"),
        listed + "\n\n" + tr("Nothing on disk was changed, and your text is still here."),
        choices,
    )


def save_copy(model: Model, document: Document) -> None:
    """The user picks the place, so it may lie outside the workspace."""

    def write(target: Path) -> None:
        try:
            data = document.file.to_bytes()
        except WorkbenchError:
            data = TextFile(document.text, endings=document.file.endings).to_bytes()
        with model.reporting():
            write_named_file(target, data)
            model.notify(tr("Saved a copy as {file}.", file=target))

    suggested = model.folder / document.path
    start = suggested if suggested.parent.is_dir() else Path.home() / suggested.name
    choose_save_path(model.window, tr("Save a copy"), start, write)


def offer_last_copy(unsaved: Unsaved, error: WorkbenchError) -> None:
    """The one case in which closing asks: there is unsaved text, and its draft can't be written."""
    while unsaved:
        box = QMessageBox(QApplication.activeWindow())
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setWindowTitle(tr("Not saved"))
        box.setText(tr("Your unsaved edits can't be kept as drafts. {error}", error=error))
        keep = box.addButton(tr("Save a copy…"), QMessageBox.ButtonRole.AcceptRole)
        box.addButton(tr("Discard changes"), QMessageBox.ButtonRole.DestructiveRole)
        box.exec()
        if box.clickedButton() is not keep:
            return
        if chosen := QFileDialog.getExistingDirectory(None, tr("Save a copy")):
            try:
                place = Path(mkdtemp(prefix="unsaved-", dir=chosen))
                for path, (text, _) in unsaved.items():
                    write_atomically(
                        place / path.replace("../", ""), text.encode("utf-8", "replace"), make_folders=True
                    )
            except OSError as failure:
                error = write_error(failure, chosen)
            except WorkbenchError as failure:
                error = failure
            else:
                return
