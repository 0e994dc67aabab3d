"""The icons of `resources/icons`, drawn in a colour of the theme."""

from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from workbench.bundled import RESOURCES
from workbench.gui.theme.current import colour


def icon(name: str, token: str = "muted") -> QIcon:
    return _drawn(name, colour(token).name())


@cache
def _drawn(name: str, ink: str) -> QIcon:
    source = (RESOURCES / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", ink.encode())
    renderer = QSvgRenderer(QByteArray(source))
    result = QIcon()
    for size in (32, 64, 256) if name == "app" else (16, 22, 32, 44):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        result.addPixmap(pixmap)
    return result
