"""What two requests share from their start, which is all that a provider can serve from its cache."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

from rapidfuzz.distance import Prefix as CommonStart

from workbench.files.lines import line_at
from workbench.files.tree import Tree
from workbench.i18n import tr
from workbench.model.assembly import Assembly, Message, Tool
from workbench.model.project import MANIFEST
from workbench.model.selection import Selection
from workbench.shortening import shortened
from workbench.templating.spans import span_at
from workbench.tokens import count_each

PARTS = ("tools", "system", "messages")
_CONTEXT_CHARS, _EXCERPT_CHARS = 40, 120


@dataclass(frozen=True)
class Share:
    """One of `PARTS`, in tokens: how much of it lies in the prefix, and its size in the second request."""

    part: str
    shared: int
    total: int


@dataclass(frozen=True)
class Break:
    """Where two requests part. `place` is `tools` or a message's place. `layer` is an id, if a layer is to blame.

    `before` is the end of the shared text there, and `after` is how each request goes on.
    """

    place: str
    name: str
    cause: str
    layer: str = ""
    file: str = ""
    offset: int = 0
    line: int = 0
    before: str = ""
    after: tuple[str, str] = ("", "")


@dataclass(frozen=True)
class Prefix:
    """`marked` counts up to the last cache mark inside the prefix, for providers that cache by marks.

    `volatile` names the layers inside it that are equal here but said to change from turn to turn.
    """

    shares: tuple[Share, ...]
    breaker: Break | None
    marked: int
    volatile: tuple[str, ...]
    tokenizer: str

    @property
    def shared(self) -> int:
        return sum(share.shared for share in self.shares)

    @property
    def total(self) -> int:
        return sum(share.total for share in self.shares)


def shared_prefix(tree: Tree, first: Selection, second: Selection) -> Prefix:
    """Raises `WorkbenchError` if either can't be rendered. It runs in a worker."""
    from workbench.assembly.assemble import assemble
    from workbench.templating.failures import RenderError

    sides = assemble(tree, first), assemble(tree, second)
    for side in sides:
        if side.error:
            raise RenderError(side.error, side.outside)
    prefix = prefix_of(*sides, second.tokenizer)
    if (breaker := prefix.breaker) and breaker.file:
        text = tree.text(breaker.file) or ""
        offset = _tool_offset(text, breaker.name) if breaker.place == "tools" else breaker.offset
        return replace(prefix, breaker=replace(breaker, offset=offset, line=line_at(text, offset)))
    return prefix


def prefix_of(first: Assembly, second: Assembly, tokenizer: str) -> Prefix:
    """Providers read the tools, then the system prompt, then the messages."""
    shared: dict[str, list[str]] = {part: [] for part in PARTS}
    volatile: list[str] = []
    breaker = _share_tools(first, second, shared["tools"])
    for index, (one, other) in enumerate(zip_longest(first.messages, second.messages)):
        if breaker:
            break
        alike = one and other and one.role == other.role
        text = one.text[: CommonStart.similarity(one.text, other.text)] if alike else ""
        shared["messages" if index else "system"].append(text)
        volatile += _volatile(second, other, len(text)) if other else ()
        if not (alike and one.text == other.text):
            breaker = _text_break((first, second), (one, other), text)

    whole = [tools_text(second), second.text, "\n".join(message.text for message in second.messages[1:])]
    inside = ["\n".join(filter(None, shared[part])) for part in PARTS]
    marks = [mark for mark in _marks(first) & _marks(second) if shared["system"] and mark <= len(inside[1])]
    *counts, marked = count_each([*inside, *whole, second.text[: max(marks, default=0)]], tokenizer)
    shares = tuple(Share(part, min(counts[n], counts[n + 3]), counts[n + 3]) for n, part in enumerate(PARTS))
    return Prefix(shares, breaker, marked + counts[0] if marks else 0, tuple(dict.fromkeys(volatile)), tokenizer)


def tools_text(assembly: Assembly) -> str:
    """The tools as they are counted: the JSON of each one that isn't deferred."""
    return "\n".join(map(_definition, _loaded(assembly)))


def _loaded(assembly: Assembly) -> list[Tool]:
    return [tool for tool in assembly.tools if not tool.deferred]


def _definition(tool: Tool) -> str:
    described = {"description": tool.description} if tool.description else {}
    schema = {"type": "object", **(tool.schema or {"properties": {}})}
    return json.dumps({"name": tool.name, **described, "input_schema": schema}, ensure_ascii=False, default=str)


def _tool_offset(text: str, name: str) -> int:
    spellings = (f'"{name}"', f"name: {name}", name)
    return next((text.index(spelling) for spelling in spellings if spelling in text), 0)


