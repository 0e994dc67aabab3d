"""Dialogs that show text as it is and delete themselves.

They answer through callbacks and run no nested event loop, so a test can press their buttons.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QPushButton, QWidget

from workbench.errors import WorkbenchError
from workbench.gui.widgets.buttons import Handler
from workbench.gui.widgets.labels import Label, caption
from workbench.gui.widgets.styling import column
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import tr


def tell(parent: QWidget | None, title: str, text: str, details: str = "") -> QMessageBox:
    box = _message_box(parent, title, text)
    box.setDetailedText(details)
    box.setEscapeButton(box.addButton(tr("Close"), QMessageBox.ButtonRole.RejectRole))
    box.open()
    return box


def ask(parent: QWidget | None, title: str, text: str, choices: Sequence[tuple[str, Handler]]) -> QMessageBox:
    """Offer `(button text, handler)` choices, and Cancel."""
    box = _message_box(parent, title, text)
    for name, handler in choices:
        button = box.addButton(caption(name), QMessageBox.ButtonRole.AcceptRole)
        button.clicked.connect(lambda _checked=False, handler=handler: handler())
    box.setEscapeButton(box.addButton(tr("Cancel"), QMessageBox.ButtonRole.RejectRole))
    box.open()
    return box


def _message_box(parent: QWidget | None, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setWindowTitle(title)
    box.setText(text)
    return box


class FormDialog(QDialog):
    """Add widgets to `body`, then call `open`. Without `submit` there is only a Close button.

    If `submit` raises a `WorkbenchError`, the dialog shows it and stays, with all that was typed.
    """

    def __init__(self, parent: QWidget | None, title: str, submit: Handler | None = None, verb: str = "") -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(420)
        self._submit = submit
        self.body = column(None, gap=8)
        self.error = Label("", "error", wrap=True)
        self.buttons = QDialogButtonBox()
        self.buttons.addButton(tr("Cancel") if submit else tr("Close"), QDialogButtonBox.ButtonRole.RejectRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        column(self, self.error, self.buttons, margins=(16, 16, 16, 14), gap=10).insertLayout(0, self.body, 1)
        self.error.hide()
        self.ok: QPushButton | None = None
        if submit:
            self.ok = self.buttons.addButton(caption(verb or tr("OK")), QDialogButtonBox.ButtonRole.AcceptRole)
            self.ok.setDefault(True)

    def open(self) -> None:
        """The focus starts in the body, although the buttons were made first."""
        stops = (w for w in self.findChildren(QWidget) if w.focusPolicy() & Qt.FocusPolicy.TabFocus and w.isEnabled())
        first = next((w for w in stops if w.isVisibleTo(self) and not self.buttons.isAncestorOf(w)), None)
        if first and not self.focusWidget():
            first.setFocus()
        super().open()

    def accept(self) -> None:
        try:
            if self._submit:
                self._submit()
        except WorkbenchError as error:
            self.error.show_text(str(error))
        else:
            super().accept()


def ask_text(
    parent: QWidget | None, title: str, label: str, done: Callable[[str], object], text: str = "", verb: str = ""
) -> FormDialog:
    """Ask for one line that isn't blank. `done` may raise a `WorkbenchError` to refuse it."""
    field = text_field(label, text)
    dialog = FormDialog(parent, title, lambda: done(field.text().strip()), verb)
    dialog.body.addWidget(Label(label, wrap=True))
    dialog.body.addWidget(field)
    if ok := dialog.ok:
        ok.setEnabled(bool(text.strip()))
        field.textChanged.connect(lambda typed: ok.setEnabled(bool(typed.strip())))
    field.selectAll()
    field.setFocus()
    dialog.open()
    return dialog


def choose_folder(parent: QWidget | None, title: str, start: Path, done: Callable[[Path], object]) -> QFileDialog:
    return _file_dialog(QFileDialog(parent, title, str(start)), QFileDialog.FileMode.Directory, done)


def choose_file(
    parent: QWidget | None, title: str, start: Path, done: Callable[[Path], object], filters: str = ""
) -> QFileDialog:
    return _file_dialog(QFileDialog(parent, title, str(start), filters), QFileDialog.FileMode.ExistingFile, done)


def choose_save_path(
    parent: QWidget | None, title: str, suggested: Path, done: Callable[[Path], object], filters: str = ""
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(suggested.parent), filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(suggested.name)
    return _file_dialog(dialog, QFileDialog.FileMode.AnyFile, done)


def _file_dialog(dialog: QFileDialog, mode: QFileDialog.FileMode, done: Callable[[Path], object]) -> QFileDialog:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    dialog.fileSelected.connect(lambda path: done(Path(path)))
    dialog.open()
    return dialog
