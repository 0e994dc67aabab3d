"""Which sections one document has folded, and the arrow that offers to fold another."""

from PySide6.QtCore import QObject, QPoint, QRect, Signal
from PySide6.QtGui import QPainter

from workbench.editing.fold_marks import fold_marks, hidden_by, moved_folds
from workbench.editing.preview_patches import Mark
from workbench.editing.prompt_outline import Section, sections_around
from workbench.editing.request_text import RequestText
from workbench.gui import theme
from workbench.gui.panes.preview.patched_text import PatchedText
from workbench.gui.panes.preview.span_painter import ARROW
from workbench.gui.panes.preview.visible_lines import Line
from workbench.gui.services.outline import Outline
from workbench.model.assembly import Assembly


class Folds(QObject):
    """Folded text is left out of the widget, because Qt lays out even the lines that it hides."""

    changed = Signal()  # `marks`, for the same text

    def __init__(self, view: PatchedText, outline: Outline) -> None:
        super().__init__(view)
        self._view, self._outline = view, outline
        self._request = RequestText(Assembly())
        self._hovered: Section | None = None
        self.marks: list[Mark] = []
        self._keys: set[str] = set()  # those that were folded when `marks` were found
        outline.changed.connect(self._follow)

    def take(self, request: RequestText) -> None:
        old, self._request, self._hovered = self._request, request, None
        known = self._keys and self._keys == self._outline.folded
        moved = moved_folds(self.marks, old.text, request.text) if known else None
        self.marks = self._found() if moved is None else moved

    def toggle(self, key: str) -> None:
        self._outline.fold(self._outline.folded ^ {key})
        self._renew()

    def around(self, offset: int) -> list[Section]:
        """The sections that hold an offset and can be folded, the innermost last."""
        sections = sections_around(self._outline.of(self._request.assembly), *self._request.spot(offset))
        return [each for each in sections if each.lines]

    def uncover(self, offset: int) -> None:
        """Unfold whatever hides an offset."""
        if any(mark.offset <= offset <= mark.offset + mark.hides for mark in self.marks):
            keys = set()
            for section in self._outline.of(self._request.assembly):
                start, end = hidden_by(self._request, section) if section.key in self._outline.folded else (0, -1)
                if start <= offset <= end and (start < offset or section.kind == "message"):
                    keys.add(section.key)
            self._outline.fold(self._outline.folded - keys)
            self._renew()

    def _found(self) -> list[Mark]:
        outline = self._outline
        self._keys = set(outline.folded)
        return fold_marks(self._request, outline.of(self._request.assembly), outline.folded) if outline.folded else []

    def _follow(self) -> None:
        if self._outline.assembly is self._request.assembly or not self._outline.folded:
            self._renew()

    def _renew(self) -> None:
        if (found := self._found()) != self.marks:
            self.marks = found
            self.changed.emit()

    def hover(self, line: Line | None) -> None:
        """The line under the mouse shows an arrow, if a section starts there."""
        section = self._starting_at(line) if line else None
        if section != self._hovered:
            self._hovered = section
            self._view.viewport().update(0, 0, ARROW + 2, self._view.height())

    def arrow_at(self, line: Line, point: QPoint) -> Section | None:
        return self._starting_at(line) if point.x() < ARROW + 2 else None

    def paint(self, painter: QPainter, lines: list[Line]) -> None:
        section = self._hovered
        if section and (line := next((line for line in lines if self._is_head(line, section)), None)):
            baseline = line.box.top() + line.block.layout().lineAt(0).ascent()
            icon = theme.icon("chevron-right" if section.key in self._outline.folded else "chevron-down", "muted")
            icon.paint(painter, QRect(1, round(baseline) - ARROW + 1, ARROW, ARROW))

    def _starting_at(self, line: Line) -> Section | None:
        if not (line.mark or line.block.text().lstrip().startswith(("#", "<"))):
            return None
        return next((each for each in self.around(line.start) if self._is_head(line, each)), None)

    def _is_head(self, line: Line, section: Section) -> bool:
        if section.kind == "message":
            return bool(line.mark and line.mark.kind == "divider" and line.mark.message == section.message)
        return not line.mark and self._request.spot(line.start) == (section.message, section.start)
