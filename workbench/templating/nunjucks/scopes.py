"""Where Nunjucks keeps names while a template runs, and the functions that every template has."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import count, cycle
from typing import Any

from jinja2 import Undefined
from jinja2.sandbox import MAX_RANGE

from workbench.i18n import tr
from workbench.templating.environment import Lazy
from workbench.templating.nunjucks import operators
from workbench.templating.nunjucks.javascript import UNDEFINED, call_loosely, either, is_true


@dataclass(eq=False)
class Frame:
    """The names of a file, a loop, a block or a macro. One that is undefined counts as absent."""

    parent: "Frame | None" = None
    keeps_writes: bool = False  # a `set` made directly in it never changes a name further out
    is_top: bool = False  # a `set` made directly in it is also one of the file's own names
    names: dict[str, Any] = field(default_factory=dict)

    def holder(self, name: str) -> "Frame | None":
        frame: Frame | None = self
        while frame and isinstance(frame.names.get(name, UNDEFINED), Undefined):
            frame = frame.parent
        return frame


@dataclass(eq=False)
class FileScope:
    """What a file shares with those that it extends."""

    values: dict[str, Any]
    exported: set[str] = field(default_factory=set)
    blocks: dict[str, list[Callable[..., None]]] = field(default_factory=dict)  # the most derived first

    def define(self, name: str, value: Any, exported: bool) -> None:
        self.values[name] = value
        if exported and not name.startswith("_"):
            self.exported.add(name)

    def value(self, name: str) -> Any:
        value = self.values[name] if name in self.values else GLOBALS.get(name, UNDEFINED)
        return value.compute() if isinstance(value, Lazy) else value

    def add_blocks(self, blocks: Mapping[str, Callable[..., None]]) -> None:
        for name, block in blocks.items():
            self.blocks.setdefault(name, []).append(block)


def _range(start: Any, stop: Any, step: Any) -> list[Any]:
    if isinstance(stop, Undefined):
        start, stop, step = 0, start, 1
    step, items = either(step, 1), []
    goes_on = operators.less if operators.greater(step, 0) else operators.greater
    while goes_on(start, stop):
        items.append(start)
        start = operators.add(start, step)
        if len(items) > MAX_RANGE:
            raise OverflowError(tr("a range of more than {count} numbers", count=MAX_RANGE))
    return items


def _cycler(*items: Any) -> dict[str, Any]:
    cycler: dict[str, Any] = {}

    def reset(*_: Any) -> Any:
        turns = cycle(items or [UNDEFINED])

        def advance(*_: Any) -> Any:
            cycler["current"] = next(turns)
            return cycler["current"]

        cycler.update(current=None, reset=reset, next=advance)
        return UNDEFINED

    reset()
    return cycler


def _joiner(separator: Any) -> Callable[..., Any]:
    calls = count()
    return lambda *_: "" if not next(calls) else separator if is_true(separator) else ","


GLOBALS = {"range": partial(call_loosely, _range), "cycler": _cycler, "joiner": partial(call_loosely, _joiner)}
