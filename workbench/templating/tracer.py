"""What compiled templates report to while they run, and the tree of nodes that this records."""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

from markupsafe import escape

from workbench import limits
from workbench.containers.segments import Embedding
from workbench.errors import LimitError
from workbench.i18n import tr
from workbench.templating.placeholders import Placeholder, part_of
from workbench.templating.source import Source
from workbench.templating.traced_text import (
    Part,
    Traced,
    ValueOwner,
    concat,
    escaped,
    parts_of,
    traced,
    verbatim,
)


@dataclass(eq=False, slots=True)
class Node:
    """One run of a template, a value that it printed, or a layer of the manifest."""

    value_owner: ValueOwner
    site: int = 0  # the tag of the parent that brought it in
    source: Source | None = None
    children: dict[Any, "Node"] = field(default_factory=dict)
    taken: set[int] = field(default_factory=set)  # the sites of the arms that ran
    reached: set[int] = field(default_factory=set)  # the sites of the includes and prints that ran
    filled: bool = False
    names: tuple[str, ...] = ()  # what a manifest's layer prints
    layer: Any = None  # a manifest's layer has its row of the tree here
    embedding: Embedding | None = None  # of a constant inside a container's string

    def child(self, value_owner: ValueOwner, site: int, source: Source | None = None) -> "Node":
        """A value is listed once however often it is printed, and a file once for each tag that includes it."""
        key = (value_owner, site) if source else value_owner
        if key not in self.children:
            self.children[key] = Node(value_owner, site, source)
        return self.children[key]


@dataclass
class Trace:
    """What the tracers of one render share. `inputs` are the names that count as slots."""

    inputs: Container[str]
    origin: tuple[Node, int] | None = None


def claim(node: Node, text: str, slot: str, path: str, offset: int, site: int) -> str:
    """Make printed text part of `node`. What has no source yet is put down to the tag at `offset`."""
    parts = []
    if slot and not text:
        node.child(ValueOwner("slot", slot), site)
        if not parts_of(text):
            parts.append(Part(0, "slot", path, offset, slot, node))  # marks the place
    for part in parts_of(text):
        owner = part.owner
        if part.length and not isinstance(owner, Node):
            value_owner = owner or (ValueOwner("slot", slot) if slot else None)
            owner = node.child(value_owner, site) if value_owner else node
            owner.filled = True
            if part.file:
                part = part._replace(owner=owner)
            else:
                kind = part.kind or ("slot" if slot else "expression")
                part = Part(part.length, kind, path, offset, part.slot or slot, owner)
        parts.append(part)
    return traced(text, parts)


class Tracer:
    """Speaks for one file. `node` is its innermost run, or its last one while its macros are called."""

    node: Node

    def __init__(self, source: Source, trace: Trace) -> None:
        self.source = source
        self._trace = trace

    def prose(self, site: int) -> str:
        source = self.source
        if known := source.plain_prose.get(site):
            text, start = known
            result = Traced(text)
            result._parts = (tuple.__new__(Part, (len(text), "text", source.path, start, "", self.node, 0)),)
            return result
        chunks = [
            verbatim(source.file, source.path, start, end, source.syntax.keeps_crlf, "", self.node)
            if kind == "text"
            else escaped(source.text[start], source.path, start, end, "", self.node)
            for kind, start, end in source.before(site)
            if kind in ("text", "escape")
        ]
        return chunks[0] if len(chunks) == 1 else concat(chunks) if chunks else ""

    def printed(self, site: int, escapes: bool, value: Any) -> str:
        if callable(value) and isinstance(owner := getattr(value, "__self__", None), Placeholder):
            value = part_of(owner, value.__name__)  # a field such as `title`, which text has a method for
        value = self.source.value_at(site, value)
        if escapes:
            value = escape(value)
        elif not isinstance(value, Traced):
            value = self.source.syntax.spell(value)
        check_output(len(value), "")
        printing = self.source.outline.prints[site]
        if printing.is_literal and not escapes:
            tag = self.source.tag(site)
            value = escaped(value, self.source.path, tag.start, tag.end)
        inputs = (name for name in printing.names if name.partition(".")[0] in self._trace.inputs)
        return self._claim(site, value, next(inputs, ""))

    def made(self, site: int, value: Any) -> Any:
        """The result of a filter block, a call block or a recursive loop."""
        return self._claim(site, value, "") if isinstance(value, str) else value

    def _claim(self, site: int, text: str, slot: str) -> str:
        self.node.reached.add(site)
        return claim(self.node, text, slot, self.source.path, self.source.tag(site).start, site)

    def took(self, site: int) -> None:
        self.node.taken.add(site)

    def loading(self, site: int) -> None:
        self.node.reached.add(site)
        self._trace.origin = self.node, site


def check_output(size: int, path: str) -> None:
    if size > limits.OUTPUT_CHARS:
        cause = tr("The output is larger than the limit of {size} MB.", size=limits.OUTPUT_CHARS // 1024**2)
        raise LimitError(cause, tr("Look for a loop or a repetition that runs away."), file=path)
