"""From a render to its cell. This runs in the worker."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench.errors import WorkbenchError
from workbench.files.tree import Tree
from workbench.matrix.batches import Batch, Depth, Order, failed_cell, new_stamp
from workbench.matrix.table import Cell, Part, PartKind
from workbench.model.assembly import Assembly, Layer
from workbench.model.project import MANIFEST
from workbench.model.selection import Selection
from workbench.model.token_counts import count_assembly
from workbench.sweep.axes import count_of
from workbench.sweep.cases import case_at
from workbench.sweep.render_cache import Render, render_of
from workbench.sweep.runaways import assemble_case
from workbench.tokens import count_each

_BATCH_SECONDS = 0.05


def render_cells(order: Order) -> Batch:
    """The next cells: few enough for other jobs to get their turn soon."""
    cells: dict[int, Cell | bytes] = {}
    texts: dict[str, bytes] = {}
    due = time.monotonic() + _BATCH_SECONDS
    for index in range(order.start, count_of(order.axes)):
        selection = case_at(order.axes, order.selection, index).selection
        if order.depth is Depth.UNCOUNTED:
            cell = _uncounted_cell(assemble_case(order.tree, selection, brief=True), texts)
        else:
            cell = _remembered_cell(order.tree, selection, order.depth)
        cells[index] = cell.stamp if cell.stamp in order.known else cell
        if time.monotonic() > due:
            break
    return Batch(order.start + len(cells), cells, texts)


def _uncounted_cell(assembly: Assembly, texts: dict[str, bytes]) -> Cell:
    if assembly.error:
        return failed_cell(assembly.error)
    system, *others = map(_encoded, assembly.request_texts)
    cell = _cell(assembly, system)
    keyed = [(cell.sha256, system), *((hashlib.sha256(text).hexdigest(), text) for text in others if text)]
    texts.update(keyed)
    return replace(cell, uncounted=tuple(key for key, _ in keyed))


def _remembered_cell(tree: Tree, selection: Selection, depth: Depth) -> Cell:
    try:
        render = render_of(tree, selection)
    except WorkbenchError as error:
        return failed_cell(error.finding)
    return render.fact(detailed_cell if depth is Depth.DETAILED or render.knows(detailed_cell) else plain_cell)


def plain_cell(render: Render) -> Cell:
    assembly = render.assembly
    if assembly.error:
        return failed_cell(assembly.error)
    counts = count_each(assembly.request_texts, render.selection.tokenizer)
    return replace(_cell(assembly, _encoded(assembly.text)), tokens=counts[0], request_tokens=sum(counts))


def detailed_cell(render: Render) -> Cell:
    # The checks bring a Markdown parser with them, which a plain matrix has no use for.
    from workbench.checks.in_prompt import problems_of

    assembly = render.assembly
    if assembly.error:
        return failed_cell(assembly.error)
    counts = count_assembly(assembly, render.selection.tokenizer)
    cell = _cell(assembly, _encoded(assembly.text))
    return replace(
        cell,
        tokens=counts.total,
        request_tokens=counts.request,
        tool_tokens=counts.tools,
        parts=(*_parts(assembly.layers, counts.own), *cell.parts),
        problems=problems_of(render),
    )


def _encoded(text: str) -> bytes:
    """As `workbench render` writes it."""
    return text.encode("utf-8", "backslashreplace")


def _cell(assembly: Assembly, text: bytes) -> Cell:
    """Without its tokens."""
    digest = hashlib.sha256(text)
    sha256 = digest.hexdigest()
    tools = [(tool.name, tool.deferred, tool.description, tool.schema) for tool in assembly.tools]
    messages = [(message.role, message.text) for message in assembly.messages[1:]]
    digest.update(ascii((messages, tools, assembly.boundaries)).encode())
    parts = tuple(Part("tool", tool.name, True, deferred=tool.deferred) for tool in assembly.tools)
    parts += tuple(Part("tool", tool.name, False) for tool in assembly.dropped_tools)
    return Cell(new_stamp(), sha256, digest.hexdigest(), files=assembly.files, parts=parts)


def _parts(layers: Sequence[Layer], tokens: Sequence[int]) -> Iterator[Part]:
    hues: list[str] = []
    for layer, own in zip(layers, tokens, strict=True):
        file = "" if layer.file == MANIFEST else layer.file
        # A slot takes the colour of the file that prints it.
        inherits = layer.kind == "slot" and layer.parent >= 0
        hues.append(hues[layer.parent] if inherits else file or layer.name)
        kind: PartKind = "slot" if layer.kind in ("slot", "persona") else "file" if file else "layer"
        if layer.kind not in ("boundary", "built_in"):
            name = file if kind == "file" else layer.name
            yield Part(kind, name, layer.included, hues[-1], own)
        if kind == "slot" and file:
            yield Part("file", file, layer.included, hues[-1])
