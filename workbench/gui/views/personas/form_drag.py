"""Dragging rows and cards through a form: the line that shows where they land, and scrolling at its edges."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from workbench.gui import theme
from workbench.gui.views.personas.card import CardWidget
from workbench.gui.views.personas.card_row import RowWidget

_EDGE = 28
_SCROLL_STEP = 14


class DropLine(QWidget):
    """`cards` is the form's own list, which changes as cards come and go."""

    def __init__(self, area: QScrollArea, sheet: QWidget, cards: Sequence[CardWidget]) -> None:
        super().__init__(sheet)
        self._area, self._sheet, self._cards = area, sheet, cards
        self._held: tuple[RowWidget | CardWidget, QPoint] | None = None
        self._timer = QTimer(self, interval=20)
        self._timer.timeout.connect(self._scroll)
        self.hide()

    def watch(self, widget: RowWidget | CardWidget) -> None:
        widget.grip.dragged.connect(partial(self._drag, widget))
        widget.grip.dropped.connect(partial(self._drop, widget))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("accent"))

    def _top(self, widget: QWidget) -> int:
        return widget.mapTo(self._sheet, QPoint()).y()

    def _nearest(self, widget: RowWidget | CardWidget, point: QPoint) -> tuple[int, Any]:
        """The height of the nearest gap, and the arguments of `move_to` for it."""
        gaps: list[tuple[int, Any]] = []
        for card in filter(QWidget.isVisible, self._cards):
            if isinstance(widget, CardWidget):
                top = self._top(card)
                gaps += [(top - 5, (card.index,)), (top + card.height() + 5, (card.index + 1,))]
            elif card.folded:
                gaps.append((self._top(card) + card.height() - 4, (card.index, len(card.rows))))
            else:
                tops = [self._top(own) for own in (*card.rows, card.add_item)]
                gaps += [(top - 2, (card.index, index)) for index, top in enumerate(tops)]
        height = self._sheet.mapFromGlobal(point).y()
        return min(gaps, key=lambda gap: abs(gap[0] - height))

    def _drag(self, widget: RowWidget | CardWidget, point: QPoint) -> None:
        self._held = widget, point
        inset = 14 if isinstance(widget, CardWidget) else 36
        self.setGeometry(inset, self._nearest(widget, point)[0] - 1, self._sheet.width() - 2 * inset, 2)
        self.show()
        self.raise_()
        if not self._timer.isActive():
            self._timer.start()

    def _drop(self, widget: RowWidget | CardWidget, point: QPoint) -> None:
        self._held = None
        self._timer.stop()
        self.hide()
        # Letting go beside the form calls the move off.
        if 0 <= self._area.mapFromGlobal(point).x() <= self._area.width():
            widget.move_to(*self._nearest(widget, point)[1])

    def _scroll(self) -> None:
        if self._held:
            height, bar = self._area.mapFromGlobal(self._held[1]).y(), self._area.verticalScrollBar()
            direction = (height > self._area.height() - _EDGE) - (height < _EDGE)
            bar.setValue(bar.value() + direction * _SCROLL_STEP)
            self._drag(*self._held)
