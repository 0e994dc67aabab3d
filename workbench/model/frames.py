"""What the worker sends for the live preview."""

from dataclasses import dataclass
from typing import NamedTuple

from workbench.model.assembly import Assembly
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.model.token_counts import Counts


@dataclass(frozen=True)
class Frame:
    """`stamp` names the project. `project` is None if the caller holds that one, or if discovery failed."""

    assembly: Assembly
    selection: Selection
    project: Project | None = None
    stamp: str = ""


class TokenTally(NamedTuple):
    """`above` holds the tokens above each cache boundary."""

    counts: Counts
    tokenizer: str
    above: tuple[int, ...]
