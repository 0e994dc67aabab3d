"""The scrolling surface of a diff: both sides in one viewport, laid out, painted and stepped through."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame

from workbench.diff.sections import Section
from workbench.diff.strips import strips_of
from workbench.diff.text_diff import NEW, OLD, Hunk
from workbench.gui import theme
from workbench.gui.panes.diff.caret import Caret, TextSelection
from workbench.gui.panes.diff.gradual_layout import GradualLayout
from workbench.gui.panes.diff.strip_heights import Sheet, Strips
from workbench.gui.panes.diff.strip_painter import Actions, SpanColour, StripPainter
from workbench.gui.widgets.buttons import Handler
from workbench.i18n import tr

_MEASURED_AHEAD = 80


def _opening(hunk: Hunk) -> Hunk:
    return replace(hunk, rows=hunk.rows[:40])


class DiffSurface(QAbstractScrollArea):
    """`changes` are the `(section, hunk)` pairs in order, and `current` indexes them. `links` are those in sight."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Differences"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.offers: Actions = lambda _section, _hunk: ()
        self.colour_of: SpanColour = lambda _span: None
        self.sections: Sequence[Section] = ()
        self.changes: list[tuple[int, int]] = []
        self.current = 0
        self.folding = True
        self.selection = TextSelection()
        self.links: list[tuple[QRect, str, Handler]] = []
        self._opened: set[tuple[int, int]] = set()
        self._mono = False
        self.sheet = Sheet((), Strips(), self.font(), 1)
        self.layout_job = GradualLayout(self, self._laid_out)
        self._later: Handler | None = None  # where to go once all is laid out
        self._caret = Caret(self.sheet, self.selection)
        theme.signals.changed.connect(self._rewrap)

    def set_sections(self, sections: Sequence[Section], *, keep_place: bool = False, mono: bool = False) -> None:
        """With `keep_place`, the scroll position and the opened folds stay, as when the same texts are edited."""
        if keep_place and sections == self.sections:
            return
        self.sections, self._mono, self.selection = sections, mono, TextSelection()
        self.changes = [
            (index, hunk)
            for index, section in enumerate(sections)
            for hunk in range(len(section.diff.hunks)) or [-1] * section.differs
        ]
        self.current = max(0, min(self.current, len(self.changes) - 1)) if keep_place else 0
        if not keep_place:
            self._opened.clear()
            self.verticalScrollBar().setValue(0)
        place = self.verticalScrollBar().value()
        self._lay_out()
        if self.layout_job.busy:
            self._show(Strips(self.layout_job.strips))
            self._later = partial(self.verticalScrollBar().setValue, place) if place else None

    def set_folding(self, folding: bool) -> None:
        self.folding = folding
        self._opened.clear()
        self._lay_out()
        self.go_to(self.current)

    def step(self, by: int) -> None:
        """Go to the next or the previous change, round the ends."""
        if self.changes:
            self.go_to((self.current + by) % len(self.changes))

    def go_to(self, change: int) -> None:
        if not 0 <= change < len(self.changes):
            return
        self.current = change
        sheet, bar, height = self.sheet, self.verticalScrollBar(), self.viewport().height()
        if self.layout_job.busy:
            self._later = partial(self.go_to, change)
            return
        first = sheet.strips.firsts[self.changes[change]]
        self._measure_around(first)
        hunks = sheet.sections[self.changes[change][0]].diff.hunks[self.changes[change][1] :][:1]
        side = self.selection.side
        if hunks and not (hunks[0].old, hunks[0].new)[side]:
            side = OLD + NEW - side
        self._select(Caret(sheet, TextSelection(side=side)).at_strip(first))
        if not bar.value() <= sheet.tops[first] <= bar.value() + height * 2 // 3:
            bar.setValue(sheet.tops[first] - height // 4)
        self._moved()

    def paintEvent(self, event: QPaintEvent) -> None:
        current = self.changes[self.current] if self.changes else None
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.colour("base"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            drawing = StripPainter(painter, self.sheet, self.offers, self.selection, self.colour_of)
            for index, top, height in self.sheet.showing(self.verticalScrollBar().value(), self.viewport().height()):
                strip = self.sheet.strips[index]
                marked = (strip.section, strip.hunk) == current and (strip.hunk >= 0 or strip.kind == "title")
                drawing.strip(index, top, height, marked)
            if self.hasFocus():
                painter.fillRect(0, 0, self.viewport().width(), 1, theme.colour("accent"))
                if box := self._caret.box():
                    painter.fillRect(box.translated(0, -self.verticalScrollBar().value()), theme.colour("text"))
        self.links = drawing.links
        self._fit_bar()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.viewport().width() != self.sheet.width:
            self._rewrap()
        self._fit_bar()

    def _lay_out(self) -> None:
        self._later = None
        self.layout_job.start(strips_of(self.sections, frozenset(self._opened), self.folding))

    def _laid_out(self, strips: Strips) -> None:
        self._show(strips)
        later, self._later = self._later, None
        if later:
            later()

    def _show(self, strips: Strips) -> None:
        font = theme.mono_font() if self._mono else QApplication.font()
        bar, old = self.verticalScrollBar(), self.sheet
        first = old.index_at(bar.value())
        into = bar.value() - old.tops[first]
        self.sheet = Sheet(self.sections, strips, font, self.viewport().width())
        self.links, self._caret = [], Caret(self.sheet, self.selection)
        first = min(first, len(strips))
        for index in range(max(0, first - _MEASURED_AHEAD), first):
            self.sheet.measure(index)
        self._fit_bar()
        bar.setValue(self.sheet.tops[first] + into)
        self._moved()

    def _rewrap(self) -> None:
        self._show(self.sheet.strips)

    def _fit_bar(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(0, self.sheet.tops[-1] + self.sheet.pitch - height))
        bar.setPageStep(height)
        # The bar keeps its room, so that lines don't wrap anew when a fold opens.
        if bar.styleSheet() != (style := "" if bar.maximum() else "QScrollBar::handle { background: transparent; }"):
            bar.setStyleSheet(style)
        bar.setSingleStep(self.sheet.pitch)

    def _measure_around(self, index: int) -> None:
        for near in range(len(self.sheet.strips))[max(0, index - _MEASURED_AHEAD // 2) : index + _MEASURED_AHEAD // 2]:
            self.sheet.measure(near)
        self._fit_bar()

    def _moved(self) -> None:
        if self.changes:
            section, hunk = self.sections[self.changes[self.current][0]], self.changes[self.current][1]
            words = [
                " ".join(section.diff.words(_opening(section.diff.hunks[hunk]), side)[:40]) if hunk >= 0 else ""
                for side in (OLD, NEW)
            ]
            told = tr("Removed: {removed}. Added: {added}.", removed=words[OLD], added=words[NEW])
            self.setAccessibleDescription(f"{section.note(hunk).label or section.heading} {told}")
        self.viewport().update()
        self.moved.emit()

    def _select(self, selection: TextSelection) -> None:
        self.selection, self._caret = selection, Caret(self.sheet, selection)
        self.viewport().update()
