"""A bar that shows how much of a limit is used."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.gui import theme


def paint_meter(painter: QPainter, area: QRectF, share: float, tone: str) -> None:
    radius = area.height() / 2
    filled = QRectF(area)
    filled.setWidth(max(area.height(), area.width() * min(share, 1)) if share else 0)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    for part, colour in ((area, "border"), (filled, tone)):
        painter.setBrush(theme.colour(colour))
        painter.drawRoundedRect(part, radius, radius)
    painter.restore()


class Meter(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.share, self.tone = 0.0, "accent"
        self.setFixedSize(44, 6)

    def show_share(self, share: float, tone: str) -> None:
        self.share, self.tone = share, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_meter(painter, QRectF(self.rect()), self.share, self.tone)
