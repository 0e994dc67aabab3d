"""The shape of each input, inferred from its uses, and sample values that fit it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from workbench.templating.outline import ANY_KEY, EACH, Use
from workbench.templating.traced_text import Part, Traced

SAMPLE_TIME = "2030-01-15T09:30:00"
_DATE_PARTS = {"year", "month", "day", "hour", "minute"}


@dataclass
class Shape:
    """`uses` maps each kind of use to the constants that came with it. `parts` are keyed by a path's next step."""

    uses: dict[str, list[Any]] = field(default_factory=dict)
    parts: dict[str, "Shape"] = field(default_factory=dict)

    def constants(self, how: str) -> list[str]:
        return [value for value in self.uses.get(how, ()) if isinstance(value, str) and value]

    @cached_property
    def type(self) -> str:
        uses, keys = self.uses, set(self.parts) - {EACH, "length"}
        if "datetime" in uses or (keys and keys <= _DATE_PARTS and "year" in keys):
            return "datetime"
        if "call" in uses:
            return "callable"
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
    return next(iter(shape.constants("equals")), f"‹{name}›")


class _Sample(Traced):
    """Made-up text. It also stands in for a host's function, whose result it is."""

    def __call__(self, *args: Any, **kwargs: Any) -> "_Sample":
        return self


def realize(value: Any, shape: Shape | None) -> Any:
    """A copy of plain data that templates may change, with real dates, and with made-up text marked as such."""
    parts = shape.parts if shape else {}
    if isinstance(value, Mapping):
        return {key: realize(item, parts.get(key) or parts.get(ANY_KEY)) for key, item in value.items()}
    if isinstance(value, list):
        return [realize(item, parts.get(EACH)) for item in value]
    if type(value) is not str:
        return value
    kind = shape.type if shape else ""
    if kind == "datetime":
        try:
            return datetime.fromisoformat(value.strip())
        except ValueError:
            return value
    made_up = value.startswith("‹") and value.endswith("›")
    if made_up or kind == "callable":
        sample = _Sample(value)
        sample._parts = (Part(len(value), "sample"),) if made_up else ()
        return sample
    return value
