"""From a render to its cell. This runs in the worker."""

import hashlib
from collections.abc import Iterator, Sequence

from workbench import limits
from workbench.assembly.assemble import assemble
from workbench.errors import WorkbenchError
from workbench.files.tree import OverlayTree, Tree
from workbench.findings import Finding
from workbench.matrix.batches import Depth, failed_cell, new_stamp, skipped
from workbench.matrix.table import Cell, Matrix, Part, PartKind
from workbench.model.assembly import Assembly, Layer
from workbench.model.project import MANIFEST
from workbench.model.selection import Selection
from workbench.model.token_counts import count_assembly
from workbench.project.discovery import discover
from workbench.sweep.render_cache import Render, render_of
from workbench.tokens import count

_WARY_SECONDS = 0.5
_REPORT_CHARS = 4_000_000


class CellMaker:
    def __init__(self, tree: Tree, depth: Depth, wary: bool) -> None:
        self._tree, self._safe, self._depth = tree, tree, depth
        self._barred: Sequence[Finding] = []
        self._seconds = _WARY_SECONDS if wary else None
        self._derive = detailed_cell if depth is Depth.DETAILED else plain_cell
        self._texts: dict[str, bytes] = {}

    def bar(self, runaways: Sequence[Finding]) -> None:
        """From now on these files are emptied, and a cell that would have read one fails."""
        if runaways != self._barred:
            emptied = {finding.file: "" for finding in runaways if finding.file}
            self._barred, self._safe = runaways, OverlayTree(self._tree, emptied) if emptied else self._tree

    def take_texts(self) -> dict[str, bytes]:
        texts, self._texts = self._texts, {}
        return texts

    def remembered(self, selection: Selection) -> Cell | None:
        """The cell, if it takes no render. Discovery happens here, under the full time limit."""
        try:
            discover(self._safe, selection)
            if self._depth is Depth.UNCOUNTED:
                discover(self._tree, selection)
                return None
            render = render_of(self._tree, selection)
        except WorkbenchError as error:
            return failed_cell(error.finding)
        known = next((derive for derive in (detailed_cell, self._derive) if render.knows(derive)), None)
        return render.fact(known) if known else None

    def make(self, selection: Selection) -> Cell:
        render = None if self._depth is Depth.UNCOUNTED else render_of(self._safe, selection)
        with limits.timed("", self._seconds):
            assembly = render.assembly if render else assemble(self._safe, selection, brief=True)
        for runaway in self._barred:
            # Emptying a file may have changed which entry ranks first.
            moved = discover(self._safe, selection).entries[:1] != discover(self._tree, selection).entries[:1]
            if moved or not runaway.file or runaway.file in assembly.reads:
                return failed_cell(skipped(runaway))
        if assembly.error and not render:
            return failed_cell(assembly.error)
        if render:
            return render.fact(self._derive)
        data = _encoded(assembly)
        cell = _cell(assembly, data, 0)
        self._texts[cell.sha256] = data
        return cell


def plain_cell(render: Render) -> Cell:
    assembly = render.assembly
    if assembly.error:
        return failed_cell(assembly.error)
    return _cell(assembly, _encoded(assembly), count(assembly.text, render.selection.tokenizer))


def detailed_cell(render: Render) -> Cell:
    # The checks bring a Markdown parser with them, which a plain matrix has no use for.
    from workbench.matrix.cell_problems import problems_of

    assembly = render.assembly
    if assembly.error:
        return failed_cell(assembly.error)
    counts = count_assembly(assembly, render.selection.tokenizer)
    parts = tuple(_parts(assembly.layers, counts.own))
    return _cell(assembly, _encoded(assembly), counts.total, parts, problems_of(render))


def _encoded(assembly: Assembly) -> bytes:
    """As `workbench render` writes it."""
    return assembly.text.encode("utf-8", "backslashreplace")


def _cell(
    assembly: Assembly, text: bytes, tokens: int, parts: tuple[Part, ...] = (), problems: tuple[Finding, ...] = ()
) -> Cell:
    digest = hashlib.sha256(text)
    sha256 = digest.hexdigest()
    tools = [(tool.name, tool.deferred, tool.description, tool.schema) for tool in assembly.tools]
    messages = [(message.role, message.text) for message in assembly.messages[1:]]
    digest.update(ascii((messages, tools, assembly.boundaries)).encode())
    parts += tuple(Part("tool", tool.name, True, deferred=tool.deferred) for tool in assembly.tools)
    parts += tuple(Part("tool", tool.name, False) for tool in assembly.dropped_tools)
    return Cell(new_stamp(), sha256, digest.hexdigest(), tokens, assembly.files, parts, problems)


def _parts(layers: Sequence[Layer], tokens: Sequence[int]) -> Iterator[Part]:
    hues: list[str] = []
    for layer, own in zip(layers, tokens, strict=True):
        file = "" if layer.file == MANIFEST else layer.file
        # A slot takes the colour of the file that prints it.
        inherits = layer.kind == "slot" and layer.parent >= 0
        hues.append(hues[layer.parent] if inherits else file or layer.name)
        kind: PartKind = "slot" if layer.kind in ("slot", "persona") else "file" if file else "layer"
        if layer.kind != "boundary":
            name = file if kind == "file" else layer.name
            yield Part(kind, name, layer.included, hues[-1], own if layer.place == "system" else 0)
        if kind == "slot" and file:
            yield Part("file", file, layer.included, hues[-1])


def full_texts(tree: Tree, matrix: Matrix) -> dict[str, str]:
    """The distinct prompts by their `sha256`, as many as a report has room for."""
    texts: dict[str, str] = {}
    room = _REPORT_CHARS
    for index, cell in enumerate(matrix.cells):
        if cell and not cell.error and cell.sha256 not in texts:
            text = render_of(tree, matrix.combination(index).selection).assembly.text
            if (room := room - len(text)) < 0:
                break
            texts[cell.sha256] = text
    return texts
