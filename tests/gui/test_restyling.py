"""Qt goes through every widget to restyle the application, so none may be deleted meanwhile."""

import gc

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.gui import theme


def build_a_window():
    with theme.sheet_set_aside():
        pass


@pytest.mark.parametrize("restyle", [build_a_window, lambda: theme.apply("dark")])
def test_a_forgotten_widget_is_not_collected_while_qt_restyles(qtbot, restyle):
    happened = []

    class Busy(QWidget):
        def event(self, event):
            if event.type() == QEvent.Type.StyleChange:
                garbage = [[] for _ in range(2 * gc.get_threshold()[0])]
                happened.append(f"restyled, with {len(garbage)} new objects")
            return super().event(event)

    theme.apply("light")
    qtbot.addWidget(busy := Busy())
    busy.show()
    gc.collect()
    forgotten = QLineEdit()
    forgotten.circle = forgotten
    forgotten.destroyed.connect(lambda: happened.append("collected"))
    del forgotten
    restyle()
    gc.collect()
    assert happened[0].startswith("restyled") and happened.index("collected") == len(happened) - 1
