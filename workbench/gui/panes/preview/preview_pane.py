"""The preview pane: Prompt, Tools and the features' tabs, under a token count and Copy."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from workbench.deferred import Deferred
from workbench.gui.core.features import Tab, all_features
from workbench.gui.core.window_model import Model
from workbench.gui.panes.feature_tabs import FeatureTabs
from workbench.gui.panes.preview.prompt_page import PromptPage
from workbench.gui.widgets.buttons import MenuButton, add_item
from workbench.gui.widgets.labels import tooltip
from workbench.gui.widgets.styling import row, styled
from workbench.gui.widgets.tabbed_pane import PaneHeader
from workbench.i18n import mark, tr, trn
from workbench.tokens import TOKENIZERS

_MARGINS = 68


class _CopyButton(QToolButton):
    """A click copies the system prompt, and its arrow offers the rest."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        styled(self, role="split")
        self.setText(tr("Copy"))
        self.setToolTip(f"{tr('Copy the system prompt')}  {model.commands.keys('preview.copy')}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.setMenu(menu := QMenu(self))
        menu.addActions([model.commands.action(f"preview.{id}") for id in ("copy", "copy_all", "export")])
        self.clicked.connect(lambda: model.commands.trigger("preview.copy"))


class PreviewPane(FeatureTabs):
    """Any view may hold one. `prompt.view` is the text widget; a hidden pane doesn't delay a visible one."""

    def __init__(self, model: Model) -> None:
        own = (
            Tab("prompt", mark("Prompt"), PromptPage),
            Tab("tools", mark("Tools"), Deferred("workbench.gui.panes.preview.tools_page.ToolsPage")),
        )
        super().__init__(model, tr("Preview"), (*own, *all_features().preview_tabs))
        styled(self, surface="base")
        page = self.page("prompt")
        assert isinstance(page, PromptPage)
        self.prompt = page
        self.tokens = styled(MenuButton(tr("Tokens"), self._fill_tokenizers, flat=True), tone="muted")
        self.copy = _CopyButton(model)
        self._tools = QWidget()
        row(self._tools, None, self.tokens, self.copy, gap=6)
        self.header.add(self._tools)
        self._second_row = PaneHeader("")
        self._second_row.hide()
        self.box.insertWidget(1, self._second_row)
        self.setMinimumWidth(300)
        self.current_changed.connect(self._turned)
        model.assembly_changed.connect(self._count_tools)
        model.counts_changed.connect(self._show_tokens)
        self.prompt.selected.changed.connect(self._show_tokens)
        self._turned()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_tokens()

    def _turned(self) -> None:
        self.setFocusProxy(self.page(self.current))
        # Other tabs have their own text to copy.
        self.copy.setVisible(self.current == "prompt")
        self._show_tokens()

    def _count_tools(self) -> None:
        self._model.set_badge("tools", str(len(self._model.good.tools) or ""))
        self._show_tokens()

    def _show_tokens(self) -> None:
        model, tally = self._model, self._model.tally
        name = tally.tokenizer if tally else model.selection.tokenizer
        total = tally.counts.request if tally else None
        long = f"{trn('{n} token', '{n} tokens', total)} · {name}" if total is not None else name
        short = long if total is None else f"{total:,} · {name}"
        whole = long
        if total is not None and tally and tally.counts.total != total:
            long = f"{trn('{n} token in all', '{n} tokens in all', total)} · {name}"
        room = self.width() - self.tabs.sizeHint().width() - self.copy.sizeHint().width() - _MARGINS
        fitting = [text for text in (long, short) if self.fontMetrics().horizontalAdvance(text) <= room]
        self.tokens.set_text(fitting[0] if fitting else long)
        if (selected := self.prompt.selected.tokens) is not None and self.current == "prompt":
            text = trn("{n} token selected", "{n} tokens selected", selected)
            fits = not fitting or self.fontMetrics().horizontalAdvance(text) <= room
            self.tokens.set_text(text if fits else tr("{count:,} selected", count=selected))
        # In a narrow pane the count and Copy take a row of their own, so that no tab is hidden.
        holder = self.header if fitting else self._second_row
        if self._tools.parent() is not holder:
            holder.add(self._tools)
            self._tools.show()
            self._second_row.setHidden(bool(fitting))
        self.tokens.setVisible(not model.stale)
        size = trn("{n} character", "{n} characters", sum(len(message.text) for message in model.good.messages))
        lines = [whole, *(tally.counts.breakdown() if tally else ()), size, tr("Click to choose the tokenizer.")]
        self.tokens.setToolTip(tooltip("\n".join(lines)))

    def _fill_tokenizers(self, menu: QMenu) -> None:
        model = self._model
        for name in TOKENIZERS:
            choose = partial(model.select, replace(model.chosen, tokenizer=name))
            add_item(menu, name, choose, checked=name == model.chosen.tokenizer)
