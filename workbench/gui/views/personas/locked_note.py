"""The note under a form that names the locked layers which follow the persona."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from workbench.gui import theme
from workbench.gui.core.document import Document
from workbench.gui.core.navigation import Highlight
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import LinkButton
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import clear, column, row
from workbench.i18n import tr, trn
from workbench.personas.placement import locked_after


class LockedLayers(QWidget):
    def __init__(self, model: Model, document: Document) -> None:
        super().__init__()
        self._model, self._document = model, document
        self._shown: list[tuple[str, str]] = []
        self._box = column(self, margins=(12, 10, 8, 10), gap=6)
        model.counts_changed.connect(self._refresh)
        self.hide()
        self._refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("border"))
            painter.setBrush(theme.colour("window"))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)

    def _refresh(self) -> None:
        model, counts, notes = self._model, self._model.counts, []
        for index in locked_after(model.counted, self._document.path) if counts else ():
            layer = model.counted.layers[index]
            words = tr(
                "Locked · {name} follows this persona, whatever it says. {tokens}",
                name=model.project.label(layer.file) if layer.file else layer.name,
                tokens=trn("{n} token", "{n} tokens", counts.layers[index] if counts else 0),
            )
            notes.append((layer.id, words))
        if notes == self._shown:
            return
        self._shown = notes
        clear(self._box)
        for id, words in notes:
            icon = QLabel()
            icon.setPixmap(theme.icon("lock").pixmap(16))
            line = row(None, icon)
            line.addWidget(Label(words, "muted", wrap=True), 1)
            link = LinkButton(tr("Show"), partial(model.light_up, Highlight(layer=id)))
            line.addWidget(link, 0, Qt.AlignmentFlag.AlignVCenter)
            self._box.addLayout(line)
        self.setVisible(bool(notes))
