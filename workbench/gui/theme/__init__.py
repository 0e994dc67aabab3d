"""Colour tokens, fonts and icons. The tokens are the keys of `resources/themes/light.json`.

Ask for a colour when painting. Whatever keeps a colour, font or icon renews it in a method connected to
`theme.signals.changed`, which also announces a change of zoom.

The style sheet reads these widget properties (set them with `widgets.styling.styled`):
`surface`: base, window. `role`: card, header, primary (a button), field (a text area), flat (a tab bar).
`tone` of a label or link: muted, accent, warning, error, success, title.
"""

from workbench.gui.theme.current import (
    apply,
    colour,
    is_dark,
    layer_colour,
    mono_font,
    reading_font,
    sheet_set_aside,
    signals,
    small_font,
    tint,
)
from workbench.gui.theme.icons import icon

__all__ = [
    "apply",
    "colour",
    "icon",
    "is_dark",
    "layer_colour",
    "mono_font",
    "reading_font",
    "sheet_set_aside",
    "signals",
    "small_font",
    "tint",
]
