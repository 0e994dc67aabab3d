"""Where each key, value and list item of a YAML text stands."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from workbench.files.lines import line_end, line_start
from workbench.files.yaml.loading import Loader


@dataclass
class Node:
    """`start:end` is the value alone. `opening` is where its key or dash starts, and `lead` where that ends.

    `style` is a scalar's quotation mark, `|` or `>`. `flow` is true for a collection in brackets.
    """

    kind: Literal["scalar", "mapping", "list"]
    start: int
    end: int
    style: str | None = None
    flow: bool = False
    value: str = ""
    key: "Node | None" = None
    opening: int = 0
    lead: int = 0
    children: list["Node"] = field(default_factory=list)

    def child(self, step: str | int) -> "Node | None":
        if self.kind == "list":
            return self.children[step] if isinstance(step, int) and 0 <= step < len(self.children) else None
        # Of two equal keys, the last counts.
        return next((node for node in reversed(self.children) if node.key and node.key.value == str(step)), None)


def locate(text: str) -> Node | None:
    """The root of valid YAML. Unlike in `yaml.compose`, an alias has its own place and no end takes in comments."""
    tokens = list(yaml.scan(text, Loader))
    dashes = [token.start_mark.index for token in tokens if isinstance(token, yaml.BlockEntryToken)]
    colons = [token.start_mark.index for token in tokens if isinstance(token, yaml.ValueToken)]
    events: Iterator[Any] = yaml.parse(text, Loader)

    def read(event: Any) -> Node:
        start, end = event.start_mark.index, event.end_mark.index
        if not isinstance(event, yaml.CollectionStartEvent):
            style = getattr(event, "style", None)
            end = start + len(text[start:end].rstrip(" \n"))
            end = line_end(text, end) if style in ("|", ">") and "\n" in text[start:end] else end
            return Node("scalar", start, end, style, value=getattr(event, "value", "*"))
        kind: Literal["mapping", "list"] = "mapping" if isinstance(event, yaml.MappingStartEvent) else "list"
        node = Node(kind, start, end, flow=bool(event.flow_style))
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            child = read(inner)
            if kind == "mapping":
                key, child = child, read(next(events))
                colon = bisect_left(colons, key.end)
                child.key, child.opening = key, key.start
                child.lead = min(colons[colon] + 1, child.start) if colon < len(colons) else child.start
            elif node.flow:
                child.opening = child.lead = child.start
            else:
                child.opening = dashes[bisect_left(dashes, child.start) - 1]
                child.lead = child.opening + 1
            node.children.append(child)
        node.end = inner.end_mark.index if node.flow and inner.end_mark else node.children[-1].end
        return node

    for event in events:
        if isinstance(event, yaml.NodeEvent) and (root := read(event)).start < root.end:
            return root
    return None


def column(text: str, offset: int) -> int:
    return offset - line_start(text, offset)


def starts_line(text: str, offset: int) -> bool:
    return not text[line_start(text, offset) : offset].strip()
