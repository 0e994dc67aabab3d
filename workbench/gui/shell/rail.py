"""The column of buttons that switches between views."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QButtonGroup, QToolButton, QWidget

from workbench.gui import theme
from workbench.gui.core.features import View
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.styling import column, styled
from workbench.i18n import tr


class Rail(QWidget):
    def __init__(self, model: Model, views: Iterable[View]) -> None:
        super().__init__()
        styled(self, role="rail", surface="window")
        self.buttons: dict[View, QToolButton] = {}
        group = QButtonGroup(self)
        for view in views:
            button = self.buttons[view] = styled(QToolButton(), role="view")
            button.setText(tr(view.title))
            button.setToolTip(f"{tr(view.title)}  {model.commands.keys(f'view.{view.id}')}")
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setCheckable(True)
            button.clicked.connect(model.commands.action(f"view.{view.id}").trigger)
            group.addButton(button)
        column(self, *self.buttons.values(), None, margins=(4, 8, 5, 8), gap=4)
        self._restyle()
        theme.signals.changed.connect(self._restyle)

    def set_current(self, id: str) -> None:
        for view, button in self.buttons.items():
            button.setChecked(view.id == id)
            button.setIcon(theme.icon(view.icon, "accent" if view.id == id else "muted"))

    def _restyle(self) -> None:
        for view, button in self.buttons.items():
            button.setFont(theme.small_font())
            button.setIcon(theme.icon(view.icon, "accent" if button.isChecked() else "muted"))
            button.setIconSize(QSize(22, 22))
        widths = [button.fontMetrics().horizontalAdvance(button.text()) + 12 for button in self.buttons.values()]
        for button in self.buttons.values():
            button.setFixedWidth(max(56, *widths))
