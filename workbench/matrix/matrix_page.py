"""The matrix as a self-contained HTML page."""

import json
import os
from collections import Counter
from collections.abc import Mapping

from markupsafe import Markup

from workbench.checks.golden import rest_of_request
from workbench.files.report_formats import join, page, tag
from workbench.files.tree import Tree
from workbench.i18n import tr, trn
from workbench.matrix import matrix_formats
from workbench.matrix.arrangement import Grid
from workbench.matrix.listing import Column, Listing
from workbench.matrix.matrix_formats import headline, matrix_csv, rendered_cells
from workbench.matrix.presence import mark_name, presence
from workbench.matrix.table import Cell, Matrix
from workbench.model.assembly import Assembly
from workbench.model.project import Project
from workbench.project.discovery import discover
from workbench.sweep.shareable import shareable_render
from workbench.why.coverage import Coverage

_MARKS = "·●○?"


# A browser can't lay out a table with thousands of columns.
_MOST_COLUMNS = 200


_REPORT_CHARS = 4_000_000


def export_matrix(format: str, name: str, tree: Tree, matrix: Matrix, grid: Grid, coverage: Coverage | None) -> str:
    """The matrix as `html`, `csv` or `json`. HTML holds the prompts themselves, so it is made in the worker."""

    if format == "html":
        project = discover(tree, matrix.selection)
        return matrix_html(name, project, matrix, grid, coverage, _full_texts(tree, matrix))
    if format == "csv":
        return matrix_csv(matrix)
    return json.dumps(matrix_formats.matrix_json(matrix, coverage), ensure_ascii=False, indent=2) + "\n"


def matrix_html(
    name: str, project: Project, matrix: Matrix, grid: Grid, coverage: Coverage | None, texts: Mapping[str, str]
) -> str:
    """`texts` are the prompts to show in full, by their `digest`."""
    pinned = [f"{axis.name} = {axis.values[0]}" for axis in matrix.axes if len(axis.values) == 1]
    return page(
        tr("{name}: every combination", name=name),
        tag("p", " · ".join([headline(matrix), *pinned]), class_="muted"),
        tag("div", _list(matrix, texts) if grid.is_list else _grid(matrix, grid, texts), class_="wide"),
        tag("h2", tr("What ends up where")),
        _where(project, matrix, grid),
        _problems(matrix),
        _branches(coverage) if coverage and coverage.total else None,
        _prompts(matrix, texts),
        style="matrix",
    )


def _grid(matrix: Matrix, grid: Grid, texts: Mapping[str, str]) -> Markup:
    columns = range(grid.columns)
    head = tag("tr", tag("th"), (tag("th", " / ".join(grid.column_captions(n)), scope="col") for n in columns))
    body = []
    for row in range(grid.rows):
        cards = [_card(matrix, matrix.cells[grid.index(row, column)], texts) for column in columns]
        body.append(tag("tr", tag("th", " / ".join(grid.row_captions(row)), scope="row"), cards))
    return tag("table", head, body, class_="grid")


def _list(matrix: Matrix, texts: Mapping[str, str]) -> Markup:
    listing = Listing(matrix)
    columns = listing.columns()

    def field(column: Column, index: int) -> Markup:
        text, cell = listing.text(column, index), matrix.cells[index]
        if column.kind == "axis":
            return tag("th", text, scope="row")
        if column.kind != "tokens":
            return tag("td", text, class_="number" if column.is_number else column.kind)
        if cell is None or cell.error:
            return tag("td", text, colspan=2)
        figure = tag("a", text, href=f"#text-{cell.digest}") if cell.digest in texts else text
        return join([tag("td", figure, class_="number"), tag("td", _bar(matrix, cell), class_="share")])

    head = (tag("th", column.title, scope="col", colspan=2 if column.kind == "tokens" else None) for column in columns)
    body = (tag("tr", (field(column, index) for column in columns)) for index in listing.order())
    return tag("table", tag("thead", tag("tr", head)), tag("tbody", body), class_="list")


def _bar(matrix: Matrix, cell: Cell) -> Markup:
    return tag("div", class_="bar", style=f"width: {100 * cell.request_tokens // max(1, matrix.most_tokens)}%")


