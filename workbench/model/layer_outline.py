"""The rows of the layer tree: an assembly's layers, with what is left out folded away."""

from collections import Counter, defaultdict
from itertools import groupby
from typing import NamedTuple

from workbench.files.entry_names import host_named_by, split_entry
from workbench.files.globs import is_outside
from workbench.i18n import mark, tr, trn
from workbench.model.assembly import Assembly, Layer
from workbench.model.collection_ranking import cut_layers
from workbench.model.project import MANIFEST, Project

UNUSED = ":unused"
PLACES = {"first_message": mark("first message"), "turn": mark("each turn")}
AUTHORS = {
    "product": mark("product"),
    "deployer": mark("deployer"),
    "user": mark("user"),
    "plugin": mark("plugin"),
    "runtime": mark("runtime"),
}
ROLES = {"rule": mark("hard rule"), "reference": mark("reference"), "example": mark("example")}
_FOLD_FROM = 3
_LONG_LIST = 8


class Row(NamedTuple):
    """Holds no offsets and no counts, so typing prose leaves the rows equal.

    `key` is a layer's id, or names a fold or an unused file. `colour` is the name that picks the swatch.
    `tags` stand before the count, or are the reason why the row is out.
    """

    key: str
    label: str
    kind: str
    included: bool = False
    file: str = ""
    colour: str = ""
    tags: tuple[str, ...] = ()
    tools: int = 0
    tooltip: str = ""
    children: tuple["Row", ...] = ()

    @property
    def starts_open(self) -> bool:
        """A long list of skills would push the files out of sight."""
        return self.included and not (
            self.kind == "group" and sum(r.kind == "item" for r in self.children) > _LONG_LIST
        )


def outline(project: Project, assembly: Assembly) -> tuple[Row, ...]:
    rows = _Outliner(project, assembly).rows(-1, "")
    if unused := unused_files(project, assembly):
        why = tr("No entry includes this file, in any combination.")
        files = tuple(Row(f"{UNUSED}/{p}", project.label(p), "unused", file=p, tooltip=f"{p}\n{why}") for p in unused)
        rows += (Row(UNUSED, tr("Not used anywhere ({count})", count=len(files)), "fold", children=files),)
    return rows


def main_template(assembly: Assembly) -> str:
    """The entry or, if that only includes one file and adds no text, that file. Of a host's stack, its first file."""
    entry = next((index for index, layer in enumerate(assembly.layers) if layer.kind == "entry"), None)
    if host_named_by(assembly.entry):
        files = [layer for layer in assembly.layers if layer.file and not is_outside(layer.file)]
        return min(files, key=lambda layer: (not layer.included, layer.kind == "item")).file if files else ""
    if split_entry(assembly.entry)[1]:
        return assembly.entry
    inner = [layer for layer in assembly.layers if layer.parent == entry]
    if [(layer.kind, layer.included) for layer in inner] == [("fragment", True)]:
        own = (assembly.text[span.start : span.end] for span in assembly.spans if span.layer == entry)
        if not any(text.strip() for text in own):
            return inner[0].file
    return assembly.entry


def unused_files(project: Project, assembly: Assembly) -> list[str]:
    used = project.reach(*project.entries, *(layer.file for layer in assembly.layers)) | assembly.reads
    return [path for path, file in project.files.items() if file.kind == "fragment" and path not in used]


