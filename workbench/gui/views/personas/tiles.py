"""Drawing one entry of a gallery: its face, name, description and tokens."""

from functools import lru_cache

from PySide6.QtCore import QBuffer, QByteArray, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QImage, QImageReader, QPainter, QPainterPath
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workbench.gui import theme
from workbench.i18n import tr, trn
from workbench.personas.summaries import Summary

SUMMARY = Qt.ItemDataRole.UserRole
MARKS = Qt.ItemDataRole.UserRole + 1
_FACE = 34
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter

Index = QModelIndex | QPersistentModelIndex


def marks(in_use: bool, unsaved: bool) -> str:
    return " · ".join([tr("in use")] * in_use + [tr("unsaved")] * unsaved)


class TileDelegate(QStyledItemDelegate):
    """An item without a `SUMMARY` is the title of a group."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        line, summary = option.fontMetrics.height(), index.data(SUMMARY)
        return QSize(120, (2 + bool(summary.path)) * line + 14 if summary else line + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        summary: Summary | None = index.data(SUMMARY)
        area, line = option.rect, option.fontMetrics.height()
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if summary is None:
            _write(painter, area.adjusted(12, 6, -8, 0), index.data(), theme.small_font(), "muted")
            painter.restore()
            return
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, theme.colour("selected"))
        elif option.state & QStyle.StateFlag.State_MouseOver:
            painter.fillRect(area, theme.colour("hover"))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(QRect(area.left(), area.top(), 2, area.height()), theme.colour("accent"))
        _draw_face(painter, QRect(area.left() + 10, area.center().y() - _FACE // 2, _FACE, _FACE), summary, option.font)
        bold, small = QFont(option.font), theme.small_font()
        bold.setWeight(QFont.Weight.DemiBold)
        first = QRect(area.left() + _FACE + 20, area.top() + 7, area.width() - _FACE - 28, line)
        _write(painter, first, summary.name, bold, "text")
        _write(painter, first.translated(0, line + 1), summary.description, small, "muted")
        tokens = "" if summary.tokens is None else trn("{n} token", "{n} tokens", summary.tokens)
        third, state = first.translated(0, 2 * line), index.data(MARKS) or ""
        used = _write(painter, third, state, small, "accent")
        facts = " · ".join(filter(None, (summary.tag, tokens)))
        _write(painter, third.adjusted(used, 0, 0, 0), f" · {facts}" if state and facts else facts, small, "muted")
        painter.restore()


def _write(painter: QPainter, area: QRect, text: str, font: QFont, colour: str) -> int:
    metrics = QFontMetrics(font)
    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.setFont(font)
    painter.setPen(theme.colour(colour))
    painter.drawText(area, _LEFT | Qt.TextFlag.TextDontClip, text)
    return metrics.horizontalAdvance(text)


def _draw_face(painter: QPainter, area: QRect, summary: Summary, font: QFont) -> None:
    disc, large = QPainterPath(), QFont(font)
    disc.addEllipse(area.toRectF())
    picture = _picture(summary.avatar) if summary.avatar else QImage()
    if not picture.isNull():
        painter.save()
        painter.setClipPath(disc, Qt.ClipOperation.IntersectClip)
        painter.drawImage(area, picture)
        painter.restore()
        return
    large.setPixelSize(24 if summary.emoji else 15)
    if not summary.emoji:
        painter.fillPath(disc, theme.tint(theme.layer_colour(sum(map(ord, summary.name))), 0.25))
    painter.setFont(large)
    painter.setPen(theme.colour("text"))
    initial = next((character for character in summary.name if character.isalnum()), "?").upper()
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, summary.emoji or initial)


@lru_cache(maxsize=256)
def _picture(data: bytes) -> QImage:
    """The square in the middle of a picture, small. One that can't be read gives a null image."""
    buffer = QBuffer()
    buffer.setData(QByteArray(data))
    reader = QImageReader(buffer)
    size = reader.size()
    if size.isEmpty() or size.width() * size.height() > 4096**2:
        return QImage()
    side = min(size.width(), size.height())
    reader.setClipRect(QRect((size.width() - side) // 2, (size.height() - side) // 2, side, side))
    reader.setScaledSize(QSize(3 * _FACE, 3 * _FACE))
    return reader.read()
