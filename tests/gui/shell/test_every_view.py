import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QScrollArea,
    QTableView,
)

from tests.gui.driving import settle, shown
from workbench.gui.core.features import all_features
from workbench.i18n import set_language

CONTROLS = (QAbstractButton, QAbstractScrollArea, QAbstractSpinBox, QComboBox, QLineEdit)


def unnamed(window):
    for control in (control for kind in CONTROLS for control in shown(window, kind)):
        is_part = isinstance(control.parent(), QComboBox | QAbstractSpinBox | QTableView) or isinstance(
            control, QHeaderView | QScrollArea
        )
        if not (is_part or control.accessibleName() or (isinstance(control, QAbstractButton) and control.text())):
            yield f"{type(control.parent()).__name__}.{type(control).__name__}"


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_every_view_and_tab_names_its_controls_and_fits_720p(open_window, example, monkeypatch, language):
    monkeypatch.setenv("LANGUAGE", language)
    set_language(language)
    window, features = open_window(example("companion")), all_features()
    assert ("编排" in [button.text() for button in shown(window, QAbstractButton)]) == (language == "zh_CN")
    faults = []
    for page in (*features.side_tabs, *features.bottom_tabs, *features.preview_tabs, *features.views):
        window.model.show(page.id)
        settle(window)
        faults += [(page.id, name) for name in unnamed(window)]
        assert (page.id, window.width(), window.height()) == (page.id, 1280, 720)
    assert faults == []