def _share_tools(first: Assembly, second: Assembly, shared: list[str]) -> Break | None:
    sides, loaded = (first, second), (_loaded(first), _loaded(second))
    for pair in zip_longest(*loaded):
        if all(pair) and _definition(pair[0]) == _definition(pair[1]):
            shared.append(_definition(pair[0]))
            continue
        after = ", ".join(t.name for t in loaded[0][len(shared) :]), ", ".join(t.name for t in loaded[1][len(shared) :])
        for side in (1, 0):
            tool, other = pair[side], sides[1 - side]
            if tool and all(tool.name != kept.name for kept in loaded[1 - side]):
                reason = next((dropped.reason for dropped in other.dropped_tools if dropped.name == tool.name), "")
                return Break("tools", tool.name, _only_in(side, reason), file=tool.file, after=after)
        moved = pair[0].name != pair[1].name
        cause = tr("The tools come in another order.") if moved else tr("Its definition differs.")
        return Break("tools", pair[1].name, cause, file=pair[1].file, after=after)
    return None


def _only_in(side: int, reason: str) -> str:
    text = tr("Only the second request has it.") if side else tr("Only the first request has it.")
    return tr("{sentence} The other leaves it out: {reason}.", sentence=text, reason=reason) if reason else text


def _marks(assembly: Assembly) -> set[int]:
    whole = any(cached for _, cached in assembly.blocks)
    return set(assembly.boundaries) or ({len(assembly.text)} if whole else set())


def _chain(assembly: Assembly, index: int) -> list[int]:
    """A layer and all above it, innermost first."""
    return [index, *_chain(assembly, assembly.layers[index].parent)] if 0 <= index < len(assembly.layers) else []


def _volatile(assembly: Assembly, message: Message, end: int) -> Iterator[str]:
    if message.place in ("system", "first_message"):
        owners = dict.fromkeys(span.layer for span in message.spans if span.start < end and span.kind != "join")
        for owner in owners:
            layers = [assembly.layers[index] for index in _chain(assembly, owner)]
            yield from [layer.name for layer in layers if layer.volatile][-1:]


def _text_of(assembly: Assembly, id: str) -> str | None:
    """All that a layer and those below it put into the request, or None if it isn't in it."""
    index = next((n for n, layer in enumerate(assembly.layers) if layer.id == id and layer.included), None)
    if index is None:
        return None
    below = assembly.descendants(index)
    spans = ((message, span) for message in assembly.messages for span in message.spans)
    return "".join(m.text[s.start : s.end] for m, s in spans if s.layer in below and s.kind not in ("message", "join"))


def _text_break(sides: tuple[Assembly, Assembly], pair: tuple[Message | None, Message | None], text: str) -> Break:
    """Both requests have some layer at the first difference. One that the other lacks is blamed first."""
    at = len(text)
    rests = [message.text[at:] if message else "" for message in pair]
    after = [shortened(rest, _EXCERPT_CHARS) for rest in rests]
    before = "…" * (at > _CONTEXT_CHARS) + text[-_CONTEXT_CHARS:]
    places = [message.place for message in pair if message]
    place = next(place for place in ("system", "first_message", "history", "turn") if place in places)
    name = tr("the history") if place == "history" else tr("the user's message")
    plain = Break(place, name, tr("Its text differs."), before=before, after=(after[0], after[1]))
    suspects: list[tuple[int, Break]] = []
    for side in (1, 0):
        message, own, other = pair[side], sides[side], sides[1 - side]
        if not (message and message.place == place and at < len(message.text)):
            continue
        span = span_at(message.spans, at)
        if span is None or span.kind == "message":
            continue
        chain = [own.layers[index] for index in _chain(own, span.layer)]
        absent = [layer for layer in chain if _text_of(other, layer.id) is None]
        layer = absent[-1] if absent else chain[0]
        if absent:
            reason = next((row.reason for row in other.layers if row.id == layer.id), "")
            rank, cause = 0, _only_in(side, reason)
        elif _text_of(own, layer.id) != _text_of(other, layer.id):
            rank, cause = 1, plain.cause
        else:
            rank, cause = 2, tr("It stands in another position.")
        file, offset = span.file, span.source_offset(at)
        if span.kind in ("join", "marker") and layer.file not in ("", MANIFEST):
            file, offset = layer.file, 0
        suspects.append((rank, replace(plain, name=layer.name, cause=cause, layer=layer.id, file=file, offset=offset)))
    return min(suspects, key=lambda suspect: suspect[0], default=(0, plain))[1]
