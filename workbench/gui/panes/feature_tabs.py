"""A tabbed pane that features fill, and that `Model.show` and `Model.set_badge` reach."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.gui.core.features import Tab
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.tabbed_pane import TabbedPane
from workbench.i18n import tr


class FeatureTabs(TabbedPane):
    wanted = Signal(int)  # with the height in lines that the tab asks for

    def __init__(self, model: Model, name: str, tabs: Iterable[Tab] = ()) -> None:
        super().__init__(name)
        self._model = model
        self._tabs: dict[str, Tab] = {}
        self.add_tabs(tabs)
        model.badge_changed.connect(self.set_badge)
        model.assembly_changed.connect(self._offer)

    def add_tabs(self, tabs: Iterable[Tab]) -> None:
        for tab in tabs:
            self.add_tab(tab.id, tr(tab.title), partial(tab.create, self._model))
            self.set_badge(tab.id, self._model.badges.get(tab.id, ""))
            self._tabs[tab.id] = tab
        self._offer()

    def bring_up(self, id: str) -> QWidget:
        """Show a tab, and ask whoever has hidden this pane to show it."""
        self.wanted.emit(self._tabs[id].lines if id in self._tabs else 0)
        return self.show_tab(id)

    def _offer(self) -> None:
        # A failed render says nothing about which tabs apply, and they mustn't flicker while a tag is half typed.
        if not self._model.stale or not self._model.good.layers:
            for tab in self._tabs.values():
                if tab.when:
                    self.set_tab_visible(tab.id, tab.when(self._model))
