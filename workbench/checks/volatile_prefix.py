"""A value that changes from turn to turn, above text that could otherwise be cached."""

import re
from collections.abc import Iterator
from dataclasses import replace

from workbench.checks.places import Hit, about, in_file
from workbench.files.lines import line_end
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.assembly import Assembly, Layer
from workbench.model.project import Project
from workbench.project.manifest.effective import manifest_of
from workbench.tokens import count

_CLOCK = re.compile(
    r"(?:^|[_.])(?:(?:current|local|utc)_?(?:date|time|datetime)|now|today|timestamp)(?:_?(?:str|iso))?$|^(?:date)?time$"
)
_LEAST_TOKENS = 100


def volatile_prefix(assembly: Assembly, tree: Tree, project: Project, tokenizer: str) -> Iterator[Finding]:
    """An unset slot counts too: the host fills it."""
    volatile = [index for index, layer in enumerate(assembly.layers) if _is_volatile(layer, project)]
    places = [(position, index) for index in volatile if (position := _position(assembly, index)) is not None]
    if not places:
        return
    position, index = min(places)
    stop = max(assembly.boundaries, default=len(assembly.text))
    changing = {inner for index in volatile for inner in assembly.descendants(index)}
    spans = (span for span in assembly.spans if position <= span.start < stop and span.layer not in changing)
    fixed = "".join(assembly.text[span.start : min(span.end, stop)] for span in spans)
    layer, bounded = assembly.layers[index], bool(assembly.boundaries)
    if bounded and position < stop:
        # A provider caches whole blocks, so the text before the value is lost with it.
        begin = max((boundary for boundary in assembly.boundaries if boundary <= position), default=0)
        message = tr(
            "{name} keeps changing above the cache boundary, so {count} tokens can't be cached ({tokenizer}).",
            name=layer.name,
            count=f"{count(assembly.text[begin:stop], tokenizer):,}",
            tokenizer=tokenizer,
        )
        remedy = tr("Move it below the boundary, or into the user's turn.")
        yield replace(_at_layer(layer, tree, message, remedy), severity="warning")
    elif not bounded and (lost := count(fixed, tokenizer)) >= _LEAST_TOKENS:
        message = tr(
            "{name} changes from turn to turn, so the {count} tokens after it can't be cached ({tokenizer}).",
            name=layer.name,
            count=f"{lost:,}",
            tokenizer=tokenizer,
        )
        yield _at_layer(layer, tree, message, tr("Move it to the end of the prompt, or into the user's turn."))


def _is_volatile(layer: Layer, project: Project) -> bool:
    if layer.place != "system":
        return False
    if layer.kind != "slot":
        return layer.volatile and layer.included
    reached = all(condition.holds == condition.wanted for condition in layer.conditions)
    return reached and (layer.volatile or keeps_changing(layer.name, project))


def keeps_changing(slot: str, project: Project) -> bool:
    """As the manifest says, or else as the slot's name suggests."""
    declared = manifest.slots.get(slot) if (manifest := manifest_of(project)) else None
    if declared is not None and "volatile" in declared.model_fields_set:
        return bool(declared.volatile)
    return bool(_CLOCK.search(slot.lower()))


def _position(assembly: Assembly, index: int) -> int | None:
    """Where a layer's text begins in the system prompt, or where an empty slot's would."""
    layer, own = assembly.layers[index], assembly.descendants(index)
    start = next((span.start for span in assembly.spans if span.layer in own), None)
    if start is not None or layer.parent < 0 or not assembly.layers[layer.parent].included:
        return start
    siblings = [span for span in assembly.spans if span.file == layer.origin and span.kind == "text"]
    after = next((span.start for span in siblings if span.offset > layer.offset), None)
    return after if after is not None else siblings[-1].end if siblings else None


def _at_layer(layer: Layer, tree: Tree, message: str, remedy: str) -> Finding:
    text = tree.text(layer.origin) if layer.origin else None
    if text is None:
        return about("volatile-prefix", message, remedy, layer.file)
    start = text.find(layer.name, layer.offset, line_end(text, layer.offset))
    stretch = (start, start + len(layer.name)) if start >= 0 else (layer.offset, layer.offset)
    return in_file(Hit("volatile-prefix", *stretch, message, remedy), layer.origin, text)
