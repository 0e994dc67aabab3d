"""The result of one render. The window, the command line, the matrix, the checks and the diff all read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import Any, Literal, NamedTuple

from workbench.findings import Finding
from workbench.templating.spans import Span

AUTHORS = ("product", "deployer", "user", "plugin", "runtime")
"""From the highest rank to the lowest."""

Place = Literal["system", "first_message", "turn"]
LayerKind = Literal["entry", "fragment", "slot", "persona", "group", "file", "text", "template", "item", "boundary"]


class Condition(NamedTuple):
    """One test on the way to a layer: its source, its outcome, and the values of the inputs that it names.

    `wanted` is the outcome that leads to the layer. A value is shown as Jinja would spell it, or is None if unset.
    """

    text: str
    file: str
    offset: int
    holds: bool
    wanted: bool
    values: tuple[tuple[str, str | None], ...] = ()


class Layer(NamedTuple):
    """A node of the instruction stack. Layers are listed in prompt order, each before its children.

    `id` is the same in every render. `parent` indexes `Assembly.layers`, and is -1 at the top.
    `file` holds the layer's own text, if a file does. `origin` and `offset` place the tag or manifest
    line that brings it in. `reason` says why it is left out. `conditions` are those between its parent
    and it. `note` tells what else happened to it, such as a cut. `name` is a slot's name or a layer's id.
    """

    id: str
    kind: LayerKind
    name: str
    parent: int = -1
    file: str = ""
    included: bool = True
    reason: str = ""
    origin: str = ""
    offset: int = 0
    conditions: tuple[Condition, ...] = ()
    locked: bool = False
    author: str = ""
    owner: str = ""
    place: Place = "system"
    volatile: bool = False
    untrusted: bool = False
    frozen: bool = False
    role: str = ""
    note: str = ""


class Branch(NamedTuple):
    """One written arm of an `if` or `for` in a file that was rendered.

    `start:end` runs from the arm's tag to the next tag of its chain. `site` identifies the arm within its
    file, and survives edits to prose. `names` are the inputs that decide it, enclosing arms' included.
    """

    file: str
    site: int
    start: int
    end: int
    taken: bool
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tool:
    """`file` declares it. `reason` is set for a tool in `Assembly.dropped_tools`."""

    name: str
    deferred: bool = False
    description: str = ""
    schema: Mapping[str, Any] | None = None
    file: str = ""
    owner: str = ""
    reason: str = ""
    data: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Message:
    """`place` is `system`, `first_message`, `history` or `turn`. The spans tile the text."""

    role: str
    text: str
    place: str = "system"
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Candidate:
    """An item of a collection, with the terms of its score, and why it is out if it is."""

    collection: str
    name: str
    file: str
    chosen: bool
    reason: str = ""
    score: float | None = None
    terms: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True)
class Assembly:
    """`text` is the system prompt, which is also the first of `messages`. If `error` is set, there is no text.

    `reads` holds every path that was read or looked for: only a change to one of them, or to the Project,
    can change this assembly. `values` are the inputs in effect; `samples` names those that were made up,
    and the stand-ins for unknown filters and functions. `boundaries` are the offsets in `text` of cache
    boundaries; markers are already removed. `blocks` is the system prompt as a provider with explicit
    caching gets it: `(text, cached)` pairs. `outside` is a folder that the render needs the user to allow.
    """

    entry: str = ""
    text: str = ""
    spans: tuple[Span, ...] = ()
    layers: tuple[Layer, ...] = ()
    tools: tuple[Tool, ...] = ()
    dropped_tools: tuple[Tool, ...] = ()
    messages: tuple[Message, ...] = ()
    boundaries: tuple[int, ...] = ()
    blocks: tuple[tuple[str, bool], ...] = ()
    branches: tuple[Branch, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    reads: frozenset[str] = frozenset()
    values: Mapping[str, Any] = field(default_factory=dict)
    persona: str | None = None
    samples: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    error: Finding | None = None
    outside: str = ""

    def __reduce__(self) -> tuple[object, ...]:
        """An assembly crosses a pipe at every key, and plain tuples are pickled faster than named ones."""
        spans = tuple(map(tuple, self.spans))
        messages = [replace(m, spans=()) if m.spans is self.spans else m for m in self.messages]
        shared = [m.spans is self.spans for m in self.messages]
        rest = {**vars(self), "spans": spans, "messages": messages, "branches": tuple(map(tuple, self.branches))}
        return _unpacked, (rest, shared)

    @property
    def files(self) -> tuple[str, ...]:
        """The files that are in the prompt, in order."""
        return tuple(dict.fromkeys(layer.file for layer in self.layers if layer.included and layer.file))

    def descendants(self, index: int) -> range:
        """The indexes of a layer and of all that lies below it."""
        end = index + 1
        while end < len(self.layers) and self.layers[end].parent >= index:
            end += 1
        return range(index, end)


def _unpacked(fields: dict[str, Any], shared: list[bool]) -> Assembly:
    spans: tuple[Any, ...] = tuple(map(tuple.__new__, repeat(Span), fields["spans"]))
    branches = tuple(map(tuple.__new__, repeat(Branch), fields["branches"]))
    messages = tuple(replace(m, spans=spans) if same else m for m, same in zip(fields["messages"], shared, strict=True))
    whole: dict[str, Any] = {**fields, "spans": spans, "branches": branches, "messages": messages}
    return Assembly(**whole)
