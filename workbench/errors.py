"""The one exception family. Each error names its file, its cause and a remedy."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, NamedTuple

from workbench.findings import Finding
from workbench.i18n import tr


class WorkbenchError(Exception):
    """Something that the user can mend."""

    rule = "error"

    def __init__(self, cause: str, remedy: str = "", *, file: str = "", line: int = 0, rule: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.file = file
        self.line = line
        self.rule = rule or self.rule

    @property
    def finding(self) -> Finding:
        return Finding(self.rule, "error", self.cause, self.remedy, self.file, self.line)

    def __str__(self) -> str:
        return str(self.finding)

    def __reduce__(self) -> tuple[Any, ...]:
        # Errors cross the worker's pipe whole, whatever a subclass's constructor takes.
        return Exception.__new__, (type(self),), self.__dict__


class UsageError(WorkbenchError):
    """An option or argument names something that doesn't exist, or has the wrong form."""

    rule = "usage"


class FileError(WorkbenchError):
    """A file can't be read, decoded or written."""

    rule = "file"


class MissingFileError(FileError):
    rule = "missing-file"


class OutsideError(FileError):
    """A path leads out of the workspace, into `folder`, which the user hasn't allowed."""

    rule = "outside-workspace"
    folder = ""


class Overrun(NamedTuple):
    """A case that killed a worker, as `limits.rendering` named it."""

    case: str
    finding: Finding


class LimitError(WorkbenchError):
    """A file or a render is past one of the limits in `workbench.limits`."""

    rule = "limit"


def failure(finding: Finding) -> WorkbenchError:
    """The error to raise for a failed render, which gives the right exit status."""
    kind = UsageError if finding.rule == "usage" else WorkbenchError
    return kind(finding.message, finding.remedy, file=finding.file, line=finding.line, rule=finding.rule)


def suggestion(name: str, known: Iterable[str]) -> str:
    """A remedy for an unknown name: the nearest known names, or else the first few."""
    names = list(known)
    if near := get_close_matches(name, names, n=3):
        return tr("Did you mean {names}?", names=", ".join(near))
    if names:
        return tr("Choose from: {names}.", names=", ".join(names[:12]) + (", …" if len(names) > 12 else ""))
    return tr("This folder has none.")
