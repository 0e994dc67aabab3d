"""The matrix as text, JSON and CSV."""

import unicodedata
from collections.abc import Iterator
from typing import Any

from workbench.files.report_formats import csv_text
from workbench.i18n import tr
from workbench.matrix.table import Cell, Matrix
from workbench.model.tool_names import spell_tool_name
from workbench.why.coverage import Coverage


def rendered_cells(matrix: Matrix) -> Iterator[tuple[int, Cell]]:
    return ((index, cell) for index, cell in enumerate(matrix.cells) if cell)


def matrix_json(matrix: Matrix, coverage: Coverage | None) -> dict[str, Any]:
    return {
        "combinations": [
            {
                "modes": dict(matrix.combination(index).modes),
                "sha256": None if cell.error else cell.sha256,
                "tokens": None if cell.error else cell.tokens,
                "request_sha256": None if cell.error else cell.digest,
                "request_tokens": None if cell.error else cell.request_tokens,
                "files": list(cell.files),
                "tools": [{"name": tool.name, "deferred": tool.deferred} for tool in cell.tools],
                "error": str(cell.error) if cell.error else None,
            }
            for index, cell in rendered_cells(matrix)
        ],
        "distinct": matrix.distinct,
        "distinct_requests": matrix.distinct_requests,
        "tokenizer": matrix.selection.tokenizer,
        "coverage": coverage
        and {
            "branches": coverage.total,
            "reached": coverage.reached,
            "unreached": [
                {"file": arm.file, "line": arm.line, "tag": arm.tag, "dead": arm.dead} for arm in coverage.unreached
            ],
        },
    }


def matrix_csv(matrix: Matrix) -> str:
    titles = ("tokens", "sha256", "tools", "files", "error", "request_tokens", "request_sha256")
    rows: list[list[object]] = [[*(axis.name for axis in matrix.axes), *titles]]
    for index, cell in rendered_cells(matrix):
        tools = "; ".join(spell_tool_name(tool.name, tool.deferred) for tool in cell.tools)
        facts = [None] * 4 if cell.error else [cell.tokens, cell.sha256, tools, "; ".join(cell.files)]
        request = [None] * 2 if cell.error else [cell.request_tokens, cell.digest]
        rows.append([*matrix.combination(index).modes.values(), *facts, str(cell.error or ""), *request])
    return csv_text(rows)


def matrix_text(matrix: Matrix, coverage: Coverage | None) -> str:
    rows = [[*(axis.name for axis in matrix.axes), tr("tokens"), tr("tools"), ""]]
    first: dict[str, str] = {}
    for index, cell in rendered_cells(matrix):
        combination = matrix.combination(index)
        if cell.error:
            facts = ["-", "-", tr("failed: {error}", error=f"{cell.error.place} {cell.error.message}".strip())]
        else:
            note = tr("same text as {label}", label=first[cell.digest]) if cell.digest in first else ""
            first.setdefault(cell.digest, combination.label)
            facts = [f"{cell.request_tokens:,}", str(len(cell.tools)), note]
        rows.append([*combination.modes.values(), *facts])
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    numbers = len(matrix.axes), len(matrix.axes) + 1
    lines = []
    for row in rows:
        gaps = [" " * (width - _width(text)) for text, width in zip(row[:-1], widths, strict=False)]
        padded = [gap + row[n] if n in numbers else row[n] + gap for n, gap in enumerate(gaps)]
        lines.append("  ".join([*padded, row[-1]]).rstrip())
    lines += ["", headline(matrix)]
    if coverage and coverage.total:
        lines += [coverage.summary(), *(f"  {arm.file}:{arm.line}: {arm.describe()}" for arm in coverage.unreached)]
    return "\n".join(lines) + "\n"


def _width(text: str) -> int:
    """Columns in a terminal."""
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)


def headline(matrix: Matrix) -> str:
    return f"{matrix.summary()} · {tr('tokens by {tokenizer}', tokenizer=matrix.selection.tokenizer)}"
