"""The result of one render. The window, the command line, the matrix, the checks and the diff all read it."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import Any, Literal, NamedTuple

from workbench.files.entry_names import host_named_by
from workbench.findings import Finding
from workbench.templating.dialects import UNRENDERED_RULE, Dialect
from workbench.templating.spans import Span
from workbench.tokens import DEFAULT_TOKENIZER, count, count_each

AUTHORS = ("product", "deployer", "user", "plugin", "runtime")
"""From the highest rank to the lowest."""

TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")  # what every provider accepts

Place = Literal["system", "first_message", "turn"]
LayerKind = Literal[
    "entry", "fragment", "slot", "persona", "group", "file", "text", "template", "item", "boundary", "host", "built_in"
]
"""`host` is text that a host puts round the files; `built_in` stands for its own prompt, which isn't reproduced."""


class Condition(NamedTuple):
    """One test on the way to a layer."""

    text: str
    file: str
    offset: int
    holds: bool  # its outcome
    wanted: bool  # the outcome that leads to the layer
    values: tuple[tuple[str, str | None], ...] = ()  # of its inputs, as Jinja spells them; None if unset


class Layer(NamedTuple):
    """A node of the instruction stack. Layers are listed in prompt order, each before its children."""

    id: str  # the same in every render
    kind: LayerKind
    name: str
    parent: int = -1  # an index into `Assembly.layers`; -1 at the top
    file: str = ""  # the file that holds the layer's own text, if one does
    included: bool = True
    reason: str = ""  # why it is left out
    origin: str = ""  # this and `offset` place the tag or manifest line that brings it in
    offset: int = 0
    conditions: tuple[Condition, ...] = ()  # those between its parent and it
    locked: bool = False
    author: str = ""
    owner: str = ""
    place: Place = "system"
    volatile: bool = False
    untrusted: bool = False
    frozen: bool = False
    role: str = ""
    note: str = ""  # what else happened to it, such as a cut
    key: str = ""  # if `file` is a container, the string in it
    approximate: bool = False  # the host doesn't document this text, so the real one may differ


class Branch(NamedTuple):
    """One written arm of an `if` or `for` in a file that was rendered."""

    file: str
    site: int  # identifies the arm within its file, and survives edits to prose
    start: int  # `start:end` runs from the arm's tag to the next tag of its chain
    end: int
    taken: bool
    names: tuple[str, ...] = ()  # the inputs that decide it, and the arms round it


class Omission(NamedTuple):
    """A place in a message where something isn't sent. It is shown there, but never copied, counted or exported."""

    kind: Literal["empty_slot", "cut", "built_in"]
    message: int  # an index into `Assembly.messages`
    position: int  # in code points of that message's text
    label: str  # the slot's name, or a sentence that says why
    text: str = ""  # what was cut
    file: str = ""  # this and `start:end` place the slot's tag, or the text that was cut
    start: int = 0
    end: int = 0


class Cap(NamedTuple):
    """How much of a limit is used. `used` counts the text before any cut, so it may exceed `limit`."""

    file: str  # empty for a limit that several files share
    used: int
    limit: int
    unit: Literal["chars", "bytes", "tokens", "lines"]
    shared_by: tuple[str, ...] = ()
    name: str = ""  # of the slot or layer, if its text is in no file


class FreeProse(NamedTuple):
    """Says of a file that the render passed its prose on without looking at the words."""

    dialect: Dialect
    is_template: bool
    marker: str  # the cache marker, which is looked for in all text
    captured: tuple[tuple[int, int], ...]  # the stretches of which this isn't true, such as a macro's


