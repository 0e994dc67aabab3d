"""The button beside a persona's name that picks its emoji."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QMenu, QToolButton, QWidget, QWidgetAction

from workbench.gui import theme
from workbench.gui.widgets.buttons import Button, add_item, context_menu
from workbench.gui.widgets.dialogs import ask_text
from workbench.i18n import tr

_CHOICES = "🧭📊📝🔍🌱🎧🌙📚💡🧠🤖🦉🐼🦊🐱🐳🎨🎭🎬🎵🧪🔧🚀💼📈💬🩺🍵🏮🌊🔥⭐"
_COLUMNS = 8


class EmojiButton(Button):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__("", self._open)
        self._emoji = ""
        self.setAccessibleName(tr("Emoji"))
        self.setToolTip(tr("Choose an emoji"))
        self.setFixedSize(self.fontMetrics().height() + 22, self.fontMetrics().height() + 12)
        self.setStyleSheet(f"padding: 0; font-size: {self.fontMetrics().height()}px")

    def set_emoji(self, emoji: str) -> None:
        self._emoji = emoji
        self.set_text(emoji)
        self.setIcon(QIcon() if emoji else theme.icon("personas"))

    def _open(self) -> None:
        menu, sheet = context_menu(self), QWidget()
        grid = QGridLayout(sheet)
        grid.setContentsMargins(4, 4, 4, 4)
        grid.setSpacing(2)
        for index, emoji in enumerate(_CHOICES):
            button = QToolButton()
            button.setText(emoji)
            button.setStyleSheet("font-size: 15pt")
            button.clicked.connect(partial(self._pick, menu, emoji))
            grid.addWidget(button, *divmod(index, _COLUMNS))
        action = QWidgetAction(menu)
        action.setDefaultWidget(sheet)
        menu.addAction(action)
        ask = partial(ask_text, self, tr("Emoji"), tr("Type or paste an emoji"), self.picked.emit, self._emoji)
        add_item(menu, tr("Another…"), ask)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _pick(self, menu: QMenu, emoji: str, _checked: bool = False) -> None:
        menu.close()
        self.picked.emit(emoji)
