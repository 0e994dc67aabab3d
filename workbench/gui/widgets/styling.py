"""Style-sheet properties, and boxes without Qt's default margins."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QSplitter, QStackedWidget, QVBoxLayout, QWidget

W = TypeVar("W", bound=QWidget)
B = TypeVar("B", bound=QBoxLayout)
Margins = tuple[int, int, int, int]
Item = QWidget | QLayout | None


def styled(widget: W, **properties: str | bool) -> W:
    """Set or change the properties that the style sheet reads; `theme` lists them."""
    changed = {name: value for name, value in properties.items() if widget.property(name) != value}
    for name, value in changed.items():
        widget.setProperty(name, value)
    if changed.keys() & {"surface", "role", "banner"}:
        widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    if changed and widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()
    return widget


def row(parent: QWidget | None, *items: Item, margins: Margins = (0, 0, 0, 0), gap: int = 8) -> QHBoxLayout:
    """Lay widgets out from left to right. None is a stretch."""
    return _filled(QHBoxLayout(parent) if parent else QHBoxLayout(), items, margins, gap)


def column(parent: QWidget | None, *items: Item, margins: Margins = (0, 0, 0, 0), gap: int = 0) -> QVBoxLayout:
    """Lay widgets out from top to bottom. None is a stretch."""
    return _filled(QVBoxLayout(parent) if parent else QVBoxLayout(), items, margins, gap)


def _filled(layout: B, items: tuple[Item, ...], margins: Margins, gap: int) -> B:
    layout.setContentsMargins(*margins)
    layout.setSpacing(gap)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout


def splitter(*panes: QWidget, vertical: bool = False) -> QSplitter:
    """Panes with a hairline between them."""
    result = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    result.setHandleWidth(1)
    result.setChildrenCollapsible(False)
    for pane in panes:
        result.addWidget(pane)
    return result


def stacked(*pages: QWidget) -> QStackedWidget:
    result = QStackedWidget()
    for page in pages:
        result.addWidget(page)
    return result


def show_all(layout: QLayout) -> None:
    """Show new widgets now. Qt would wait for the next turn of the event loop, and paint an empty box first."""
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if (widget := item.widget()) and widget.parent():
            widget.show()
        elif inner := item.layout():
            show_all(inner)


def tab_after(anchor: QWidget, newcomer: QWidget) -> QWidget:
    """Qt puts late widgets last in the Tab order; put these after `anchor`. Returns the last stop."""
    stops, widget = [], anchor.nextInFocusChain()
    while widget and widget is not anchor:
        if newcomer.isAncestorOf(widget) and widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
            stops.append(widget)
        widget = widget.nextInFocusChain()
    for stop in stops:
        QWidget.setTabOrder(anchor, stop)
        anchor = stop
    return anchor


def clear(layout: QLayout) -> None:
    """Delete all that a layout holds."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
