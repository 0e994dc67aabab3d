"""What matching a capture has found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from workbench.diff.sections import Section
from workbench.model.assembly import Layer
from workbench.model.selection import Selection

# What may keep a fit from being exact without being a difference in the files: a host's own text; the CRLF line ends
# of a saved text; the whitespace between the blocks of a system prompt
SetAside = Literal["host_text", "line_ends", "block_spacing"]


class Difference(NamedTuple):
    """Whole lines: `removed` are in the folder alone, `added` in the capture alone."""

    file: str
    line: int
    removed: tuple[str, ...]
    added: tuple[str, ...]
    tool: str = ""  # whose definition they are in, if not in a message


class ToolDifferences(NamedTuple):
    """Names. `removed` are in the folder alone, `added` in the capture alone."""

    removed: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Match:
    """`entry` is None if nothing in the folder resembles the capture."""

    exact: bool = False  # rendering `selection` gives the captured text byte for byte, and its tools
    entry: str | None = None
    modes: Mapping[str, str | None] = field(default_factory=dict)
    values: Mapping[str, Any] = field(default_factory=dict)  # the persona's text among them, if a slot takes it
    persona: str | None = None
    without: tuple[str, ...] = ()
    undecided: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # each with the values that fit as well
    differences: tuple[Difference, ...] = ()
    tools: ToolDifferences = field(default_factory=ToolDifferences)
    files: tuple[str, ...] = ()  # those that the captured text is traced to, in order
    host: str | None = None  # whose own text was set aside
    set_aside: tuple[SetAside, ...] = ()
    doubtful: tuple[str, ...] = ()  # slots of one line whose values hold several, of which some may be added text
    samples: tuple[str, ...] = ()  # what had to be made up for the templates to render at all
    version: str | None = None  # the name, or else the id, of a version or commit that fits where these files don't
    version_title: str = ""
    persona_slot: str = ""
    switches: frozenset[str] = frozenset()  # the values that are on or off
    selection: Selection = field(default_factory=Selection)
    messages: tuple[Section, ...] = ()  # the folder's texts against the capture's
    tool_sections: tuple[Section, ...] = ()
    layers: tuple[Layer, ...] = ()  # those that the sections' spans count in

    @property
    def fits(self) -> bool:
        """Whether nothing differs but what was set aside."""
        return self.entry is not None and not self.differences and not self.samples
