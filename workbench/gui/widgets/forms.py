"""Parts that forms share: their layout, a choice of fixed values, and a text of several lines."""

from collections.abc import Mapping

from PySide6.QtWidgets import QComboBox, QFormLayout, QPlainTextEdit

from workbench.gui.widgets.styling import styled
from workbench.i18n import tr


def form_layout() -> QFormLayout:
    return QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)


def choice_box(titles: Mapping[str, str], value: object = None) -> QComboBox:
    """`titles` maps each value to its marked title. An unknown `value` chooses the first."""
    box = QComboBox()
    for key, title in titles.items():
        box.addItem(tr(title), key)
    box.setCurrentIndex(max(0, box.findData(value or "")))
    return box


def text_area(name: str, text: str = "") -> QPlainTextEdit:
    area = styled(QPlainTextEdit(text), role="field")
    area.setAccessibleName(name)
    area.setTabChangesFocus(True)
    return area
