"""Made-up text that also serves as whatever else a template takes it for."""

from collections.abc import Callable
from typing import Any

from jinja2 import Undefined
from jinja2.utils import missing

from workbench.templating.traced_text import Part, Traced


class Placeholder(Traced):
    """Text between ‹ and ›. It also stands in for a host's function, whose result it is."""

    def __call__(self, *args: Any, **kwargs: Any) -> "Placeholder":
        return self


def placeholder(name: str) -> Placeholder:
    made = Placeholder(f"‹{name}›")
    made._parts = (Part(len(made), "sample"),)
    return made


def with_made_up_parts(undefined: type[Undefined]) -> Callable[..., Any]:
    """In place of an environment's `undefined`: a placeholder has whatever part a template asks for."""

    def part(hint: str | None = None, obj: Any = missing, name: Any = None, **more: Any) -> Any:
        if isinstance(obj, Placeholder) and not more:
            return placeholder(f"{str.strip(obj, '‹›')}.{name}")
        return undefined(hint, obj, name, **more)

    return part
