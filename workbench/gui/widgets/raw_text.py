"""The text of a Qt document, exactly as it was typed."""

from PySide6.QtGui import QTextDocument


def raw_text(document: QTextDocument) -> str:
    """`toPlainText` would turn a no-break space into a space."""
    return document.toRawText().replace("\u2029", "\n")
