"""What the clipboard or a drop holds that could be a capture."""

from pathlib import Path

from PySide6.QtCore import QMimeData


def source_in(data: QMimeData | None) -> Path | str | None:
    """A file, or else text. A folder is neither: dropping one opens it."""
    if data is None:
        return None
    if paths := [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]:
        return paths[0] if paths[0].is_file() else None
    return data.text() or None
