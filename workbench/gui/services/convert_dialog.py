"""Saving a file as UTF-8, after the user has seen how its bytes are read and has chosen the encoding."""

from itertools import islice

from PySide6.QtWidgets import QTreeWidgetItem

from workbench.errors import WorkbenchError
from workbench.files.conversion import REPLACEMENT, Reading, readings
from workbench.files.disk import DiskTree
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.column_list import column_list
from workbench.gui.widgets.dialogs import FormDialog
from workbench.gui.widgets.forms import text_area
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import styled
from workbench.i18n import tr, trn
from workbench.shortening import shortened

_MOST_LINES = 200
_MOST_CHARS = 400
_LEAD = 24  # how much of a long line is shown before its first character beyond ASCII


def offer_conversion(model: Model, path: str) -> None:
    """It also takes a file that can't be opened, because it isn't valid in any encoding."""
    with model.reporting():
        model.documents.recheck()
        document = model.documents.get(path)
        if document and document.conflict:
            model.documents.save_conflicted.emit(path)
        else:
            ConvertDialog(model, path).open()


class ConvertDialog(FormDialog):
    def __init__(self, model: Model, path: str) -> None:
        document, disk = model.documents.get(path), DiskTree(model.folder, model.disk.allowed)
        self._data = document.base.to_bytes() if document and not document.exists else disk.read_bytes(path)
        super().__init__(model.window, tr("Save as UTF-8"), self._save, tr("Save as UTF-8"))
        self._model, self._path = model, path
        try:
            base = document.base if document else disk.read(path)
            lead = tr("{file} was read as {encoding}.", file=path, encoding=base.encoding_name)
        except WorkbenchError:
            base, lead = None, tr("{file} couldn't be read as text.", file=path)
        self._readings = readings(self._data, document.file if document else None, base)
        if len(self._readings) > 1:
            lead += " " + tr("Choose the encoding in which its text looks right.")

        self.list = styled(column_list(tr("Encodings"), [tr("Read as"), tr("Text")], wide=1), role="roomy")
        for reading in self._readings:
            QTreeWidgetItem(self.list, [_title(reading), next((_excerpt(x) for _, x in reading.telling_lines()), "")])
        self.lines = text_area(tr("The text as it will be saved"))
        self.lines.setReadOnly(True)
        self.note = Label("", "warning", wrap=True)
        self.body.addWidget(Label(lead, wrap=True))
        self.body.addWidget(self.list, 3)
        self.body.addWidget(Label(tr("The lines that go beyond ASCII, as they will be saved:"), "muted"))
        self.body.addWidget(self.lines, 2)
        self.body.addWidget(self.note)
        self.body.addWidget(Label(tr("The old file is kept: see File > Show set-aside text."), "muted", wrap=True))
        self.list.currentItemChanged.connect(self._show)
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self.list.setVisible(len(self._readings) > 1)
        self.resize(680, 540 if len(self._readings) > 1 else 320)

    def _chosen(self) -> Reading:
        return self._readings[max(0, self.list.currentIndex().row())]

    def _show(self) -> None:
        reading = self._chosen()
        lines = islice(reading.telling_lines(), _MOST_LINES)
        self.lines.setPlainText("\n".join(f"{number}:  {_excerpt(line)}" for number, line in lines))
        self.note.setText(tr("Each {sign} stands for bytes that mean nothing in this encoding.", sign=REPLACEMENT))
        self.note.setVisible(bool(reading.replaced))

    def _save(self) -> None:
        reading, model = self._chosen(), self._model
        model.documents.convert(self._path, self._data, reading.file)
        model.notify(tr("Saved {file} as UTF-8.", file=self._path))
        if (first := reading.file.text.find(REPLACEMENT)) >= 0 and reading.replaced:
            model.reveal(self._path, first, first + 1)


def _title(reading: Reading) -> str:
    if not reading.replaced:
        return reading.name
    return trn("{name}, {n} place replaced", "{name}, {n} places replaced", reading.replaced, name=reading.name)


def _excerpt(line: str) -> str:
    start = next(index for index, character in enumerate(line) if not character.isascii()) - _LEAD
    shown = "…" + line[start:] if start > _LEAD else line
    return shortened(shown, _MOST_CHARS)
