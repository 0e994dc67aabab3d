"""Values with Blanks that suit a template's use of them, and the small changes that a search tries on them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from workbench.captures.blanks import Blank
from workbench.model.project import Project, Slot
from workbench.templating.outline import ANY_KEY, EACH
from workbench.templating.shapes import SAMPLE_TIME, Shape, texts_of

Steps = tuple[Any, ...]  # keys and indexes, from a slot's value to a part of it

_DEEPEST = 6
_LONGEST_LIST = 2_000
_SPELLINGS = ("json", "html", "indented")


def shape_of(project: Project, name: str) -> Shape:
    shape = Shape(parts=dict(project.shapes))
    for key in name.split("."):
        shape = shape.parts.get(key, Shape())
    return shape


def draft_of(slot: Slot, shape: Shape, full: bool) -> Any:
    """A `full` draft turns all on; any other has only what the template can't do without."""
    match slot.type:
        case "switch":
            return slot.on if full else None
        case "choice":
            return next(iter(slot.choices), None)
        case "datetime":
            return Blank("time")
        case "number":
            return Blank("number")
        case "list" | "mapping" if shape.type != slot.type:
            return [Blank()] * full if slot.type == "list" else {}
        case "list" | "mapping":
            return _fresh(shape, full, _DEEPEST)
    is_short = slot.type == "text" and (slot.choices or (slot.default and "\n" not in str(slot.default)))
    return Blank("line" if is_short else "text")


def _fresh(shape: Shape, full: bool, depth: int) -> Any:
    match shape.type if depth else "text":
        case "switch":
            return full
        case "number":
            return Blank("number")
        case "datetime":
            return SAMPLE_TIME
        case "list" if "unpack" in shape.uses:
            return [Blank()] * shape.uses["unpack"][0]
        case "list":
            return [_fresh(_item_of(shape), full, depth - 1)] * full
        case "mapping":
            named = {key: part for key, part in shape.parts.items() if key not in (EACH, ANY_KEY)}
            fields = {key: _fresh(part, full, depth - 1) for key, part in named.items() if full or _is_needed(part)}
            return {**fields, Blank(): _fresh(_item_of(shape), full, depth - 1)} if full and _is_open(shape) else fields
    return Blank()


def _item_of(shape: Shape) -> Shape:
    return shape.parts.get(EACH) or shape.parts.get(ANY_KEY) or Shape()


def _is_needed(shape: Shape) -> bool:
    return "print" in shape.uses or not {"test", "optional"} & shape.uses.keys()


def _is_open(shape: Shape) -> bool:
    """Whether templates go through a mapping's keys, whatever they are."""
    return shape.type == "mapping" and (ANY_KEY in shape.parts or not shape.parts)


def places_in(value: Any, shape: Shape, steps: Steps = ()) -> Iterator[tuple[Steps, Shape]]:
    """The parts of a value, and those that it could have."""
    parts: dict[Any, tuple[Any, Shape]] = {}
    if isinstance(value, list):
        parts = {index: (item, _item_of(shape)) for index, item in enumerate(value)}
    elif isinstance(value, Mapping):
        keys = dict.fromkeys([*value, *shape.parts, *shape.constants("contains")])
        other = shape.parts.get(ANY_KEY, Shape())
        parts = {key: (value.get(key), shape.parts.get(key, other)) for key in keys if key not in (EACH, ANY_KEY)}
    for key, (item, part) in parts.items():
        yield (*steps, key), part
        if len(steps) < _DEEPEST:
            yield from places_in(item, part, (*steps, key))


def part_at(value: Any, steps: Steps) -> Any:
    """Raises `LookupError` if what would hold the part is gone."""
    for step in steps:
        if not isinstance(value, Mapping) and not (isinstance(value, list) and isinstance(step, int)):
            raise KeyError(step)
        value = value.get(step) if isinstance(value, Mapping) else value[step]
    return value


def with_part(value: Any, steps: Steps, part: Any) -> Any:
    """A copy. A part of None is taken out."""
    if not steps:
        return part
    copy = dict(value) if isinstance(value, Mapping) else list(value)
    copy[steps[0]] = with_part(part_at(value, steps[:1]), steps[1:], part)
    if copy[steps[0]] is None:
        del copy[steps[0]]
    return copy


def alternatives(value: Any, shape: Shape) -> Iterator[Any]:
    """What a value, or a part of one, might be instead."""
    yield from texts_of(shape)
    yield from (constant for constant in shape.uses.get("equals", ()) if not isinstance(constant, str))
    bounds = [bound for bound in shape.uses.get("number", ()) if isinstance(bound, int | float)]
    yield from (bound + step for bound in bounds for step in (1, 0, -1))
    yield from (_fresh(shape, full, _DEEPEST) for full in (False, True))
    if isinstance(value, Blank) and value.kind == "text":
        yield from (replace(value, spelling=spelling) for spelling in _SPELLINGS)  # type: ignore[arg-type]
    elif "print" in shape.uses or "text" in shape.uses or "other" in shape.uses:
        yield from (Blank(), Blank(spelling="json"))
    if shape.type == "text":
        yield from shape.constants("contains")
    if shape.type == "list":
        yield from _other_lists(value if isinstance(value, list) else [], shape)
    if _is_open(shape) and isinstance(value, Mapping):
        keys = [key.key for key in value if isinstance(key, Blank)]
        yield {**value, Blank(key=max(keys, default=0) + 1): _fresh(_item_of(shape), True, _DEEPEST)}
    yield None


def _other_lists(items: list[Any], shape: Shape) -> Iterator[list[Any]]:
    yield from (toggled(items, member) for member in shape.constants("contains"))
    if len(items) > _LONGEST_LIST:
        return
    item = _item_of(shape)
    bare, full = (_fresh(item, is_full, _DEEPEST) for is_full in (False, True))
    # One kind of item for each text that a field is compared with, such as each role of a message.
    fields = item.parts.items() if isinstance(bare, dict) else ()
    kinds = [{**bare, key: text} for key, part in fields for text in texts_of(part)][:8]
    for more in (*items[-1:], *items[-2:-1], bare, full, *kinds):
        yield [*items, more]
    if items:
        yield from ([more, *items] for more in (bare, full, *kinds))
        yield items + items
        yield items + items[-2:]
        yield items + items[len(items) // 2 :]
        yield items[:-1]


def toggled(items: Any, member: Any) -> list[Any]:
    items = items if isinstance(items, list) else []
    return [item for item in items if item != member] if member in items else [*items, member]
