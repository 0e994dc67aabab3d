"""What every form is: a scrolling sheet for one open document, with that document's undo."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from workbench.gui.views.personas.form_link import Writer, takes_undo_key
from workbench.i18n import tr


class FormArea(QScrollArea):
    editing: Writer
    sheet: QWidget

    @property
    def path(self) -> str:
        return self.editing.document.path

    def show_sheet(self) -> None:
        self.setWidget(self.sheet)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName(tr("Form for {file}", file=self.path))

    def go_to(self, offset: int) -> None:
        """Bring the control for a place in the document into view."""
        raise NotImplementedError

    def travel(self, back: bool) -> None:
        """Undo or redo, and show what changed."""
        if self.sheet.isEnabled() and (offset := self.editing.travel(back)) is not None:
            self.go_to(offset)

    def event(self, event: QEvent) -> bool:
        return takes_undo_key(event, self.travel) or super().event(event)
