"""A pane's header, and a pane of flat tabs whose pages are built on demand."""

from collections.abc import Callable
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from workbench.gui.widgets.labels import Label, caption
from workbench.gui.widgets.styling import column, row, styled, tab_after


class FlatTabs(QTabBar):
    """Tabs that are only words; the current one is bold."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        styled(self, role="flat")
        self.setDrawBase(False)
        self.setExpanding(False)
        self.setElideMode(Qt.TextElideMode.ElideNone)
        # A bold title is wider.
        self.currentChanged.connect(self._resize)

    def _resize(self) -> None:
        self.setIconSize(self.iconSize())  # the one public call that makes a tab bar measure its tabs again


class PaneHeader(QWidget):
    """The strip above a pane: a title or a widget such as `FlatTabs`, then whatever `add` puts at the right."""

    def __init__(self, lead: str | QWidget, *trailing: QWidget) -> None:
        super().__init__()
        styled(self, role="header")
        self.lead = Label(lead, "title") if isinstance(lead, str) else lead
        left = 5 if isinstance(lead, QTabBar) else 12
        self.box = row(self, self.lead, None, *trailing, margins=(left, 0, 10, 1), gap=6)
        self.setSizePolicy(self.sizePolicy().horizontalPolicy(), self.sizePolicy().Policy.Fixed)

    def add(self, widget: QWidget) -> None:
        self.box.addWidget(widget)

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), max(super().sizeHint().height(), self.fontMetrics().height() + 19))


@runtime_checkable
class HasHeaderTools(Protocol):
    header_tools: QWidget  # stands beside the tabs while the page is the current one


class TabbedPane(QWidget):
    """A header of flat tabs over their pages. A page is built when it is first shown."""

    current_changed = Signal(str)

    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.tabs = FlatTabs(name)
        self.header = PaneHeader(self.tabs)
        self.stack = QStackedWidget()
        self._titles: dict[str, str] = {}
        self._factories: dict[str, Callable[[], QWidget]] = {}
        self._pages: dict[str, QWidget] = {}
        self.box = column(self, self.header, self.stack)
        self.tabs.currentChanged.connect(self._turn)

    def add_tab(self, id: str, title: str, create: Callable[[], QWidget]) -> None:
        """The first tab is built at once."""
        self._titles[id], self._factories[id] = title, create
        self.tabs.addTab(caption(title))

    @property
    def ids(self) -> list[str]:
        return list(self._titles)

    @property
    def current(self) -> str:
        return self.ids[self.tabs.currentIndex()] if self._titles else ""

    def page(self, id: str) -> QWidget:
        if id not in self._pages:
            self._pages[id] = self._factories[id]()
            self.stack.addWidget(self._pages[id])
            if isinstance(page := self._pages[id], HasHeaderTools):
                self.header.add(page.header_tools)
                page.header_tools.setVisible(id == self.current)
                self.current_changed.connect(lambda current: page.header_tools.setVisible(id == current))
            tab_after(self.tabs, self._pages[id])
        return self._pages[id]

    def show_tab(self, id: str) -> QWidget:
        self.set_tab_visible(id, True)
        self.tabs.setCurrentIndex(self.ids.index(id))
        return self.page(id)

    def set_badge(self, id: str, text: str) -> None:
        if id in self._titles:
            index, label = self.ids.index(id), caption(f"{self._titles[id]} {text}".strip())
            if self.tabs.tabText(index) != label:
                self.tabs.setTabText(index, label)
                self.tabs.updateGeometry()  # Qt leaves this out while the tabs are hidden

    def set_tab_visible(self, id: str, visible: bool) -> None:
        index = self.ids.index(id)
        if self.tabs.isTabVisible(index) != visible:
            self.tabs.setTabVisible(index, visible)
            self.tabs.updateGeometry()

    def _turn(self, index: int) -> None:
        if index >= 0:
            self.stack.setCurrentWidget(self.page(self.ids[index]))
            self.current_changed.emit(self.ids[index])
