"""A problem with its place, its remedy and, where that is safe, its fix."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "hint"]


@dataclass(frozen=True)
class TextEdit:
    """Replace `start:end` of a file, in code points of the text that the editor shows."""

    file: str
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Fix:
    label: str
    edits: tuple[TextEdit, ...]


@dataclass(frozen=True)
class Finding:
    """`line` counts from 1, and is 0 for a whole file. `start:end` is empty where only the line is known."""

    rule: str
    severity: Severity
    message: str
    remedy: str = ""
    file: str = ""
    line: int = 0
    start: int = 0
    end: int = 0
    fix: Fix | None = None

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.file and self.line else self.file

    def __str__(self) -> str:
        text = f"{self.message} {self.remedy}".strip()
        return f"{self.place}: {text}" if self.place else text


def apply_edits(text: str, edits: "list[TextEdit] | tuple[TextEdit, ...]") -> str:
    """Apply edits that don't overlap, all given in offsets of `text`."""
    for edit in sorted(edits, key=lambda edit: edit.start, reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text
