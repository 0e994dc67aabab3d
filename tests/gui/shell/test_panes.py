import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driving import settle


@pytest.mark.parametrize("view", ["personas", "matrix", "compare"])
def test_f6_moves_between_the_panes_of_the_view_that_is_shown(open_window, example, view):
    window = open_window(example(), background=False)
    window.model.show(view)
    settle(window)
    stops = set()
    for _ in range(3):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_F6)
        stops.add(QApplication.focusWidget())
    assert window.current_view == view
    assert len(stops) > 1
    assert all(window.view(view).isAncestorOf(stop) for stop in stops)
