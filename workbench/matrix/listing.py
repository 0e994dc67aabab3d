"""A matrix with one long axis as a table: a row for each cell, in the order of any column."""

import re
from dataclasses import dataclass
from typing import Literal

from workbench.i18n import tr
from workbench.matrix.table import Matrix, Reach
from workbench.sweep.axes import values_at
from workbench.tokens import signed

ColumnKind = Literal["axis", "tokens", "change", "tools", "problems", "twins", "error"]
_DIGITS = re.compile(r"([0-9]{1,18})")


@dataclass(frozen=True)
class Column:
    kind: ColumnKind
    title: str
    axis: int = 0  # an index into `Matrix.axes`

    @property
    def is_number(self) -> bool:
        return self.kind in ("tokens", "change", "tools", "problems")


@dataclass(frozen=True)
class Listing:
    matrix: Matrix
    reach: Reach | None = None

    def columns(self) -> list[Column]:
        """Those in which no cell has anything to say are left out."""
        matrix, cells = self.matrix, [cell for cell in self.matrix.cells if cell]
        axes = [Column("axis", axis.title, n) for n, axis in enumerate(matrix.axes) if len(axis.values) > 1]
        facts = {
            Column("tokens", tr("Tokens")): True,
            Column("change", tr("Unsaved edits")): bool(self.reach and self.reach.changed),
            Column("tools", tr("Tools")): any(cell.tools for cell in cells),
            Column("problems", tr("Problems")): any(cell.problems and not cell.error for cell in cells),
            Column("twins", tr("Same text")): bool(matrix.twins),
            Column("error", tr("Can't render")): bool(matrix.failed),
        }
        return [*axes, *(column for column, is_used in facts.items() if is_used)]

    def value(self, column: Column, index: int) -> str | int | None:
        """None where the cell has nothing in this column."""
        matrix, cell = self.matrix, self.matrix.cells[index]
        if column.kind == "axis":
            return values_at(matrix.axes, index)[column.axis]
        if column.kind == "change":
            return self.reach.changed.get(index) if self.reach else None
        if cell is None or cell.error:
            return str(cell.error) if cell and column.kind == "error" else None
        if column.kind == "tokens":
            return cell.request_tokens
        if column.kind == "twins":
            return matrix.twins.get(cell.digest)
        return {"tools": len(cell.tools), "problems": len(cell.problems)}.get(column.kind) or None

    def text(self, column: Column, index: int) -> str:
        value = self.value(column, index)
        if column.kind == "change" and self.reach and index in self.reach.changed:
            return signed(value) if isinstance(value, int) else "≠"
        if value is None:
            return "…" if column.kind == "tokens" and self.matrix.cells[index] is None else ""
        return f"{value:,}" if isinstance(value, int) else f"= {value}" if column.kind == "twins" else value

    def order(self, column: Column | None = None, descending: bool = False) -> list[int]:
        """The cells' indexes. Those with nothing in the column come last either way."""
        indexes = range(len(self.matrix.cells))
        if column is None:
            return list(indexes)
        values = [self.value(column, index) for index in indexes]
        keys = {index: _sort_key(value) for index, value in enumerate(values) if value is not None}
        return [*sorted(keys, key=keys.__getitem__, reverse=descending), *(n for n in indexes if n not in keys)]


def _sort_key(value: str | int) -> list[str | int]:
    """`v2` comes before `v10`."""
    if isinstance(value, int):
        return [value]
    return [int(part) if n % 2 else part for n, part in enumerate(_DIGITS.split(value.casefold()))]
