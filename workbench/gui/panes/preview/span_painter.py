"""The colours, rules and frames behind the document's text."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from workbench.editing.preview_patches import Mark
from workbench.gui import theme
from workbench.gui.panes.preview.patched_text import PatchedText
from workbench.gui.panes.preview.visible_lines import Line, Marks, bands, overlapping
from workbench.i18n import tr, trn
from workbench.model.span_owners import Owner

ARROW = 12  # the size of a fold's sign
_BAND, _LIT = 0.06, 0.13


class TextPainter:
    """Paints one frame under the text."""

    def __init__(self, view: PatchedText, marks: Marks, colour_of: Callable[[str], QColor], painter: QPainter) -> None:
        self._view, self._marks, self._colour_of, self._painter = view, marks, colour_of, painter

    def paint(self, lines: list[Line], area: QRectF) -> None:
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for owner, top, bottom in bands(lines):
            band = QRectF(0, top, lines[0].box.width(), bottom - top)
            if area.intersects(band):
                self._painter.fillRect(band, theme.tint(self._colour_of(owner.key), _BAND))
        for line in lines:
            if not area.intersects(line.box):
                continue
            self._lit(line)
            if line.mark:
                self._mark(line, line.mark)
            else:
                self._guests(line)
                self._chips(line)
                self._matches(line)
                self._caret(line)

    def _lit(self, line: Line) -> None:
        if (owner := line.look.owner) and (line.look.all_lit or line.look.lit):
            colour = theme.tint(self._colour_of(owner.key), _LIT)
            if line.look.all_lit:
                self._painter.fillRect(line.box.toRect(), colour)
            for start, end in line.look.lit:
                self._fill(line, line.start + start, line.start + end, colour)

    def _guests(self, line: Line) -> None:
        for low, high, guest in line.look.guests:
            start, end = line.start + low, line.start + high
            if isinstance(guest, Owner):
                self._fill(line, start, end, theme.tint(self._colour_of(guest.key), 2 * _BAND))
            elif guest == "approximate":
                self._painter.setPen(QPen(theme.colour("warning"), 1, Qt.PenStyle.DotLine))
                for box in self._boxes_of(line, start, end):
                    self._painter.drawLine(box.bottomLeft() - QPointF(0, 1.5), box.bottomRight() - QPointF(0, 1.5))
            else:
                colour = theme.colour("sample_bg" if guest == "sample" else "slot_bg")
                self._fill(line, start, end, colour, dashed=guest == "sample")

    def _chips(self, line: Line) -> None:
        painter, dashes = self._painter, QPen(theme.tint(theme.colour("warning"), 0.7), 1, Qt.PenStyle.DashLine)
        for start, end, mark in line.chips:
            painter.setBrush(theme.colour("border" if mark.hides else "base"))
            painter.setPen(Qt.PenStyle.NoPen if mark.hides else dashes)
            height = QFontMetricsF(self._view.font()).height() * 0.82
            for number, (box, baseline) in enumerate(self._rows(line, start, end)):
                box = QRectF(box.left() + (6 if mark.hides else 1), baseline - height * 0.75, box.width(), height)
                box.setWidth(box.width() - (6 if mark.hides else 2))
                painter.drawRoundedRect(box, height / 2, height / 2)
                if mark.hides and not number:
                    arrow = QRect(round(box.left()) + 2, round(box.center().y() - ARROW / 2), ARROW, ARROW)
                    theme.icon("chevron-right", "muted").paint(painter, arrow)

    def _matches(self, line: Line) -> None:
        for match in () if line.look.blank else overlapping(self._marks.matches, line.start, line.end):
            current = match == self._marks.current_match
            self._fill(line, *match, theme.colour("match_current" if current else "match_bg"))

    def _caret(self, line: Line) -> None:
        if line.look.caret is not None:
            place = self._view.cursorRect(self._view.cursor_for(line.start + line.look.caret))
            self._painter.fillRect(place.left() - 1, place.top(), 2, place.height(), theme.colour("accent"))

    def _mark(self, line: Line, mark: Mark) -> None:
        margin, tokens = self._view.document().documentMargin(), self._marks.tokens
        if mark.kind == "divider":
            count = tokens[mark.message] if mark.message < len(tokens) else 0
            counted = trn("{n} token", "{n} tokens", count) if count else ""
            self._rule(line, counted, QPen(theme.colour("border"), 1))
        elif mark.kind == "boundary":
            caption = self._marks.boundaries.get(mark.offset) or tr("Cache boundary")
            self._rule(line, caption, QPen(theme.colour("muted"), 1, Qt.PenStyle.DashLine))
        elif mark.kind != "cut_text":
            cut = mark.kind == "cut"
            self._painter.setBrush(theme.colour("warning_bg" if cut else "window"))
            self._painter.setPen(Qt.PenStyle.NoPen if cut else QPen(theme.colour("faint"), 1, Qt.PenStyle.DashLine))
            box = QRectF(
                margin / 2, line.box.top(), line.box.width() - margin, line.block.layout().boundingRect().height()
            )
            self._painter.drawRoundedRect(box.adjusted(0.5, 1.5, -0.5, -0.5), 4, 4)

    def _rule(self, line: Line, caption: str, pen: QPen) -> None:
        """A caption after the line's own text, and a rule from there to the edge."""
        painter, row = self._painter, line.block.layout().lineAt(0)
        painter.setFont(theme.small_font())
        painter.setPen(theme.colour("muted"))
        metrics = painter.fontMetrics()
        left, baseline = row.naturalTextRect().right() + 2, line.box.top() + row.ascent()
        caption = metrics.elidedText(caption, Qt.TextElideMode.ElideRight, int(line.box.width() - left))
        painter.drawText(QPointF(left, baseline), caption)
        y = round(baseline - metrics.xHeight() / 2) - 0.5
        painter.setPen(pen)
        painter.drawLine(QPointF(left + metrics.horizontalAdvance(caption) + 10, y), QPointF(line.box.width(), y))

    def _fill(self, line: Line, start: int, end: int, colour: QColor, *, dashed: bool = False) -> None:
        self._painter.setBrush(colour)
        self._painter.setPen(QPen(theme.colour("muted"), 1, Qt.PenStyle.DotLine) if dashed else Qt.PenStyle.NoPen)
        for box in self._boxes_of(line, start, end):
            self._painter.drawRoundedRect(box.adjusted(-1, 0.5, 1, -0.5), 3, 3)

    def _boxes_of(self, line: Line, start: int, end: int) -> Iterator[QRectF]:
        shown = self._view.shown
        low, high = shown.from_exact(max(start, line.start), past_marks=True), shown.from_exact(min(end, line.end))
        return (box for box, _ in self._rows(line, low, high))

    def _rows(self, line: Line, start: int, end: int) -> Iterator[tuple[QRectF, float]]:
        """The box and the baseline of each row that a range of the shown text takes."""
        layout, base = line.block.layout(), line.block.position()
        low, high = (self._view.positions.to_qt(offset) - base for offset in (start, end))
        high = min(high, line.block.length() - 1)
        if low >= high:
            return
        # An input method's unfinished text is laid out with the line.
        unfinished, at = len(layout.preeditAreaText()), layout.preeditAreaPosition()
        low, high = low + unfinished * (low >= at), high + unfinished * (high > at)
        first, last = (layout.lineForTextPosition(position) for position in (low, high - 1))
        for number in range(first.lineNumber(), last.lineNumber() + 1) if first.isValid() and last.isValid() else ():
            row = layout.lineAt(number)
            ends = max(low, row.textStart()), min(high, row.textStart() + row.textLength())
            left, right = sorted(row.cursorToX(position)[0] for position in ends)  # type: ignore[index]
            top = line.box.top() + row.y()
            yield QRectF(left, top, right - left, row.height()), top + row.ascent()
