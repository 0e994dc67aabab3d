"""A strip with a message and what can be done about it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from workbench.gui import theme
from workbench.gui.widgets.buttons import Handler, IconButton, LinkButton
from workbench.gui.widgets.flow import FlowLayout
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import clear, column, row, show_all, styled
from workbench.i18n import tr
from workbench.shortening import shortened

_LONGEST = 500


class Banner(QWidget):
    """Hidden until `show_message`. The actions follow the text, or stand under it in a `narrow` pane."""

    dismissed = Signal()

    def __init__(self, parent: QWidget | None = None, *, closable: bool = False, narrow: bool = False) -> None:
        super().__init__(parent)
        self.label = Label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.label.setWordWrap(True)
        self._icon = QLabel()
        self._kind = "info"
        self._titles: list[str] = []
        self._handlers: list[Handler] = []
        self._links = FlowLayout(gap=6) if narrow else row(None, gap=6)
        body = column(None, self.label, self._links, gap=2) if narrow else row(None, self.label, self._links)
        body.setStretch(0, 1)
        box = row(self, margins=(12, 6, 8, 6))
        box.addWidget(self._icon, 0, Qt.AlignmentFlag.AlignTop if narrow else Qt.AlignmentFlag.AlignVCenter)
        box.addLayout(body, 1)
        if closable:
            box.addWidget(IconButton("close", tr("Dismiss"), self._dismiss), 0, Qt.AlignmentFlag.AlignTop)
        theme.signals.changed.connect(self._restyle)
        self.hide()

    def show_message(self, text: str, kind: str = "info", actions: Sequence[tuple[str, Handler]] = ()) -> None:
        """`kind` is info, warning or error."""
        self._kind = kind
        self.label.setText(shortened(text, _LONGEST))
        self.setAccessibleName(self.label.text())
        styled(self, banner=kind)
        self._restyle()
        self._handlers = [handler for _, handler in actions]
        titles = [title for title, _ in actions]
        if titles != self._titles:
            self._titles = titles
            clear(self._links)
            for index, title in enumerate(titles):
                self._links.addWidget(LinkButton(title, lambda index=index: self._handlers[index]()))  # type: ignore[misc]
            show_all(self._links)
        self.show()

    def text(self) -> str:
        return self.label.text()

    def _dismiss(self) -> None:
        self.hide()
        self.dismissed.emit()

    def _restyle(self) -> None:
        self._icon.setPixmap(theme.icon(self._kind, "hint" if self._kind == "info" else self._kind).pixmap(16))
