"""What a view shows when it has nothing to show: why, and what to do next."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.gui.widgets.buttons import Button, Handler
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import clear, column, row


class EmptyState(QWidget):
    """The first action is the primary one."""

    def __init__(self, title: str = "", text: str = "", actions: Sequence[tuple[str, Handler]] = ()) -> None:
        super().__init__()
        self.title = Label("", "title", wrap=True)
        self.text = Label("", "muted", wrap=True)
        for label in (self.title, self.text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._buttons = row(None)
        column(self, None, self.title, self.text, self._buttons, None, margins=(24, 12, 24, 12), gap=8)
        self.set_content(title, text, actions)

    def set_content(self, title: str, text: str = "", actions: Sequence[tuple[str, Handler]] = ()) -> None:
        self.title.setText(title)
        self.text.setText(text)
        clear(self._buttons)
        self._buttons.addStretch(1)
        for index, (name, handler) in enumerate(actions):
            self._buttons.addWidget(Button(name, handler, primary=index == 0))
        self._buttons.addStretch(1)
