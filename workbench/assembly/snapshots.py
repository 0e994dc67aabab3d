"""Frozen snapshots: the text of the frozen layers when a conversation began."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from workbench.assembly.layer_text import LayerText, layer_node
from workbench.errors import WorkbenchError
from workbench.files.disk import read_named_file
from workbench.i18n import tr
from workbench.model.assembly import Layer, Place
from workbench.templating.traced_text import from_origin

FORMAT = 1


@dataclass(frozen=True)
class FrozenLayer:
    """A top-level layer. `text` is None for one that isn't frozen, and is read afresh for each request."""

    id: str
    name: str
    place: Place
    text: str | None
    boundary: bool = False


@dataclass(frozen=True)
class Snapshot:
    sections: tuple[FrozenLayer, ...]
    without: tuple[str, ...]
    cache_marker: str | None


def take(made: Sequence[LayerText], without: frozenset[str], cache_marker: str | None) -> Snapshot:
    """Where no layer is marked frozen, the whole system prompt is."""
    marked = any(node.layer.frozen for _, node in made)
    sections = []
    for text, node in made:
        layer = node.layer
        frozen = layer.frozen if marked else layer.place == "system"
        boundary = layer.kind == "boundary" and layer.included
        sections.append(FrozenLayer(layer.id, layer.name, layer.place, str.__str__(text) if frozen else None, boundary))
    return Snapshot(tuple(sections), tuple(sorted(without)), cache_marker)


def replay(snapshot: Snapshot, live: Sequence[LayerText]) -> Iterator[LayerText]:
    """The snapshot's sections in their order, with the live ones as they are now, and new live ones last."""
    remaining = {node.layer.id: (text, node) for text, node in live}
    for section in snapshot.sections:
        if section.boundary:
            yield "", layer_node(Layer(section.id, "boundary", section.name))
        elif section.text is not None:
            reason = "" if section.text else tr("empty")
            layer = Layer(section.id, "text", section.name, included=not reason, reason=reason, place=section.place)
            node = layer_node(layer._replace(frozen=True, note=tr("from the snapshot")))
            yield from_origin(section.text, "snapshot", owner=node), node
        elif section.id in remaining:
            yield remaining.pop(section.id)
    yield from remaining.values()


def is_live(snapshot: Snapshot, layer: Layer) -> bool:
    """Whether a layer of the files still counts under the snapshot."""
    held = any(section.id == layer.id and section.text is not None for section in snapshot.sections)
    return not (held or layer.frozen or layer.kind == "boundary")


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def dump(snapshot: Snapshot) -> str:
    content = asdict(snapshot)
    return json.dumps({"format": FORMAT, "sha256": _digest(content), **content}, ensure_ascii=False, indent=1) + "\n"


def load(text: str, file: str = "") -> Snapshot:
    """Raises `WorkbenchError` for a snapshot that is corrupt or of an unknown format."""
    try:
        content = json.loads(text)
        version = content.pop("format")
        if type(version) is int and version != FORMAT:
            cause = tr("This snapshot has format {found}; this release reads {known}.", found=version, known=FORMAT)
            raise WorkbenchError(cause, tr("Update Prompt Workbench."), file=file, rule="snapshot")
        if version == FORMAT and content.pop("sha256") == _digest(content):
            sections = tuple(FrozenLayer(**section) for section in content["sections"])
            return Snapshot(sections, tuple(content["without"]), content["cache_marker"])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        pass
    raise WorkbenchError(
        tr("This snapshot is corrupt."), tr("Use another copy, or freeze afresh."), file=file, rule="snapshot"
    )


def read_snapshot(path: Path) -> str:
    """The text for `Selection.snapshot`. It is checked here, where an error can still name its file."""
    text = read_named_file(path)
    load(text, str(path))
    return text
