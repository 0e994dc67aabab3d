"""The manual, read inside the window."""

import re

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QTextCursor
from PySide6.QtWidgets import QDialogButtonBox, QTextBrowser

from workbench.bundled import DOCS
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import Button
from workbench.gui.widgets.dialogs import FormDialog
from workbench.i18n import language, tr

_GUIDES = {"en": "guide.md", "zh_CN": "guide.zh-CN.md"}


class Manual(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Guide"))
        self.setOpenLinks(False)
        self.setFont(theme.reading_font())
        self.document().setDocumentMargin(16)
        self.anchorClicked.connect(self._follow)
        self.setSource(QUrl.fromLocalFile(DOCS / _GUIDES[language()]))

    def _follow(self, link: QUrl) -> None:
        if not link.isRelative():
            QDesktopServices.openUrl(link)
            return
        page = self.source().resolved(link)
        page.setFragment(None)  # type: ignore[arg-type]
        if page.path().endswith(".md"):
            self.setSource(page)
            self._go_to_heading(link.fragment())

    def _go_to_heading(self, anchor: str) -> None:
        """Qt gives Markdown's headings no anchors."""
        block = self.document().begin()
        while anchor and block.isValid():
            name = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and name == anchor:
                self.setTextCursor(QTextCursor(block))
                self.verticalScrollBar().setValue(self.verticalScrollBar().value() + self.cursorRect().top())
                return
            block = block.next()


def show_guide(model: Model) -> None:
    dialog, manual = FormDialog(model.window, tr("Guide")), Manual()
    back = Button(tr("Back"), manual.backward)
    back.setEnabled(False)
    manual.backwardAvailable.connect(back.setEnabled)
    dialog.buttons.addButton(back, QDialogButtonBox.ButtonRole.ResetRole)
    dialog.body.addWidget(manual)
    dialog.resize(720, 620)
    # Not modal, so that the steps can be followed beside it.
    dialog.show()
