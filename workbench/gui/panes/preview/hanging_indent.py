"""The later rows of a list item start under its first word."""

from math import ceil

from PySide6.QtCore import QPointF
from PySide6.QtGui import QTextBlock

from workbench.editing.prompt_markup import start_of_item

_WIDEST = 0.4  # of a row


def hang(block: QTextBlock) -> None:
    """A plain text widget ignores indents, so this breaks again a paragraph that it has laid out."""
    layout = block.layout()
    if layout.lineCount() < 2 or layout.lineAt(1).x() != layout.lineAt(0).x():
        return
    first, start = layout.lineAt(0), start_of_item(block.text())
    left, width = first.x(), first.width()
    indent = first.cursorToX(start)[0] - left  # type: ignore[index]
    if not (start and 0 < indent < width * _WIDEST):
        return
    top, shift = 0.0, 0.0
    layout.beginLayout()
    while (row := layout.createLine()).isValid():
        row.setLeadingIncluded(True)
        row.setLineWidth(width - shift)
        row.setPosition(QPointF(left + shift, top))
        top, shift = top + row.height() + min(0, ceil(row.leading())), indent
    layout.endLayout()
    block.setLineCount(layout.lineCount())
