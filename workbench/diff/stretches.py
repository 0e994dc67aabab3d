"""A changed piece of source that could reach a model, and the file that holds some."""

import re
from dataclasses import dataclass, field
from typing import Literal

from workbench.diff.file_parts import FileParts, Part
from workbench.model.project import MANIFEST

# prose; blank: whitespace in prose; print: `{{ … }}`; arm: the tag of a branch or loop; tag: any other;
# data: words in a header or a data file; setting: data that steers; filler: what only frames another change
Kind = Literal["prose", "blank", "print", "arm", "tag", "data", "setting", "filler"]


@dataclass(eq=False)
class Stretch:
    """What changed of one part of one line, on one side."""

    side: int
    file: str
    line: int
    start: int  # `start:end` is the changed text; for a tag, the whole tag
    end: int
    kind: Kind
    part: Part
    hunk: int  # counted within the file
    row: tuple[int, int]  # the line on each side, or 0
    words: str = ""  # as `words_of` gives them: what the output must hold, where it can't be traced
    guards: tuple[int, ...] = ()  # the sites of the arms round it
    names: tuple[str, ...] = ()  # the inputs of its own tag
    is_loop: bool = False
    is_inside_tag: bool = False  # only a part of its tag has changed
    twin: "Stretch | None" = field(default=None, repr=False)  # the tag that it was, or became
    moved: bool = False  # it does nothing new: the other side has the same tag elsewhere, or it includes a new file
    entry: str = ""  # the string that it is in, if `file` is a container

    @property
    def holder(self) -> str:
        """The name of its `ChangedFile`."""
        return self.entry or self.file

    @property
    def scenario(self) -> str | None:
        """The scenario that it is a part of, if any."""
        key = self.part.key
        return "".join(map(str, key[1:2])) if self.file == MANIFEST and key[:1] == ("scenarios",) else None


@dataclass(frozen=True)
class ChangedFile:
    path: str
    sides: tuple[FileParts, FileParts]
    stretches: tuple[Stretch, ...]
    entry: str = ""  # of a container, each string is a changed file of its own
    readers: frozenset[str] = frozenset()  # the entries that hold that string


def words_of(text: str) -> str:
    """The letters and digits, which most filters and every way of quoting leave alone."""
    return "".join(re.findall(r"[^\W_]", text)).casefold()
