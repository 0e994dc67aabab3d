"""The theme in use, which feeds both the palette and the style sheet."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from string import Template
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QPalette
from PySide6.QtWidgets import QApplication

from workbench.bundled import RESOURCES
from workbench.i18n import mark

THEMES = {"system": mark("Follow the system"), "light": mark("Light"), "dark": mark("Dark")}
ZOOMS = (70, 80, 90, 100, 110, 125, 150, 175, 200)

_SMALLEST_POINTS = 9.75
_MONO_FAMILIES = ("JetBrains Mono", "Cascadia Mono", "SF Mono", "Menlo", "Consolas", "Noto Sans Mono")
_READING_FAMILIES = ("Noto Sans", "Noto Sans CJK SC")
_ROLES = {
    "window": ("Window", "AlternateBase"),
    "base": ("Base", "Button", "ToolTipBase", "Light"),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText", "HighlightedText"),
    "muted": ("PlaceholderText",),
    "text_selection": ("Highlight",),
    "accent": ("Link", "LinkVisited", "Accent"),
    "border": ("Midlight", "Mid"),
    "border_strong": ("Dark", "Shadow"),
}


class _Theme(NamedTuple):
    colours: dict[str, QColor]
    layers: tuple[QColor, ...]


@cache
def _load(name: str) -> _Theme:
    data = json.loads((RESOURCES / "themes" / f"{name}.json").read_text(encoding="utf-8"))
    return _Theme({key: QColor(value) for key, value in data["colours"].items()}, tuple(map(QColor, data["layers"])))


class _Signals(QObject):
    changed = Signal()


signals = _Signals()
_name = "light"
_choice = "system"
_zoom = 0  # until a theme is applied
_points = _SMALLEST_POINTS


def apply(choice: str = "system", zoom: int = 100) -> None:
    """Style the application. `choice` is a key of `THEMES`, and `zoom` is in percent."""
    global _name, _choice, _zoom, _points
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if not _zoom:
        app.setStyle("Fusion")
        _points = max(_SMALLEST_POINTS, app.font().pointSizeF())
        app.styleHints().colorSchemeChanged.connect(lambda: apply(_choice, _zoom))
    system = "dark" if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    name, _choice = choice if choice in ("light", "dark") else system, choice
    zoom = min(max(zoom, ZOOMS[0]), ZOOMS[-1])
    if (name, zoom) == (_name, _zoom):
        return
    _name, _zoom = name, zoom
    font = app.font()
    font.setPointSizeF(_points * zoom / 100)
    tokens = {key: value.name() for key, value in _load(name).colours.items()}
    sheet = Template((RESOURCES / "themes" / "style.qss").read_text(encoding="utf-8"))
    with _keeping_every_widget():
        # Widgets under a style sheet keep the font and palette that they had when it was set.
        app.setStyleSheet("")
        app.setFont(font)
        app.setPalette(_palette())
        app.setStyleSheet(sheet.substitute(tokens, name=name, icons=(RESOURCES / "icons").as_posix()))
    signals.changed.emit()


@contextmanager
def sheet_set_aside() -> Iterator[None]:
    """For building a whole window. Under a style sheet, Qt styles a widget again whenever it gets a new ancestor."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet = app.styleSheet()
    with _keeping_every_widget():
        app.setStyleSheet("")
        try:
            yield
        finally:
            app.setStyleSheet(sheet)


@contextmanager
def _keeping_every_widget() -> Iterator[None]:
    """Qt restyles from a list of all widgets, and crashes if Python collects one of them in the meantime."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def _palette() -> QPalette:
    palette = QPalette(colour("base"), colour("window"))
    for token, roles in _ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], colour(token))
    for role in _ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], colour("faint"))
    return palette


def is_dark() -> bool:
    return _name == "dark"


def colour(token: str) -> QColor:
    return QColor(_load(_name).colours[token])


def layer_colour(index: int) -> QColor:
    """One of the colours that tell layers apart; grey for a negative index. `Model.colour_of` picks a file's."""
    layers = _load(_name).layers
    return colour("neutral_layer") if index < 0 else QColor(layers[index % len(layers)])


def tint(hue: QColor, opacity: float) -> QColor:
    """A wash of a colour, to paint behind text."""
    washed = QColor(hue)
    washed.setAlphaF(opacity)
    return washed


def small_font() -> QFont:
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * 0.86)
    return font


def mono_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    if family := _first_installed(_MONO_FAMILIES):
        font.setFamily(family)
    font.setPointSizeF(QApplication.font().pointSizeF() * 0.96)
    return font


def reading_font() -> QFont:
    """For long text. A plain text widget can't space its lines, and DejaVu Sans sets them tight."""
    font = QApplication.font()
    if QFontInfo(font).family() == "DejaVu Sans" and (family := _first_installed(_READING_FAMILIES)):
        font.setFamily(family)
    return font


@cache
def _first_installed(families: tuple[str, ...]) -> str:
    return next((family for family in families if QFontDatabase.hasFamily(family)), "")
