"""Collecting the marks of what isn't sent, which travel through a render as empty parts of its text."""

from collections.abc import Mapping, Sequence

from workbench.model.assembly import Message, Omission
from workbench.model.project import Project
from workbench.templating.traced_text import parts_of, traced

_MOST = 1000  # a loop can print an empty slot without end


def without_marks(text: str, project: Project) -> tuple[str, list[Omission]]:
    """The same text, and what its marks say. A switch or a mode that prints nothing isn't waiting to be filled."""
    parts = parts_of(text)
    kept = [part for part in parts if part.length]
    if len(kept) == len(parts):
        return text, []
    fillable = {slot.name for slot in project.slots if slot.type not in ("switch", "callable")}
    found: dict[tuple[int, str, str], Omission] = {}  # slicing can leave one mark on both sides of a cut
    position = 0
    for part in parts:
        position += part.length
        if part.length or len(found) == _MOST:
            continue
        if isinstance(mark := part.owner, Omission):
            found[position, mark.label, mark.file] = mark._replace(position=position)
        elif part.slot in fillable:
            slot = Omission("empty_slot", 0, position, part.slot, "", part.file, part.offset, part.offset)
            found.setdefault((position, part.slot, ""), slot)
    return traced(text, kept), list(found.values())


def in_messages(by_place: Mapping[str, Sequence[Omission]], messages: Sequence[Message]) -> tuple[Omission, ...]:
    """Those of a message that is empty, and so isn't sent, are dropped."""
    return tuple(
        omission._replace(message=index)
        for index, message in enumerate(messages)
        for omission in by_place.get(message.place, ())
    )
