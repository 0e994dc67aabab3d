"""Writing an edit of one file into an assembly's text, and moving every offset that lies behind it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from workbench.assembly.messages import system_blocks
from workbench.files.text_changes import Change
from workbench.model.assembly import Assembly, Branch, Condition, Layer, Message
from workbench.model.moved import Moved
from workbench.templating.spans import Span

_make = tuple.__new__  # twice as fast as a named tuple's constructor


def shifted(assembly: Assembly, path: str, change: Change, typed: str, copies: Sequence[Sequence[Span]]) -> Assembly:
    """`copies` holds, for each message, the spans that print the edited place. The edit lies inside each of them."""
    at, growth = change.start, change.new_end - change.old_end

    def in_file(file: str, offset: int) -> int:
        return offset + growth if offset > at and file == path else offset

    def in_message(index: int, position: int) -> int:
        return position + growth * bisect_left(copies[index], position, key=lambda span: span.start)

    messages = tuple(
        _message(message, path, change, typed, spans) for message, spans in zip(assembly.messages, copies, strict=True)
    )
    boundaries = tuple(in_message(0, offset) for offset in assembly.boundaries)
    free = assembly.free_prose[path]
    captured = tuple((in_file(path, start), in_file(path, end)) for start, end in free.captured)
    return replace(
        assembly,
        text=messages[0].text,
        spans=messages[0].spans,
        messages=messages,
        layers=Moved(assembly.layers, partial(_layer, path, at, growth)),
        branches=Moved(assembly.branches, partial(_branch, path, at, growth)),
        boundaries=boundaries,
        blocks=system_blocks(messages[0].text, boundaries, cached=any(cached for _, cached in assembly.blocks)),
        omissions=tuple(
            each._replace(
                position=in_message(each.message, each.position),
                start=in_file(each.file, each.start),
                end=in_file(each.file, each.end),
            )
            for each in assembly.omissions
        ),
        findings=tuple(
            replace(each, start=in_file(path, each.start), end=in_file(path, each.end)) if each.file == path else each
            for each in assembly.findings
        ),
        free_prose={**assembly.free_prose, path: free._replace(captured=captured)},
    )


def _message(message: Message, path: str, change: Change, typed: str, copies: Sequence[Span]) -> Message:
    at, growth = change.start, change.new_end - change.old_end
    pieces, done = [], 0
    for span in copies:
        pieces += [message.text[done : span.start + at - span.offset], typed]
        done = span.start + change.old_end - span.offset
    edited = [span.start for span in copies]

    def moved(span: Span) -> Span:
        start, end, kind, file, offset, slot, layer, width = span
        if offset > at and file == path:
            offset += growth
        start, end = start + growth * bisect_left(edited, start), end + growth * bisect_left(edited, end)
        return _make(Span, (start, end, kind, file, offset, slot, layer, width))

    return replace(message, text="".join([*pieces, message.text[done:]]), spans=Moved(message.spans, moved))


def _layer(path: str, at: int, growth: int, layer: Layer) -> Layer:
    """A layer's conditions stand before its tag, in the same file."""
    if layer.origin != path or layer.offset <= at:
        return layer
    conditions = [
        _make(Condition, (text, file, offset + growth if offset > at else offset, holds, wanted, values))
        for text, file, offset, holds, wanted, values in layer.conditions
    ]
    return layer._replace(offset=layer.offset + growth, conditions=tuple(conditions))


def _branch(path: str, at: int, growth: int, branch: Branch) -> Branch:
    file, site, start, end, taken, names = branch
    if file != path or end <= at:
        return branch
    return _make(Branch, (file, site, start + growth if start > at else start, end + growth, taken, names))