class _Outliner:
    def __init__(self, project: Project, assembly: Assembly) -> None:
        self.project, self.layers, self.tools = project, assembly.layers, Counter(t.file for t in assembly.tools)
        self.modes = {mode.name: len(mode.values) for mode in project.modes}
        self.modes |= {alias: self.modes[name] for alias, name in project.aliases.items() if name in self.modes}
        self.cut = {layer.id for layer in cut_layers(assembly)}
        self.children: dict[int, list[int]] = defaultdict(list)
        for index, layer in enumerate(self.layers):
            self.children[layer.parent].append(index)

    def rows(self, parent: int, colour: str) -> tuple[Row, ...]:
        """Where several `if` chains leave layers out for one reason, these share a fold after the last chain."""
        rows: list[Row] = []
        folds: dict[tuple[str, ...], list[Row]] = defaultdict(list)
        for chain, run in groupby(self.children[parent], key=self._chain):
            indexes = list(run)
            out = [index for index in indexes if not self.layers[index].included]
            if chain and len(out) > 1:
                rows += [self._row(index, colour) for index in indexes if index not in out]
                rows.append(self._other_modes(indexes, out, colour))
                folds[rows[-1].tags].append(rows[-1])
            else:
                rows += [self._row(index, colour) for index in indexes]
        for same_reason in folds.values():
            if len(same_reason) > 1:
                members = [row for fold in same_reason for row in fold.children]
                label = trn("{n} for other modes", "{n} for other modes", len(members))
                rows[rows.index(same_reason[-1])] = _fold(members[0].key, members, label)
                rows = [row for row in rows if row not in same_reason]
        return tuple(self._fold_runs(rows))

    def _chain(self, index: int) -> tuple[str, int] | None:
        """The `if` chain on a mode that leads to a layer. Its arms all begin with the same test."""
        for condition in self.layers[index].conditions[:1]:
            if any(name in self.modes for name, _ in condition.values):
                return condition.file, condition.offset
        return None

    def _other_modes(self, chain: list[int], out: list[int], colour: str) -> Row:
        rows, first = [self._row(index, colour) for index in out], self.layers[chain[0]]
        values = max(self.modes.get(name, 0) for name, _ in first.conditions[0].values)
        if len(chain) - len(out) <= 1 and len(chain) <= values:
            return _fold(first.id, rows, trn("{n} other mode", "{n} other modes", len(rows)))
        return _fold(first.id, rows, trn("{n} for other modes", "{n} for other modes", len(rows)))

    def _fold_runs(self, rows: list[Row]) -> list[Row]:
        folded: list[Row] = []
        for out, run in groupby(rows, key=lambda row: None if row.included or row.kind == "fold" else row.tags):
            members = list(run)
            folded += [_fold(members[0].key, members)] if out is not None and len(members) >= _FOLD_FROM else members
        return folded

    def _row(self, index: int, inherited: str) -> Row:
        layer = self.layers[index]
        file = "" if layer.file == MANIFEST else layer.file
        colour = file or (inherited if layer.kind == "slot" else "") or layer.name
        is_hosts_file = layer.name == file and self.project.stacks
        named_by_file = file and not layer.key and (is_hosts_file or layer.kind in ("entry", "fragment", "persona"))
        label = self.project.label(file) if named_by_file else layer.name
        label = tr("Cache boundary") if layer.kind == "boundary" else label
        tags = self._tags(layer) if layer.included else (layer.reason, tr("locked") if layer.locked else "")
        lines = [label, file, layer.reason, *self._facts(layer), layer.note]
        return Row(
            key=layer.id,
            label=label,
            kind=layer.kind,
            included=layer.included,
            file=file,
            colour=colour,
            tags=tuple(filter(None, tags)),
            tools=self.tools[file] if file else 0,
            tooltip="\n".join(dict.fromkeys(filter(None, lines))),
            children=self.rows(index, colour) if index in self.children else (),
        )

    def _tags(self, layer: Layer) -> tuple[str, ...]:
        """What a layer doesn't merely share with its parent."""
        parent = self.layers[layer.parent] if layer.parent >= 0 else Layer("", "group", "")
        if layer.kind == "boundary":
            return ()
        author = tr(AUTHORS.get(layer.author, layer.author))
        is_message = layer.id.startswith("message:")  # a host's, which has its own heading in the preview
        note = tr("cut") if layer.id in self.cut else layer.note
        return (
            note,
            author if layer.author != parent.author and author not in note and layer.author not in note else "",
            tr("approximate") if layer.approximate and not parent.approximate else "",
            tr(ROLES.get(layer.role, "")) if layer.role != parent.role else "",
            tr(PLACES.get(layer.place, "")) if layer.place != parent.place and not is_message else "",
            tr("frozen") if layer.frozen and not parent.frozen and note != tr("from the snapshot") else "",
            tr("locked") if layer.locked and not parent.locked else "",
        )

    def _facts(self, layer: Layer) -> list[str]:
        facts = (
            layer.author and tr("Author: {name}", name=tr(AUTHORS.get(layer.author, layer.author))),
            layer.owner and tr("Goes with the capability {name}", name=layer.owner),
            layer.place in PLACES and tr("Sent in: {place}", place=tr(PLACES[layer.place])),
            layer.role and tr(ROLES.get(layer.role, "")),
            layer.locked and tr("Locked"),
            layer.volatile and tr("Changes from turn to turn"),
            layer.untrusted and tr("Untrusted text"),
        )
        return [text for text in facts if text]


def _fold(first: str, rows: list[Row], label: str = "") -> Row:
    reasons = {row.tags for row in rows}
    label = label or trn("{n} left out", "{n} left out", len(rows))
    tags = rows[0].tags if len(reasons) == 1 else ()
    tooltip = "\n".join((*tags, *(row.label for row in rows)))
    return Row(f":fold/{first}", label, "fold", tags=tags, tooltip=tooltip, children=tuple(rows))


def start_of_string(assembly: Assembly, layer: Layer) -> int | None:
    """Where a layer that is a string begins in its container. None for a whole file, and for one without text."""
    if not layer.key:
        return None
    index = assembly.layers.index(layer)
    inside = assembly.descendants(index)
    for span in (span for message in assembly.messages for span in message.spans if span.layer in inside):
        owner = assembly.layers[span.layer]
        while owner is not assembly.layers[index] and owner.parent != index:
            owner = assembly.layers[owner.parent]
        # Of a constant or a slot that comes first, it is the name that stands in this string.
        return span.offset if span.layer == index else owner.offset
    return None