def _card(matrix: Matrix, cell: Cell | None, texts: Mapping[str, str]) -> Markup:
    if cell is None:
        return tag("td", tr("not rendered"), class_="muted")
    if cell.error:
        return tag("td", tag("b", tr("Can't render"), class_="error"), tag("div", str(cell.error)), class_="failed")
    tokens = tag("b", trn("{n} token", "{n} tokens", cell.request_tokens))
    return tag(
        "td",
        tag("a", tokens, href=f"#text-{cell.digest}") if cell.digest in texts else tokens,
        _bar(matrix, cell),
        tag("div", " · ".join(matrix.notes(cell)), class_="muted"),
    )


def _where(project: Project, matrix: Matrix, grid: Grid) -> Markup:
    if len(matrix.cells) > _MOST_COLUMNS:
        return tag("p", tr("This table is drawn for up to {n} combinations. Pin an axis to see it.", n=_MOST_COLUMNS))
    rows, columns = range(grid.rows), range(grid.columns)
    order = [grid.index(row, column) for row in rows for column in columns]
    groups = (tag("th", tag("span", " / ".join(grid.row_captions(row))), colspan=grid.columns) for row in rows)
    leaves = (tag("th", " / ".join(grid.column_captions(column)), class_="muted") for _ in rows for column in columns)
    body = (
        tag(
            "tr",
            tag("th", row.label, " ", tag("span", row.note, class_="warning") if row.note else None, scope="row"),
            (tag("td", _MARKS[row.marks[index]], title=mark_name(row.marks[index])) for index in order),
        )
        for row in presence(matrix, project)
        if not _is_personal(row.label)
    )
    head = tag("thead", tag("tr", tag("th"), groups), tag("tr", tag("th"), leaves))
    legend = "   ".join(f"{symbol} {mark_name(mark)}" for mark, symbol in enumerate(_MARKS))
    table = tag("table", head, tag("tbody", body), class_="where long" if grid.is_list else "where")
    return join([tag("div", table, class_="wide"), tag("p", legend, class_="muted")])


def _is_personal(path: str) -> bool:
    """A host also reads files in the user's home. The page is for passing on, so it names none of them."""
    return os.path.isabs(path)


def _problems(matrix: Matrix) -> Markup | None:
    shared = ((each for each in cell.problems if not _is_personal(each.file)) for _, cell in rendered_cells(matrix))
    counts = Counter(text for problems in shared for text in dict.fromkeys(map(str, problems)))
    items = (
        tag("li", text, " ", tag("span", trn("{n} combination", "{n} combinations", count), class_="muted"))
        for text, count in counts.items()
    )
    return join([tag("h2", tr("Problems")), tag("ul", items)]) if counts else None


def _branches(coverage: Coverage) -> Markup:
    items = (tag("li", tag("code", f"{arm.file}:{arm.line}"), " ", arm.describe()) for arm in coverage.unreached)
    return join([tag("h2", coverage.summary()), tag("ul", items)])


def _prompts(matrix: Matrix, texts: Mapping[str, str]) -> Markup | None:
    labels: dict[str, list[str]] = {}
    for index, cell in rendered_cells(matrix):
        if cell.digest in texts:
            labels.setdefault(cell.digest, []).append(matrix.combination(index).label)
    shown = (
        tag("details", tag("summary", ", ".join(names)), tag("pre", texts[digest], id=f"text-{digest}"))
        for digest, names in labels.items()
    )
    more = matrix.distinct_requests - len(labels)
    rest = trn(
        "{n} more text is left out to keep this page small.",
        "{n} more texts are left out to keep this page small.",
        more,
    )
    return (
        join([tag("h2", tr("Prompts")), shown, tag("p", rest, class_="muted") if more else None])
        if matrix.distinct_requests
        else None
    )


def _full_texts(tree: Tree, matrix: Matrix) -> dict[str, str]:
    """The distinct prompts by their `digest`, as many as a report has room for."""
    texts: dict[str, str] = {}
    room = _REPORT_CHARS
    for index, cell in enumerate(matrix.cells):
        if cell and not cell.error and cell.digest not in texts:
            text = _request_text(shareable_render(tree, matrix.combination(index).selection).assembly)
            if (room := room - len(text)) < 0:
                break
            texts[cell.digest] = text
    return texts


def _request_text(assembly: Assembly) -> str:
    return "\n\n".join(filter(None, (assembly.text, rest_of_request(assembly))))
