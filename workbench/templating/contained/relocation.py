"""From a render of decoded text to the places in its files, with a layer for each embedded constant."""

from bisect import bisect_right

from workbench.containers.segments import Embedding
from workbench.containers.trims import kept_ranges
from workbench.templating.contained.contained_source import ContainedSource
from workbench.templating.traced_text import Part, Traced, ValueOwner, concat, parts_of, traced
from workbench.templating.tracer import Node


def relocated(text: Traced, node: Node, source: ContainedSource) -> Traced:
    """`node` is the run of `source.decoded`, and becomes that of `source`."""
    decoded, parts = source.decoded, []
    for trim in decoded.last_trims:
        text = concat(text[start:end] for start, end in kept_ranges(trim, str.__str__(text)) if start < end)
    constants = _Constants(node, source)
    for part in parts_of(text):
        if part.file != decoded.path:
            parts.append(part)
        elif part.kind == "text":
            position = part.offset
            for each in decoded.cut(part.offset, part.offset + part.length):
                owner = constants.owner(each.via, position) if each.via and part.owner is node else part.owner
                width = each.end - each.start if each.kind == "escape" else 0
                parts.append(Part(len(each.text), each.kind, each.file, each.start, part.slot, owner, width))
                position += len(each.text)
        else:
            file, start, end = source.place(part.offset, part.offset + part.width)
            via = decoded.segments[decoded.index_at(part.offset)].via
            owner = constants.owner(via, part.offset) if part.owner is node else part.owner
            parts.append(part._replace(file=file, offset=start, width=end - start, owner=owner))
    node.source = source
    node.children = dict(sorted(node.children.items(), key=lambda item: (item[1].site, not item[1].embedding)))
    return traced(text, parts)


class _Constants:
    def __init__(self, top: Node, source: ContainedSource) -> None:
        self._top, self._tag_starts = top, source.decoded.tag_starts

    def owner(self, via: tuple[Embedding, ...], position: int) -> Node:
        """The site of a constant's node is that of the tag after its first character."""
        node = self._top
        for embedding in via:
            if embedding not in node.children:
                site = bisect_right(self._tag_starts, position) + 1
                owner = ValueOwner("fragment", embedding.key, embedding.file)
                node.children[embedding] = Node(owner, site, filled=True, embedding=embedding)
            node = node.children[embedding]
        return node
