"""From the layers' texts to messages with spans, and the system prompt's cache boundaries."""

from collections.abc import Mapping, Sequence
from typing import Any

from workbench.files.lines import line_at
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.assembly import Layer, Message
from workbench.templating.spans import Span, span_at
from workbench.templating.traced_text import concat, parts_of
from workbench.templating.tracer import Node

# Past this, the rest of a message is one span: the window couldn't draw more in time.
MOST_SPANS = 100_000


def make_message(role: str, place: str, text: str, index: Mapping[Node, int]) -> Message:
    spans: list[Span] = []
    position = 0
    for length, kind, file, offset, slot, owner, width in parts_of(text):
        if len(spans) == MOST_SPANS:
            spans.append(Span(position, len(text), "expression", file, offset, "", index.get(owner, 0)))
            break
        fields = position, position + length, kind or "message", file, offset, slot, index.get(owner, 0), width
        spans.append(tuple.__new__(Span, fields))  # twice as fast as the constructor
        position += length
    return Message(role, str.__str__(text), place, tuple(spans))


def history_of(value: Any) -> list[Message]:
    """A value named `history` that isn't a list of turns is just a slot."""
    turns = [turn for turn in value if isinstance(turn, Mapping)] if isinstance(value, list | tuple) else []
    said = [(turn.get("role"), turn.get("text", turn.get("content"))) for turn in turns]
    return [
        make_message(str(role), "history", str.__str__(text), {})
        for role, text in said
        if role in ("user", "assistant") and isinstance(text, str)
    ]


def remove_markers(text: str, marker: str | None) -> tuple[str, list[int]]:
    """The text without its cache markers, and where they stood."""
    if not marker or marker not in text:
        return text, []
    offsets: list[int] = []
    kept, position = [], 0
    for piece in text.split(marker):
        kept.append(text[position : position + len(piece)])
        offsets.append(position + len(piece) - len(marker) * len(offsets))
        position += len(piece) + len(marker)
    return concat(kept), offsets[:-1]


def layer_boundaries(layers: Sequence[Layer], spans: Sequence[Span]) -> list[int]:
    """A boundary layer stands after the last text of the layers before it."""
    return [
        max((span.end for span in spans if span.layer < index and span.kind not in ("join", "marker")), default=0)
        if layer.parent >= 0
        else max((span.end for span in spans if span.layer < index), default=0)
        for index, layer in enumerate(layers)
        if layer.kind == "boundary" and layer.included
    ]


def system_blocks(text: str, boundaries: Sequence[int], cached: bool = True) -> tuple[tuple[str, bool], ...]:
    if not boundaries:
        return ((text, cached),) if text else ()
    pieces = [text[start:end].strip() for start, end in zip([0, *boundaries], [*boundaries, len(text)], strict=True)]
    return tuple((piece, number < len(boundaries)) for number, piece in enumerate(pieces) if piece)


def repeated_marker(system: Message, offsets: Sequence[int], marker: str, tree: Tree) -> Finding:
    span = span_at(system.spans, offsets[1])
    file = span.file if span else ""
    return Finding(
        "repeated-cache-marker",
        "warning",
        tr("The cache marker {marker} occurs {count} times, so nothing is cached.", marker=marker, count=len(offsets)),
        tr("Keep one."),
        file,
        line_at(tree.text(file) or "", span.source_offset(offsets[1])) if span and file else 0,
    )
