"""Draws one cell: its tokens, a bar of what they consist of, its tools and its problems."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QApplication, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.item_list import Index, write
from workbench.i18n import tr, trn
from workbench.matrix.table import Cell
from workbench.tokens import signed

if TYPE_CHECKING:
    from workbench.gui.views.matrix.grid import CellModel

_GAP, _PADDING, _BAR = 4, 11, 7
State = QStyle.StateFlag


def _large(weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * 1.15)
    font.setWeight(weight)
    return font


def _write(painter: QPainter, line: QRect, text: str, token: str, font: QFont) -> None:
    """Write at the left of `line`, and leave what remains of it."""
    line.setLeft(line.left() + write(painter, line, text, font, token))


def paint_bar(painter: QPainter, area: QRectF, cell: Cell, most_tokens: int, model: Model) -> None:
    """What a cell's tokens consist of. One with the `most_tokens` fills the area."""
    area.setWidth(area.width() * cell.request_tokens / max(1, most_tokens))
    shape = QPainterPath()
    shape.addRoundedRect(area, area.height() / 2, area.height() / 2)
    painter.fillPath(shape, theme.layer_colour(-1))
    shares = cell.shares()
    # The tools leave the end of the bar grey.
    left, total = area.left(), sum(shares.values()) + cell.tool_tokens
    for hue, tokens in shares.items():
        piece = QPainterPath()
        piece.addRect(QRectF(left, area.top() - 1, area.width() * tokens / total, area.height() + 2))
        painter.fillPath(piece.intersected(shape), model.colour_of(hue))
        left += area.width() * tokens / total


class CardPainter(QStyledItemDelegate):
    def __init__(self, model: Model, cells: "CellModel", parent: QObject) -> None:
        super().__init__(parent)
        self._model, self._cells = model, cells

    def card_size(self) -> QSize:
        large, small = QFontMetrics(_large()), QFontMetrics(theme.small_font())
        around = 2 * (_GAP + _PADDING)
        return QSize(large.horizontalAdvance("0") * 15 + around, large.height() + small.height() + _BAR + 8 + around)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        place = self._cells.cell_index(index)
        cell = self._cells.matrix.cells[place]
        card = option.rect.adjusted(_GAP, _GAP, -_GAP, -_GAP)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(option.rect, theme.colour("base"))
        self._frame(painter, QRectF(card), option.state, place == self._cells.previewed, bool(cell and cell.error))

        inner = card.adjusted(_PADDING, _PADDING - 1, -_PADDING, -_PADDING)
        top = QRect(inner.left(), inner.top(), inner.width(), QFontMetrics(_large()).height())
        bar = QRectF(inner.left(), top.bottom() + 5, inner.width(), _BAR)
        bottom = QRect(inner.left(), int(bar.bottom()) + 6, inner.width(), QFontMetrics(theme.small_font()).height())
        if cell is None:
            _write(painter, top, "…", "faint", _large())
        elif cell.error:
            self._change(painter, top, place)
            _write(painter, top, tr("Can't render"), "error", _large(QFont.Weight.DemiBold))
            _write(painter, bottom.translated(0, 1 - bottom.height()), cell.error.message, "text", theme.small_font())
            file = self._model.project.label(cell.error.file)
            _write(
                painter, bottom, f"{file}:{cell.error.line}" if cell.error.line else file, "muted", theme.small_font()
            )
        else:
            self._change(painter, top, place)
            _write(painter, top, f"{cell.request_tokens:,} ", "text", _large(QFont.Weight.DemiBold))
            unit = trn("token", "tokens", cell.request_tokens)
            if QFontMetrics(_large()).horizontalAdvance(unit) <= top.width():
                _write(painter, top, unit, "muted", _large())
            paint_bar(painter, bar, cell, self._cells.matrix.most_tokens, self._model)
            self._notes(painter, bottom, cell)
        painter.restore()

    def _frame(self, painter: QPainter, card: QRectF, state: QStyle.StateFlag, previewed: bool, failed: bool) -> None:
        selected, hovered = bool(state & State.State_Selected), bool(state & State.State_MouseOver)
        fill = "error_bg" if failed else "info_bg" if selected else "window" if hovered else "base"
        line = "accent" if previewed or selected else "error" if failed else "border"
        painter.setBrush(theme.colour(fill))
        painter.setPen(QPen(theme.colour(line), 2 if previewed else 1))
        painter.drawRoundedRect(card if previewed else card.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        if state & State.State_HasFocus and not (previewed and selected):
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(theme.colour("text"), 1, Qt.PenStyle.DotLine))
            painter.drawRoundedRect(card.adjusted(3.5, 3.5, -3.5, -3.5), 6, 6)

    def _change(self, painter: QPainter, line: QRect, place: int) -> None:
        reach = self._cells.reach
        if reach and place in reach.changed:
            gain = reach.changed[place]
            text = "≠" if gain is None else signed(gain)
            width = QFontMetrics(_large()).horizontalAdvance(text) + 1
            _write(
                painter, QRect(line.right() - width + 1, line.top(), width, line.height()), text, "warning", _large()
            )
            line.setRight(line.right() - width - 4)

    def _notes(self, painter: QPainter, line: QRect, cell: Cell) -> None:
        font = theme.small_font()
        if letter := self._cells.matrix.twins.get(cell.digest):
            width = QFontMetrics(font).horizontalAdvance(f"= {letter}") + 10
            badge = QRect(line.right() - width + 1, line.top(), width, line.height())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("hover"))
            painter.drawRoundedRect(badge, 4, 4)
            _write(painter, badge.adjusted(5, 0, 0, 0), f"= {letter}", "text", font)
            line.setRight(badge.left() - 3)
        if cell.tools:
            tools = trn("{n} tool", "{n} tools", len(cell.tools))
            _write(painter, line, f"{tools} · " if cell.problems else tools, "muted", font)
        if cell.problems:
            severities = {finding.severity for finding in cell.problems}
            token = "error" if "error" in severities else "warning" if "warning" in severities else "muted"
            text = trn("{n} problem", "{n} problems", len(cell.problems))
            fits = QFontMetrics(font).horizontalAdvance(text) <= line.width()
            _write(painter, line, text if fits else f"▲ {len(cell.problems)}", token, font)
