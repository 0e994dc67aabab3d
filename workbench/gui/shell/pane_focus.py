"""Moving the focus from pane to pane of whichever view is shown."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from workbench.gui.core.window_model import Model
from workbench.gui.panes.feature_tabs import FeatureTabs
from workbench.gui.shell.open_folder import windows


def next_pane(model: Model, step: int = 1) -> None:
    window = next(window for window in windows if window.model is model)
    panes = list(_panes(window.view(window.current_view)))
    focus = QApplication.focusWidget()
    at = next((n for n, pane in enumerate(panes) if focus and pane.isAncestorOf(focus)), -1 if step > 0 else 0)
    for distance in range(1, len(panes) + 1):
        if target := _first_stop(panes[(at + step * distance) % len(panes)]):
            target.setFocus()
            return


def previous_pane(model: Model) -> None:
    next_pane(model, -1)


def _panes(widget: QWidget) -> Iterator[QWidget]:
    """The visible parts of a view's outermost splitter, and of the splitters that are its parts."""
    split = widget if isinstance(widget, QSplitter) else None
    split = split or next((inner for inner in widget.findChildren(QSplitter) if inner.isVisible()), None)
    for part in filter(None, map(split.widget, range(split.count()))) if split else [widget]:
        if part.isVisible():
            yield from _panes(part) if isinstance(part, QSplitter) else [part]


def _first_stop(pane: QWidget) -> QWidget | None:
    """What takes the keys in a pane: its content if it has any, or else its tabs."""
    content = pane.stack.currentWidget() if isinstance(pane, FeatureTabs) else pane
    for root in filter(None, (content, pane)):
        for widget in filter(None, (root.focusProxy(), root, *root.findChildren(QWidget))):
            if widget.isVisible() and widget.isEnabled() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
                return widget
    return None
