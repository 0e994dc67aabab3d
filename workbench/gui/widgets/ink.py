"""Character formats from the theme's tokens."""

from PySide6.QtGui import QFont, QTextCharFormat

from workbench.gui import theme


def ink(token: str = "text", *, bold: bool = False, small: bool = False, behind: str = "") -> QTextCharFormat:
    style = QTextCharFormat()
    style.setForeground(theme.colour(token))
    if small:
        style.setFontPointSize(theme.small_font().pointSizeF())
    if bold:
        style.setFontWeight(QFont.Weight.DemiBold)
    if behind:
        style.setBackground(theme.colour(behind))
    return style
