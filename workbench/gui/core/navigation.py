"""What views ask of each other through the model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from workbench.model.selection import Selection

# Two trees that no REV can name.
WORKING_COPY = ":working"
DISK = ":disk"


@dataclass(frozen=True)
class RevealRequest:
    """Open a file in the editor: at `offset` (code points), selecting up to `end`; else at `line`; else as it was."""

    file: str
    offset: int | None = None
    end: int | None = None
    line: int = 0
    focus: bool = True


@dataclass(frozen=True)
class Highlight:
    """What the preview lights up: the output of `start:end` of a file, or of the layer with the id `layer`."""

    file: str = ""
    start: int = 0
    end: int = 0
    layer: str = ""


@dataclass(frozen=True)
class CompareSide:
    """`rev` is a REV, `WORKING_COPY` or `DISK`. Without a `selection`, the window's is used.

    With a `file`, that file's source is compared instead of the prompt.
    """

    rev: str = WORKING_COPY
    selection: Selection | None = None
    file: str = ""


@dataclass(frozen=True)
class CompareRequest:
    """For the view `compare`. With `history_of`, it lists the versions of that one file."""

    left: CompareSide = CompareSide(DISK)
    right: CompareSide = CompareSide()
    history_of: str = ""


@dataclass(frozen=True)
class WhyRequest:
    """For the tab `why`: the name of a file, slot, tool or layer; or else a line of a file.

    `layer` is the id of the layer that was asked about, where a name is in the stack more than once.
    """

    name: str = ""
    file: str = ""
    line: int = 0
    layer: str = ""


@dataclass(frozen=True)
class PersonaRequest:
    """For the view `personas`."""

    path: str


@dataclass(frozen=True)
class Notice:
    """`info` passes through the status bar. The others, and any with `actions`, stay in a banner until dismissed."""

    text: str
    kind: Literal["info", "warning", "error"] = "info"
    actions: tuple[tuple[str, Callable[[], object]], ...] = ()
