"""A field for one line, which always has a name for screen readers."""

from PySide6.QtWidgets import QLineEdit


def text_field(name: str, text: str = "", *, hint: str = "", clearable: bool = False) -> QLineEdit:
    field = QLineEdit(text, placeholderText=hint, clearButtonEnabled=clearable, maxLength=1_000_000)
    field.setAccessibleName(name)
    return field
