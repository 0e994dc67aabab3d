"""What views ask of each other through the model."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from workbench.model.selection import Selection

# Two trees that no REV can name.
WORKING_COPY = ":working"
DISK = ":disk"


class RevealRequest(NamedTuple):
    """Open a file in the editor: at `offset` (code points), selecting up to `end`; else at `line`; else as it was."""

    file: str
    offset: int | None = None
    end: int | None = None
    line: int = 0
    focus: bool = True
    asked: bool = True  # the user wants to see it; else the editor only keeps up


class Highlight(NamedTuple):
    """What the preview lights up: the output of `start:end` of a file, or of the layer with the id `layer`."""

    file: str = ""
    start: int = 0
    end: int = 0
    layer: str = ""


class CompareSide(NamedTuple):
    rev: str = WORKING_COPY  # a REV, `WORKING_COPY` or `DISK`
    selection: Selection | None = None  # without one, the window's is used
    file: str = ""  # with one, that file's source is compared instead of the prompt


class CompareRequest(NamedTuple):
    """For the view `compare`. With `history_of`, it lists the versions of that one file."""

    left: CompareSide = CompareSide(DISK)
    right: CompareSide = CompareSide()
    history_of: str = ""


class PersonaRequest(NamedTuple):
    """For the view `personas`."""

    path: str


class Notice(NamedTuple):
    """`info` passes through the status bar. The others, and any with `actions`, stay in a banner until dismissed."""

    text: str
    kind: Literal["info", "warning", "error"] = "info"
    actions: tuple[tuple[str, Callable[[], object]], ...] = ()
    holds: Callable[[], bool] | None = None  # asked whenever the files change; once it is false, the notice goes