@dataclass(frozen=True)
class Tool:
    name: str
    deferred: bool = False
    description: str = ""
    schema: Mapping[str, Any] | None = None
    file: str = ""  # the file that declares it
    owner: str = ""
    reason: str = ""  # why it is among the dropped tools
    data: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Message:
    role: str
    text: str
    place: str = "system"  # or first_message, history or turn
    spans: Sequence[Span] = ()  # they tile the text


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
    """If `error` is set, there is no text."""

    entry: str = ""
    text: str = ""  # the system prompt, which is also the first of `messages`
    spans: Sequence[Span] = ()
    layers: Sequence[Layer] = ()
    tools: tuple[Tool, ...] = ()
    dropped_tools: tuple[Tool, ...] = ()
    messages: tuple[Message, ...] = ()
    boundaries: tuple[int, ...] = ()  # the offsets of cache boundaries in `text`, whose markers are removed
    blocks: tuple[tuple[str, bool], ...] = ()  # `text` for a provider with explicit caching: (text, cached)
    branches: Sequence[Branch] = ()
    candidates: tuple[Candidate, ...] = ()
    omissions: tuple[Omission, ...] = ()
    caps: tuple[Cap, ...] = ()
    reads: frozenset[str] = frozenset()  # every path that was read or looked for; no other file can change it
    values: Mapping[str, Any] = field(default_factory=dict)  # the inputs in effect
    own_values: Mapping[str, Any] = field(default_factory=dict)  # the defaults that the entry's own file gives
    persona: str | None = None
    samples: tuple[str, ...] = ()  # the inputs that were made up, and the unknown filters that got stand-ins
    assumed: tuple[str, ...] = ()  # the conditions that were taken as true: with any, this is no real prompt
    findings: tuple[Finding, ...] = ()
    error: Finding | None = None
    outside: str = ""  # a folder that the render needs the user to allow
    offered: tuple[str, ...] = ()  # folders outside whose files the host would send too, if the user allowed them
    free_prose: Mapping[str, FreeProse] = field(default_factory=dict)  # by file; a brief assembly has none
    tokenizer: str = DEFAULT_TOKENIZER  # what `tokens` and `request_tokens` count with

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

    @property
    def instructions(self) -> tuple[Message, ...]:
        """The system prompt and, in a host's stack, the messages that the host opens the conversation with."""
        opening = (m for m in self.messages if m.place == "first_message" and host_named_by(self.entry))
        return *self.messages[:1], *opening

    @property
    def instruction_text(self) -> str:
        return "\n\n".join(filter(None, (self.text, *(message.text for message in self.instructions[1:]))))

    @property
    def unrendered(self) -> Finding | None:
        """Why the text is only shown as it is written, if it is."""
        return next((finding for finding in self.findings if finding.rule == UNRENDERED_RULE), None)

    @property
    def unfilled(self) -> tuple[str, ...]:
        """The slots that have no value, and whose fields stand in the text as they are written."""
        spans = ((message, span) for message in self.messages for span in message.spans if span.kind == "sample")
        return tuple(dict.fromkeys(s.slot for m, s in spans if s.slot and "‹" not in m.text[s.start : s.end]))

    @property
    def taken_arms(self) -> set[tuple[str, int]]:
        """The file and site of each arm that ran."""
        return {(branch.file, branch.site) for branch in self.branches if branch.taken}

    @property
    def tools_text(self) -> str:
        """The loaded tools as JSON. Each provider words them in its own way for the model, and none says how."""
        tools = [
            {
                "name": tool.name,
                **({"description": tool.description} if tool.description else {}),
                "input_schema": {"type": "object", **(tool.schema or {"properties": {}})},
            }
            for tool in self.tools
            if not tool.deferred
        ]
        return json.dumps(tools, ensure_ascii=False, default=str) if tools else ""

    @property
    def request_texts(self) -> list[str]:
        """All that a request's tokens are counted in: the system prompt, the loaded tools, then each other message."""
        return [self.text, self.tools_text, *(message.text for message in self.messages[1:])]

    @property
    def tokens(self) -> int:
        """Of the system prompt. They are counted at each use."""
        return count(self.text, self.tokenizer)

    @property
    def request_tokens(self) -> int:
        """Of all messages and loaded tools. They are counted at each use."""
        return sum(count_each(self.request_texts, self.tokenizer))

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
