"""The shape of each input, inferred from its uses, and sample values that fit it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from workbench.templating.outline import ANY_KEY, EACH, Use
from workbench.templating.placeholders import holds_made_up, is_made_up, placeholder
from workbench.templating.traced_text import Traced, posing_as

SAMPLE_TIME = "2030-01-15T09:30:00"
_DATE_PARTS = {"year", "month", "day", "hour", "minute"}
_ENUM_PARTS = {"value", "name"}


@dataclass
class Shape:
    """`uses` maps each kind of use to the constants that came with it. `parts` are keyed by a path's next step."""

    uses: dict[str, list[Any]] = field(default_factory=dict)
    parts: dict[str, "Shape"] = field(default_factory=dict)

    def constants(self, how: str) -> list[str]:
        return [value for value in self.uses.get(how, ()) if isinstance(value, str) and value]

    @property
    def is_also_text(self) -> bool:
        """Whether templates print or compare the whole, besides taking its parts."""
        return bool({"print", "text"} & self.uses.keys() or self.constants("equals")) and "mapping" not in self.uses

    @property
    def takes_value(self) -> bool:
        """Whether templates count on `.value`. One that asks first has its own way with plain text."""
        part = self.parts.get("value")
        return part is not None and not (self.is_also_text and {"test", "optional"} & part.uses.keys())

    @cached_property
    def type(self) -> str:
        uses, keys = self.uses, set(self.parts) - {EACH, "length"}
        if "datetime" in uses or (keys and keys <= _DATE_PARTS and "year" in keys):
            return "datetime"
        if "call" in uses:
            return "callable"
        if "value" in keys and keys <= _ENUM_PARTS and self.is_also_text:
            return "text"
        if "mapping" in uses or keys - {ANY_KEY}:
            return "mapping"
        if "text" in uses and "iterate" not in uses:
            return "text"
        if "iterate" in uses or "unpack" in uses or EACH in self.parts:
            return "list"
        if keys:
            return "mapping"
        compared = uses.get("equals", ())
        if "number" in uses or any(type(value) in (int, float) for value in compared):
            return "number"
        if "sized" in uses and "print" not in uses:
            return "list"
        tested = "test" in uses or any(isinstance(value, bool) for value in compared)
        only_tested = set(uses) <= {"test", "optional", "equals", "other"} and not self.constants("equals")
        return "switch" if tested and only_tested else "text"


def infer_shapes(uses: Iterable[Use]) -> dict[str, Shape]:
    top = Shape()
    for use in uses:
        shape = top
        for step in use.path:
            shape = shape.parts.setdefault(step, Shape())
        constants = shape.uses.setdefault(use.how, [])
        if use.value is not None and use.value not in constants:
            constants.append(use.value)
    return top.parts


def sample_for(name: str, shape: Shape) -> Any:
    """Plain data that a user can edit. Made-up text stands between ‹ and ›."""
    match shape.type:
        case "datetime":
            return SAMPLE_TIME
        case "callable":
            return f"‹{name}()›"
        case "number":
            return 3
        case "switch":
            return False
        case "mapping":
            return {
                "‹key›" if key == ANY_KEY else key: sample_for(name if key == ANY_KEY else key, part)
                for key, part in (shape.parts or {ANY_KEY: Shape()}).items()
                if key != EACH
            }
        case "list" if "unpack" in shape.uses:
            return [f"‹{name}›"] * shape.uses["unpack"][0]
        case "list":
            item = shape.parts.get(EACH) or shape.parts.get(ANY_KEY) or Shape()
            return [sample_for(f"{name} {number}", item) for number in (1, 2)]
    return next(iter(texts_of(shape)), f"‹{name}›")


def texts_of(shape: Shape) -> list[str]:
    """The texts that templates compare a value with, or its `.value`."""
    part = shape.parts.get("value") if shape.type == "text" else None
    return list(dict.fromkeys([*shape.constants("equals"), *(part.constants("equals") if part else ())]))


@posing_as(str)
class _Result(Traced):
    """Text that was given in place of a host's function, whose result it is."""

    def __call__(self, *args: Any, **kwargs: Any) -> "_Result":
        return self


@posing_as(str)
class _Member(Traced):
    """Text that is its own `.value`, as a member of a host's enum is."""

    value: str


@posing_as(dict)
class _Record(dict[str, Any]):
    """A made-up record. It stands for a host's object, so its `items` or `values` are fields, not methods."""


def as_member(text: str, shape: Shape | None) -> str:
    """The same text, with a `.value` if templates take one."""
    if shape is None or not shape.takes_value:
        return text
    member = _Member(text)
    member.value, member._parts = text, getattr(text, "_parts", ())
    return member


def realize(value: Any, shape: Shape | None) -> Any:
    """A copy of plain data that templates may change, with real dates, and with made-up text marked as such."""
    parts = shape.parts if shape else {}
    if isinstance(value, Mapping):
        fields = {key: realize(item, parts.get(key) or parts.get(ANY_KEY)) for key, item in value.items()}
        return _as_object(fields, shape) if shape and parts else fields
    if isinstance(value, list):
        return [realize(item, parts.get(EACH) or parts.get(ANY_KEY)) for item in value]
    if type(value) is not str:
        return value
    kind = shape.type if shape else ""
    if kind == "datetime":
        try:
            return datetime.fromisoformat(value.strip())
        except ValueError:
            pass
    if is_made_up(value):
        made = placeholder(value[1:-1])
        if "value" in parts:
            vars(made).update(value=made)
        return made
    return _Result(value) if kind == "callable" else as_member(value, shape)


def _as_object(fields: dict[str, Any], shape: Shape) -> Any:
    text = fields.get("value")
    if isinstance(text, str) and fields.keys() <= _ENUM_PARTS and shape.constants("equals"):
        member = _Member(text)
        vars(member).update(fields)
        return member
    hidden = [key for key in shape.parts if key in fields and key[:1] != "_" and hasattr(dict, key)]
    if not (hidden and holds_made_up(fields)):
        return fields
    record = _Record(fields)
    vars(record).update({key: fields[key] for key in hidden if shape.parts[key].type != "callable"})
    return record
