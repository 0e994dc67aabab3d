"""A row of buttons of which one is on."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QSizePolicy, QWidget

from workbench.gui.widgets.buttons import Button
from workbench.gui.widgets.styling import row, styled


class Segmented(QWidget):
    """`choices` are values, or map values to labels. `chosen(value)` comes from the user only, not from `set_value`."""

    chosen = Signal(str)

    def __init__(self, name: str, choices: Sequence[str] | Mapping[str, str], parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        styled(self, role="segments")
        labels = choices if isinstance(choices, Mapping) else {value: value for value in choices}
        self.buttons = {value: styled(Button(label), role="segment") for value, label in labels.items()}
        self._group = QButtonGroup(self)
        for index, button in enumerate(self.buttons.values()):
            button.setCheckable(True)
            button.setAccessibleDescription(name)
            self._group.addButton(button, index)
        self._group.idClicked.connect(self._clicked)
        row(self, *self.buttons.values(), margins=(2, 2, 2, 2), gap=1)

    def value(self) -> str | None:
        return next((value for value, button in self.buttons.items() if button.isChecked()), None)

    def set_value(self, value: str | None) -> None:
        self._group.setExclusive(False)
        for candidate, button in self.buttons.items():
            button.setChecked(candidate == value)
        self._group.setExclusive(True)

    def _clicked(self, index: int) -> None:
        self.chosen.emit(list(self.buttons)[index])
