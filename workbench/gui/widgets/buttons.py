"""Buttons: plain, link, icon and menu."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QStyle, QStyleOptionButton, QToolButton, QWidget

from workbench.gui import theme
from workbench.gui.widgets.labels import caption, tooltip
from workbench.gui.widgets.styling import styled

Handler = Callable[[], object]


class Button(QPushButton):
    """A click leaves the focus where it was, so the user can go on typing. `set_text` keeps an `&`."""

    def __init__(self, text: str = "", on_click: Handler | None = None, *, primary: bool = False) -> None:
        super().__init__(caption(text))
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if primary:
            styled(self, role="primary")
        if on_click:
            self.clicked.connect(lambda: on_click())

    def set_text(self, text: str) -> None:
        self.setText(caption(text))


class LinkButton(Button):
    """Looks like a link. `tone` is empty, muted, warning or error."""

    def __init__(self, text: str = "", on_click: Handler | None = None, tone: str = "") -> None:
        super().__init__(text, on_click)
        styled(self, role="link", tone=tone)
        self.setCursor(Qt.CursorShape.PointingHandCursor)


class IconButton(QToolButton):
    """`name` is its tooltip and its accessible name."""

    def __init__(self, icon: str, name: str, on_click: Handler | None = None) -> None:
        super().__init__()
        self._icon = icon
        self.setAccessibleName(name)
        self.setToolTip(tooltip(name))
        self._restyle()
        theme.signals.changed.connect(self._restyle)
        if on_click:
            self.clicked.connect(lambda: on_click())

    def _restyle(self) -> None:
        self.setIcon(theme.icon(self._icon))


class MoreButton(IconButton):
    """Three dots that open a menu, which `fill(menu)` builds afresh each time."""

    def __init__(self, name: str, fill: Callable[[QMenu], object]) -> None:
        super().__init__("more", name)
        self.setMenu(live_menu(self, fill))
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)


class MenuButton(Button):
    """Opens a menu that `fill(menu)` builds afresh each time. `name` is its accessible name."""

    def __init__(self, name: str, fill: Callable[[QMenu], object] = QMenu.clear, *, flat: bool = False) -> None:
        super().__init__(name)
        self.setAccessibleName(name)
        styled(self, role="flat-menu" if flat else "menu")
        self.setMenu(live_menu(self, fill))

    def use_popup(self, open_popup: Handler) -> None:
        """Open something else in place of the menu, and keep the arrow."""
        self.setMenu(None)  # type: ignore[arg-type]
        self.clicked.connect(lambda: open_popup())

    def initStyleOption(self, option: QStyleOptionButton) -> None:
        super().initStyleOption(option)
        option.features |= QStyleOptionButton.ButtonFeature.HasMenu

    def sizeHint(self) -> QSize:
        """Qt makes room for the arrow only where there is a menu."""
        arrow = 0 if self.menu() else self.style().pixelMetric(QStyle.PixelMetric.PM_MenuButtonIndicator)
        return super().sizeHint() + QSize(arrow, 0)


def live_menu(parent: QWidget, fill: Callable[[QMenu], object]) -> QMenu:
    """A menu that `fill(menu)` builds afresh whenever it opens."""
    menu = QMenu(parent)
    menu.setToolTipsVisible(True)

    def refill() -> None:
        menu.clear()
        for submenu in menu.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            submenu.deleteLater()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


def context_menu(parent: QWidget) -> QMenu:
    """A menu to fill and `popup`, which deletes itself."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def add_item(menu: QMenu, text: str, run: Handler, *, checked: bool | None = None, enabled: bool = True) -> QAction:
    action = menu.addAction(caption(text))
    action.setEnabled(enabled)
    if checked is not None:
        action.setCheckable(True)
        action.setChecked(checked)
    action.triggered.connect(lambda: run())
    return action


def on_context_menu(widget: QWidget, open_menu: Callable[[QPoint], object]) -> None:
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(open_menu)
