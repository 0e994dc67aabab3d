"""From a place in the request's text to its source, and back."""

from workbench.editing.request_text import RequestText
from workbench.files.lines import line_at
from workbench.files.tree import Tree
from workbench.i18n import tr
from workbench.model.span_owners import Lit, is_approximate, is_sample, lit_by_layer, lit_by_source
from workbench.templating.spans import spans_between


def lit_by(
    request: RequestText,
    *,
    layer: str = "",
    source: tuple[str, str, int, int] | None = None,
    within: tuple[int, int] | None = None,
) -> Lit:
    """The output of a layer, or of `(file, its text, start, end)`, in every message; or only `within` a range."""
    ranges: list[tuple[int, int]] = []
    caret = None
    for start, index in zip(request.starts, request.indexes, strict=True):
        assembly, spans = request.assembly, request.messages[index].spans
        if within:
            spans = spans_between(spans, within[0] - start - 1, within[1] - start + 1)
        lit = lit_by_source(assembly, spans, *source) if source else lit_by_layer(assembly, spans, layer)
        ranges += [(start + low, start + high) for low, high in lit.ranges]
        if caret is None and lit.caret is not None:
            caret = start + lit.caret
    return Lit(tuple(ranges), caret)


def printed_at(request: RequestText, file: str, offset: int | None = None) -> int | None:
    """Where a character of a file is printed, if it is. Without an offset, where its output starts."""
    at_end = None
    for start, index in zip(request.starts, request.indexes, strict=True):
        for span in request.messages[index].spans:
            if span.file != file or span.kind == "join":
                continue
            if offset is None:
                return start + span.start
            if span.kind == "text" and 0 <= offset - span.offset < span.end - span.start:
                return start + span.start + offset - span.offset
            if span.kind == "escape" and offset == span.offset:
                return start + span.start
            if span.kind == "text" and offset - span.offset == span.end - span.start and at_end is None:
                at_end = start + span.end
    return at_end


def describe_place(request: RequestText, offset: int, tree: Tree) -> str:
    span, lines = request.span_at(offset), []
    if span is None:
        return ""
    if source := request.source_at(offset):
        lines.append(f"{source[0]}:{line_at(tree.text(source[0]) or '', source[1])}")
    if span.kind == "host":
        lines.append(tr("The host adds this text."))
    if is_approximate(span, request.assembly.layers):
        note = request.assembly.layers[span.layer].note
        lines += filter(None, (tr("Approximate: what is really sent may differ."), note))
    if is_sample(span, request.assembly.samples):
        lines.append(tr("A sample value. Give a real one under Slots."))
    if span.slot:
        lines.append(tr("Through the slot {name}", name=span.slot))
    return "\n".join(lines)
