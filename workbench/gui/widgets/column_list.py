"""A flat list with columns."""

from collections.abc import Sequence

from PySide6.QtWidgets import QHeaderView, QTreeWidget


def column_list(name: str, titles: Sequence[str] = (), *, wide: int = 0) -> QTreeWidget:
    """The `wide` column takes the room that the others leave. Without titles there are two columns and no header."""
    table = QTreeWidget(columnCount=2)
    table.setAccessibleName(name)
    table.setHeaderLabels(titles)
    table.setHeaderHidden(not titles)
    table.setRootIsDecorated(False)
    header = table.header()
    header.setStretchLastSection(False)
    header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    header.setSectionResizeMode(wide, QHeaderView.ResizeMode.Stretch)
    return table
