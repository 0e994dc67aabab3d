"""The fields that make a search: what to find, its three switches, and what to put in its place."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QToolButton, QWidget

from workbench.editing.text_search import Query
from workbench.gui.widgets.labels import tooltip
from workbench.gui.widgets.styling import row
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import tr


class QueryFields(QWidget):
    """Holds `field` and the switches. Its owner places `replacement`."""

    changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.field, self.replacement = self._line(name), self._line(tr("Replace with"))
        self.case = self._switch("Aa", tr("Match case"))
        self.words = self._switch("W", tr("Whole words"))
        self.regex = self._switch(".*", tr("Regular expression"))
        row(self, self.field, self.case, self.words, self.regex, gap=2)

    def query(self) -> Query:
        switches = (self.case.isChecked(), self.words.isChecked(), self.regex.isChecked())
        return Query(self.field.text(), *switches, self.replacement.text())

    def begin(self, selected: str) -> None:
        """Take the focus, starting from the selected text if that is a short stretch of one line."""
        if selected and "\n" not in selected and len(selected) < 200 and not self.regex.isChecked():
            self.field.setText(selected)
        self.field.selectAll()
        self.field.setFocus()

    def _line(self, name: str) -> QLineEdit:
        line = text_field(name, hint=name)
        line.textChanged.connect(self.changed)
        return line

    def _switch(self, sign: str, name: str) -> QToolButton:
        button = QToolButton()
        button.setText(sign)
        button.setCheckable(True)
        button.setAccessibleName(name)
        button.setToolTip(tooltip(name))
        button.toggled.connect(self.changed)
        return button
