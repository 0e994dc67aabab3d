"""The matrix as data: a cell for each combination, which of them are twins, and what an edit has changed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from workbench.findings import Finding
from workbench.i18n import tr, trn
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.shortening import first_items
from workbench.sweep.axes import Axis
from workbench.sweep.cases import Case, case_at
from workbench.tokens import signed

PartKind = Literal["file", "slot", "layer", "tool"]
_LISTED = 8


class Part(NamedTuple):
    """A file, slot, manifest layer or tool of one cell."""

    kind: PartKind
    name: str
    included: bool
    hue: str = ""  # the file or name whose colour it takes
    tokens: int = 0  # its own, without what it includes
    deferred: bool = False


@dataclass(frozen=True)
class Cell:
    """Only a detailed cell has `problems`, `tool_tokens`, and tokens in its `parts`."""

    stamp: bytes  # differs between any two cells that are made
    sha256: str = ""  # of the system prompt
    digest: str = ""  # also covers the other messages, the tools and any error
    tokens: int = 0  # of the system prompt
    files: tuple[str, ...] = ()
    parts: tuple[Part, ...] = ()
    problems: tuple[Finding, ...] = ()
    error: Finding | None = None
    request_tokens: int = 0  # all messages and loaded tools
    tool_tokens: int = 0
    uncounted: tuple[str, ...] = ()  # the keys in `Batch.texts` of its request's texts, until they are counted

    @property
    def tools(self) -> tuple[Part, ...]:
        return tuple(part for part in self.parts if part.kind == "tool" and part.included)

    def shares(self) -> dict[str, int]:
        """The tokens of each hue, in prompt order."""
        shares: dict[str, int] = {}
        for part in self.parts:
            if part.tokens:
                shares[part.hue] = shares.get(part.hue, 0) + part.tokens
        return shares


@dataclass(frozen=True)
class Matrix:
    """`cells` are in the order of `combine`, and are None until they are rendered."""

    axes: tuple[Axis, ...]
    selection: Selection
    cells: tuple[Cell | None, ...]

    def combination(self, index: int) -> Case:
        return case_at(self.axes, self.selection, index)

    @cached_property
    def distinct(self) -> int:
        """How many different system prompts there are."""
        return len({cell.sha256 for cell in self.cells if cell and not cell.error})

    @cached_property
    def distinct_requests(self) -> int:
        return len({cell.digest for cell in self.cells if cell and not cell.error})

    @cached_property
    def failed(self) -> int:
        return sum(1 for cell in self.cells if cell and cell.error)

    @cached_property
    def most_tokens(self) -> int:
        return max((cell.request_tokens for cell in self.cells if cell), default=0)

    @cached_property
    def twins(self) -> Mapping[str, str]:
        """A letter for each `digest` that more than one cell has."""
        counts = Counter(cell.digest for cell in self.cells if cell and not cell.error)
        shared = [digest for digest, count in counts.items() if count > 1]
        return {digest: _letters(number) for number, digest in enumerate(shared)}

    def twins_of(self, index: int) -> list[int]:
        """The other cells with the same request."""
        own = self.cells[index]
        if own is None or own.digest not in self.twins:
            return []
        return [other for other, cell in enumerate(self.cells) if cell and cell.digest == own.digest and other != index]

    def notes(self, cell: Cell) -> list[str]:
        """What a cell says besides its tokens."""
        notes = [trn("{n} tool", "{n} tools", len(cell.tools))] if cell.tools else []
        if cell.problems:
            notes.append(trn("{n} problem", "{n} problems", len(cell.problems)))
        if cell.digest in self.twins:
            notes.append(tr("same text {letter}", letter=self.twins[cell.digest]))
        return notes

    def summary(self) -> str:
        parts = [trn("{n} combination", "{n} combinations", len(self.cells))]
        if all(self.cells) and self.twins:
            parts.append(trn("{n} distinct request", "{n} distinct requests", self.distinct_requests))
        if all(self.cells) and self.distinct < self.distinct_requests:
            parts.append(trn("{n} distinct system prompt", "{n} distinct system prompts", self.distinct))
        if self.failed:
            parts.append(tr("{n} failed", n=f"{self.failed:,}"))
        return " · ".join(parts)


@dataclass(frozen=True)
class Reach:
    """`changed` maps each cell that differs to its gain in tokens, which is None where either side has no text."""

    changed: Mapping[int, int | None]


def reach_of(saved: Sequence[Cell | None], edited: Sequence[Cell | None]) -> Reach:
    changed: dict[int, int | None] = {}
    for index, (before, after) in enumerate(zip(saved, edited, strict=True)):
        if before and after and before.digest != after.digest:
            changed[index] = None if before.error or after.error else after.request_tokens - before.request_tokens
    return Reach(changed)


def describe_cell(matrix: Matrix, index: int, reach: Reach | None, project: Project) -> str:
    """All that a cell's card shows, in words, for its tooltip and for screen readers."""
    cell, lines = matrix.cells[index], [matrix.combination(index).label]
    if cell is None or cell.error:
        return "\n".join([*lines, str(cell.error) if cell else tr("not rendered")])
    lines.append(" · ".join([trn("{n} token", "{n} tokens", cell.request_tokens), *matrix.notes(cell)]))
    if cell.request_tokens != cell.tokens:
        lines.append(f"{tr('System prompt')}: {cell.tokens:,}")
    if reach and index in reach.changed:
        gain = reach.changed[index]
        figure = "≠" if gain is None else trn("{gain} token", "{gain} tokens", abs(gain), gain=signed(gain))
        lines.append(f"{tr('Unsaved edits')}: {figure}")
    if twins := [matrix.combination(twin).label for twin in matrix.twins_of(index)[: _LISTED + 1]]:
        lines.append(tr("same text as {label}", label=", ".join(first_items(twins, _LISTED))))
    largest = sorted(cell.shares().items(), key=lambda share: -share[1])[:_LISTED]
    lines += [f"  {project.label(hue)}: {tokens:,}" for hue, tokens in largest]
    if cell.tool_tokens:
        lines.append(f"  {tr('Loaded tools')}: {cell.tool_tokens:,}")
    lines += [f"▲ {finding.message}" for finding in cell.problems[:_LISTED]]
    return "\n".join(lines)


def _letters(number: int) -> str:
    """A, B, … Z, AA, AB, …"""
    return (_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)
