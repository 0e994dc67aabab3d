"""What a render and the checks say about places in a document, kept in place while the user types."""

from bisect import bisect_right
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from workbench.findings import Finding
from workbench.gui.core.document import Document
from workbench.gui.core.window_model import Model

_MOST_MARKS = 300
_GRAVEST_LAST = ("hint", "warning", "error")


class Mark(NamedTuple):
    """`start:end` is where the finding is now. `text` is what stood there when it was reported."""

    finding: Finding
    start: int
    end: int
    text: str


class Cut(NamedTuple):
    """A stretch of a file that is in the prompt, but that a budget or the host leaves out."""

    start: int
    end: int
    reason: str


class Marks(QObject):
    """`left_out` holds the ranges of branches that weren't taken, in order and without overlap."""

    changed = Signal()

    def __init__(self, model: Model, document: Document) -> None:
        super().__init__(document)
        self._model, self._document = model, document
        self.left_out: list[tuple[int, int]] = []
        self.marks: list[Mark] = []
        self.cuts: list[Cut] = []
        self.imports: list[tuple[int, int]] = []
        document.edited.connect(self._shift)
        model.project_changed.connect(self._find_imports)
        model.assembly_changed.connect(self._take_branches)
        model.findings.changed.connect(self._take_findings)
        self._take_branches()
        self._take_findings()
        self._find_imports()

    def left_out_in(self, start: int, end: int) -> list[tuple[int, int]]:
        first = last = bisect_right(self.left_out, start, key=lambda span: span[1])
        while last < len(self.left_out) and self.left_out[last][0] <= end:
            last += 1
        return self.left_out[first:last]

    def marks_in(self, start: int, end: int) -> list[Mark]:
        """The gravest comes last."""
        return [mark for mark in self.marks if mark.start <= end and (mark.end > start or mark.start == start)]

    def cuts_in(self, start: int, end: int) -> list[Cut]:
        return [cut for cut in self.cuts if cut.start <= end and cut.end > start]

    def imports_in(self, start: int, end: int) -> list[tuple[int, int]]:
        return [span for span in self.imports if start <= span[0] < end]

    def _find_imports(self) -> None:
        """In the whole text, since a backtick can turn a distant import into code."""
        syntax = self._model.project.imports.get(self._document.path)
        imports = [(found.start, found.end) for found in syntax.imports(self._document.text)] if syntax else []
        if imports != self.imports:
            self.imports = imports
            self.changed.emit()

    def _shift(self) -> None:
        change = self._document.change
        moved = change.moved
        first = bisect_right(self.left_out, change.start, key=lambda span: span[1])
        past = max(first, bisect_right(self.left_out, change.old_end, key=lambda span: span[0]))
        growth = change.new_end - change.old_end
        self.left_out[first:past] = [(moved(start), moved(end)) for start, end in self.left_out[first:past]]
        self.left_out[past:] = [(start + growth, end + growth) for start, end in self.left_out[past:]]
        self.marks = [
            Mark(finding, start + growth, end + growth, text)
            if start > change.old_end
            else Mark(finding, moved(start), moved(end), text)
            for finding, start, end, text in self.marks
        ]
        self.cuts = [Cut(moved(cut.start), moved(cut.end), cut.reason) for cut in self.cuts]
        self.imports = [(moved(start), moved(end)) for start, end in self.imports]
        self._find_imports()

    def _take_branches(self) -> None:
        model = self._model
        # An assembly that is older than the text has older offsets; the shifted ones are better.
        if model.lanes.preview.busy("render") or (model.stale and model.good_selection == model.selection):
            return
        own = [branch for branch in model.assembly.branches if branch.file == self._document.path]
        taken = {branch.site for branch in own if branch.taken}
        ranges: list[tuple[int, int]] = []
        for start, end in sorted((branch.start, branch.end) for branch in own if branch.site not in taken):
            if ranges and start <= ranges[-1][1]:
                start, earlier_end = ranges.pop()
                end = max(end, earlier_end)
            ranges.append((start, end))
        cuts = [
            Cut(omission.start, omission.end, omission.label)
            for omission in model.assembly.omissions
            if omission.kind == "cut" and omission.file == self._document.path
        ]
        if (ranges, cuts) != (self.left_out, self.cuts):
            self.left_out, self.cuts = ranges, cuts
            self.changed.emit()

    def _take_findings(self) -> None:
        known = {mark.finding: mark for mark in self.marks}
        findings = [finding for finding in self._model.findings.listed(self._document.path) if finding.line]
        findings.sort(key=lambda finding: _GRAVEST_LAST.index(finding.severity))
        marks = []
        for finding in findings[-_MOST_MARKS:]:
            fresh = self._place(finding)
            earlier = known.get(finding, fresh)
            marks.append(fresh if earlier.text == fresh.text else earlier)
        if marks != self.marks:
            self.marks = marks
            self.changed.emit()

    def _place(self, finding: Finding) -> Mark:
        document, start, end = self._document, finding.start, finding.end
        if end <= start or start >= len(document.text):
            block = document.qt.findBlockByNumber(min(finding.line, document.qt.blockCount()) - 1)
            start = document.positions.from_qt(block.position())
            end = start + len(block.text())
        elif finding.rule == "syntax" and (line_end := document.text.find("\n", start + 1, end)) > 0:
            end = line_end  # an unclosed tag runs on through the prose below it
        return Mark(finding, start, end, document.text[start:end])
