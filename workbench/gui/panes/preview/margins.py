"""The room on either side of the document's text. The left one names each stretch's source."""

from collections.abc import Callable
from functools import cache, partial

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QWidget

from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.panes.preview.visible_lines import Line, bands
from workbench.model.span_owners import Owner, owner_names

_MEASURE = 84  # the widest text, in widths of a digit
_NARROW, _WIDE = 11, 21  # the gutter, likewise
_ICON = 12


def margin_widths(room: int, digit: int) -> tuple[int, int]:
    """Left and right. The gutter grows with the room, and what the measure leaves over is shared."""
    gutter = min(max(_NARROW * digit, room // 5), _WIDE * digit, room // 3)
    spare = max(0, room - gutter - _MEASURE * digit)
    return gutter + spare // 3, spare - spare // 3


class Margin(QWidget):
    """It scrolls the text, as if it were part of it."""

    def __init__(self, view: QAbstractScrollArea) -> None:
        super().__init__(view)
        self._bar = view.verticalScrollBar()

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self._bar, event)


class Gutter(Margin):
    """A bar in each source's colour, and its name where it begins or where the view does."""

    clicked = Signal(QPoint)  # both with the point of the viewport that is beside the mouse
    tip_wanted = Signal(QPoint, QPoint)  # and where the tip goes

    def __init__(self, view: QAbstractScrollArea, model: Model, lines: Callable[[], list[Line]]) -> None:
        super().__init__(view)
        self._model, self._lines = model, lines
        self.faded = False
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def labels(self) -> list[tuple[Line, list[str]]]:
        """Each named line, with the rows of its label."""
        metrics, named = QFontMetrics(theme.small_font()), list[tuple[Line, Owner]]()
        last, names = None, cache(partial(owner_names, project=self._model.project))
        for line in self._lines():
            owner = line.look.owner
            if line.mark and line.mark.kind == "divider":
                last = None
            elif owner and not line.look.blank and line.box.bottom() >= metrics.height():
                # A host's wrapper may go by the name of the file within it.
                name = names(owner)[0]
                if (owner.key, name) != last:
                    named.append((line, owner))
                last = owner.key, name
        tops = [max(0, line.box.top()) for line, _ in named] + [float("inf")]
        labels = []
        for number, (line, owner) in enumerate(named):
            width = self.width() - 14 - (_ICON + 3 if self._model.is_locked(owner.key) else 0)
            two_rows = tops[number + 1] - tops[number] >= 2 * metrics.height()
            labels.append((line, _fitted(names(owner), metrics, width, two_rows)))
        return labels

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("base"))
            painter.setOpacity(0.5 if self.faded else 1)
            for owner, top, bottom in bands(self._lines()):
                painter.fillRect(QRectF(self.width() - 3, top, 3, bottom - top), self._model.colour_of(owner.key))
            painter.setFont(theme.small_font())
            painter.setPen(theme.colour("muted"))
            for line, rows in self.labels():
                self._label(painter, line, rows)

    def _label(self, painter: QPainter, line: Line, rows: list[str]) -> None:
        metrics, right = painter.fontMetrics(), self.width() - 10
        baseline = round(max(line.box.top() + line.block.layout().lineAt(0).ascent(), metrics.ascent() + 2))
        if line.look.owner and self._model.is_locked(line.look.owner.key):
            theme.icon("lock", "muted").paint(painter, QRect(right - _ICON, baseline - _ICON + 2, _ICON, _ICON))
            right -= _ICON + 3
        for number, text in enumerate(rows):
            painter.drawText(right - metrics.horizontalAdvance(text), baseline + number * metrics.height(), text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(QPoint(0, int(event.position().y())))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            self.tip_wanted.emit(QPoint(0, event.y()), event.globalPos())
            return True
        return super().event(event)


def _fitted(names: list[str], metrics: QFontMetrics, width: int, two_rows: bool) -> list[str]:
    """The longest name that fits; else the shortest, on two rows if there is room. It keeps its beginning."""
    if whole := next((name for name in names if metrics.horizontalAdvance(name) <= width), None):
        return [whole]
    name = names[-1]
    rows = [name]
    if two_rows:
        fitting = max(1, len(metrics.elidedText(name, Qt.TextElideMode.ElideRight, width)) - 1)
        end = max(name.rfind(sign, 2, fitting + 1) for sign in " -_./") + 1 or fitting
        rows = [name[:end].rstrip(), name[end:]]
    return [metrics.elidedText(row, Qt.TextElideMode.ElideRight, width) for row in rows]
