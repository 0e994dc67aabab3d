"""What a comparison shows: titled text differences, with the source behind each change."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from workbench.diff.text_diff import TextDiff
from workbench.findings import TextEdit
from workbench.i18n import tr
from workbench.templating.spans import Span

Status = Literal["changed", "added", "removed"]


class Origin(NamedTuple):
    """A place in a file. `slot` is the slot that the text came through, if any."""

    file: str
    line: int
    offset: int
    slot: str = ""

    def describe(self, label: str = "") -> str:
        place = f"{label or self.file}:{self.line}"
        return tr("{place}, through {slot}", place=place, slot=self.slot) if self.slot else place


class Piece(NamedTuple):
    """The source of some changed words of a rendered line. `text` is empty where a tag made them."""

    side: int
    file: str
    offset: int
    text: str


@dataclass(frozen=True)
class Note:
    """Where one hunk comes from. `target` is its place in the new tree; `undo` takes it back there, if edits can."""

    label: str = ""
    origin: Origin | None = None
    target: Origin | None = None
    undo: tuple[TextEdit, ...] = ()
    rows: tuple[tuple[Piece, ...], ...] = ()  # for each row of the hunk, where its changed words come from

    def __reduce__(self) -> tuple[object, ...]:
        """Only the worker reads `rows`. In a large diff they are so many that the window's collector would stall."""
        return Note, (self.label, self.origin, self.target, self.undo)


@dataclass(frozen=True)
class Section:
    """One message, file or tool. `notes` go with the hunks, if there are any. `remark` tells of other changes."""

    diff: TextDiff
    title: str = ""
    notes: tuple[Note, ...] = ()
    path: str = ""
    status: Status = "changed"
    remark: str = ""
    spans: tuple[tuple[Span, ...], tuple[Span, ...]] = ((), ())  # the sources of each side, to colour it by

    @property
    def heading(self) -> str:
        status = {"added": tr("added"), "removed": tr("removed")}.get(self.status, "")
        return " · ".join(filter(None, (self.title, status, self.remark)))

    @property
    def differs(self) -> bool:
        return bool(self.diff.hunks or self.remark or self.status != "changed")

    def note(self, hunk: int) -> Note:
        return self.notes[hunk] if 0 <= hunk < len(self.notes) else Note()


def status_of(had: bool, has: bool) -> Status:
    return "changed" if had == has else "added" if has else "removed"
