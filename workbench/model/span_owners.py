"""Whose a stretch of output is, and which output a place in the source has made."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from workbench.files.lines import line_end, line_start
from workbench.i18n import tr
from workbench.model.assembly import Assembly, Layer
from workbench.model.project import MANIFEST, Project
from workbench.templating.spans import Span

_UNOWNED = ("join", "message")

Ranges = tuple[tuple[int, int], ...]


class Owner(NamedTuple):
    """`key` picks the colour: a path, or the name of a layer that has no file."""

    key: str
    label: str


@dataclass(frozen=True)
class Lit:
    """`caret` is the output position of the source's cursor, if that text is printed as it is."""

    ranges: Ranges = ()
    caret: int | None = None


def owner_of(span: Span, layers: Sequence[Layer]) -> Owner:
    if span.kind == "message":
        return Owner("message", tr("Message"))
    if span.file in ("", MANIFEST) and 0 <= span.layer < len(layers):
        layer = layers[span.layer]
        return Owner(layer.file if layer.file not in ("", MANIFEST) else layer.name, layer.name)
    if 0 <= span.layer < len(layers) and (layer := layers[span.layer]).key and layer.kind == "fragment":
        return Owner(span.file, layer.name)
    return _file_owner(span.file)


@lru_cache(maxsize=512)
def _file_owner(file: str) -> Owner:
    path = PurePosixPath(file)
    if path.stem in ("SKILL", "main", "index") and path.parent.name:
        return Owner(file, path.parent.name)
    return Owner(file, path.name if path.stem == "prompt" else path.stem)


def owner_names(owner: Owner, project: Project) -> list[str]:
    """What to call it, the longest first: with its folder, by its file, by its label, and that without a remark."""
    path = PurePosixPath(owner.key)
    label = project.label(owner.key)
    files = [label if "/" in label else "/".join(path.parts[-2:])] if owner == _file_owner(owner.key) else []
    if files and owner.label == path.stem:
        files.append(path.name)
    return [*files, owner.label, owner.label.partition(" (")[0]]


def is_approximate(span: Span, layers: Sequence[Layer]) -> bool:
    return span.kind not in _UNOWNED and 0 <= span.layer < len(layers) and layers[span.layer].approximate


def is_value(span: Span, layers: Sequence[Layer]) -> bool:
    """Whether the text came in at run time. A persona does too, but reads as a layer of its own."""
    persona = 0 <= span.layer < len(layers) and layers[span.layer].kind == "persona"
    return span.kind in ("slot", "sample", "expression") or (bool(span.slot) and not persona)


def is_sample(span: Span, samples: Sequence[str]) -> bool:
    """Whether the text is a sample, or was made from one."""
    return span.kind == "sample" or (bool(span.slot) and any(f"{span.slot}.".startswith(f"{n}.") for n in samples))


def lit_by_layer(assembly: Assembly, spans: Sequence[Span], id: str) -> Lit:
    inside = {
        below for index, layer in enumerate(assembly.layers) if layer.id == id for below in assembly.descendants(index)
    }
    return Lit(
        _merged([(span.start, span.end) for span in spans if span.layer in inside and span.kind not in _UNOWNED])
    )


def lit_by_source(assembly: Assembly, spans: Sequence[Span], file: str, source: str, start: int, end: int) -> Lit:
    """The output of a selection or, for a bare cursor, of its line: text, values and included files alike."""
    low, high = start, end
    if start == end:
        low, high = line_start(source, start), line_end(source, start)

    def is_brought(index: int) -> bool:
        if not 0 <= index < len(assembly.layers):
            return False
        layer = assembly.layers[index]
        return (layer.origin == file and low <= layer.offset < high and layer.kind != "slot") or is_brought(
            layer.parent
        )

    brought = set(filter(is_brought, {span.layer for span in spans}))
    ranges, inside, after = [], None, None
    for span in spans:
        if span.layer not in brought and (span.file != file or span.offset > high):
            continue
        if span.layer in brought and span.kind != "message":
            ranges.append((span.start, span.end))
        elif span.file == file and span.kind == "text":
            shift, stop = span.start - span.offset, span.offset + span.end - span.start
            if max(low, span.offset) < min(high, stop):
                ranges.append((max(low, span.offset) + shift, min(high, stop) + shift))
            if inside is None and span.offset <= start < stop:
                inside = start + shift
            elif after is None and start == stop:
                after = span.end
        elif span.file == file and span.kind != "join" and low <= span.offset < high:
            ranges.append((span.start, span.end))
    return Lit(_merged(ranges), None if start != end else after if inside is None else inside)


def _merged(ranges: list[tuple[int, int]]) -> Ranges:
    merged: list[tuple[int, int]] = []
    for start, end in ranges:
        if merged and merged[-1][1] >= start:
            merged[-1] = (merged[-1][0], end)
        else:
            merged.append((start, end))
    return tuple(merged)
