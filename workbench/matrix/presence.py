"""What ends up where: every fragment, slot and tool against every combination."""

from dataclasses import dataclass

from workbench.i18n import tr
from workbench.matrix.table import Matrix, PartKind
from workbench.model.layer_colours import NEUTRAL, colour_indexes
from workbench.model.project import Project

OUT, IN, DEFERRED, UNKNOWN = range(4)
_GROUPS = {"file": 0, "layer": 0, "slot": 1, "tool": 2}


@dataclass(frozen=True)
class Row:
    """`marks` has one byte a cell; a cell that has no text is `UNKNOWN`. `note` says why a row is empty."""

    kind: PartKind
    name: str
    label: str
    hue: str
    marks: bytes
    note: str = ""

    @property
    def differs(self) -> bool:
        return len(set(self.marks) - {UNKNOWN}) > 1


def presence(matrix: Matrix, project: Project) -> tuple[Row, ...]:
    """Fragments and layers in prompt order, the main templates, the files that are in no prompt; slots; tools."""
    blank = bytes(OUT if cell and not cell.error else UNKNOWN for cell in matrix.cells)
    marks: dict[tuple[PartKind, str], bytearray] = {}
    hues: dict[tuple[PartKind, str], str] = {}
    order: list[tuple[PartKind, str]] = []
    for index, cell in enumerate(matrix.cells):
        known = len(marks)
        for part in cell.parts if cell else ():
            key = part.kind, part.name
            if key not in marks:
                marks[key] = bytearray(blank)
            if part.included:
                marks[key][index] = DEFERRED if part.deferred else IN
                hues[key] = part.hue
        if cell and len(marks) > known:
            _merge(order, [(part.kind, part.name) for part in cell.parts])
    places = {key: place for place, key in enumerate(order)}
    includable = {path for paths in project.includes.values() for path in paths}
    listed = {name for kind, name in marks if kind == "file"}
    complete = bool(blank) and UNKNOWN not in blank
    for file in project.files.values():
        if file.kind == "fragment":
            marks.setdefault(("file", file.path), bytearray(blank))

    rows = []
    for (kind, name), found in marks.items():
        note = ""
        if complete and (kind, name) not in hues:
            unused = kind == "file" and name not in includable and name not in listed
            note = tr("never used") if unused else tr("in none of these")
        rows.append(Row(kind, name, _label(project, kind, name), hues.get((kind, name), name), bytes(found), note))
    main = {path for path, colour in colour_indexes(project).items() if colour == NEUTRAL}
    rows.sort(
        key=lambda row: (_GROUPS[row.kind], bool(row.note), row.name in main, places.get((row.kind, row.name), 0))
    )
    return tuple(rows)


def _merge(order: list[tuple[PartKind, str]], keys: list[tuple[PartKind, str]]) -> None:
    """Put each new key before the next one that is known, so that a mode's fragment follows its alternatives."""
    place = len(order)
    for key in reversed(dict.fromkeys(keys)):
        if key in order:
            place = order.index(key)
        else:
            order.insert(place, key)


def _label(project: Project, kind: PartKind, name: str) -> str:
    match kind:
        case "slot":
            return tr("slot: {name}", name=name)
        case "tool":
            return tr("tool: {name}", name=name)
        case "layer":
            return tr("layer: {name}", name=name)
    return project.label(name)


def mark_name(mark: int) -> str:
    return (tr("left out"), tr("included"), tr("deferred"), tr("not rendered"))[mark]
