"""The messages that layers put before or beside the user's words, traced like the system prompt."""

from PySide6.QtWidgets import QWidget

from workbench.gui.core.window_model import Model
from workbench.gui.panes.preview.prompt_finder import PromptFindBar
from workbench.gui.panes.preview.traced_view import TracedText
from workbench.gui.widgets.styling import column, styled
from workbench.gui.widgets.tabbed_pane import FlatTabs, PaneHeader
from workbench.i18n import tr
from workbench.model.assembly import Message


class MessagesPane(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._messages: list[Message] = []
        self.tabs = FlatTabs(tr("Messages"))
        self.view = TracedText(model, tr("Message"))
        self.view.setObjectName("message")
        self.view.setMinimumHeight(40)
        self._find = PromptFindBar(model, self.view)
        self._header = styled(PaneHeader(self.tabs), surface="window")
        column(self, self._header, self._find, self.view)
        self.tabs.currentChanged.connect(self._show_current)

    def refresh(self) -> None:
        self._messages = [m for m in self._model.good.messages if m.place in ("first_message", "turn") and m.text]
        names = {"first_message": tr("First message"), "turn": tr("This turn")}
        titles = [f"{names[message.place]} · {message.role}" for message in self._messages]
        if titles != [self.tabs.tabText(index) for index in range(self.tabs.count())]:
            self.tabs.blockSignals(True)
            while self.tabs.count():
                self.tabs.removeTab(0)
            for title in titles:
                self.tabs.addTab(title)
            self.tabs.blockSignals(False)
        self.setVisible(bool(titles))
        self._show_current()

    def wanted_height(self) -> int:
        """About enough for the longest message."""
        metrics = self.view.fontMetrics()
        width = max(self.view.viewport().width() - 16, 100)
        lines = max(
            sum(1 + metrics.horizontalAdvance(line) // width for line in message.text[:3000].split("\n"))
            for message in self._messages
        )
        return self._header.sizeHint().height() + lines * metrics.lineSpacing() + 24

    def show_lit(self) -> None:
        start = self.tabs.currentIndex()
        for step in range(len(self._messages) + 1 if self._messages else 0):
            self.tabs.setCurrentIndex((start + step) % len(self._messages))
            if self.view.marks.lit.ranges:
                self.view.scroll_to_lit()
                break

    def _show_current(self) -> None:
        if self._messages:
            message = self._messages[self.tabs.currentIndex()]
            self.view.show_text(message.text, message.spans, self._model.good)
            self._find.refresh()
