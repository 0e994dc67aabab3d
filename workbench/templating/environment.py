"""The sandboxed Jinja environment of each dialect."""

import json
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any, NoReturn

from jinja2 import (
    ChainableUndefined,
    StrictUndefined,
    TemplateError,
    TemplateRuntimeError,
    Undefined,
    filters,
    pass_context,
    pass_eval_context,
)
from jinja2.nodes import EvalContext
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment, modifies_known_mutable

from workbench.templating.dialects import Dialect
from workbench.templating.internals import Loading
from workbench.templating.nunjucks import javascript, library
from workbench.templating.outline import Call
from workbench.templating.traced_text import Traced, concat, from_origin, join_values, realign


class Lazy:
    """A value that is computed when a template first names it."""

    def __init__(self, compute: Callable[[], Any]) -> None:
        self.compute = compute


class TemplateRefusal(TemplateError):
    """A chat template called `raise_exception`."""


class _Context(Context):
    def resolve_or_missing(self, key: str) -> Any:
        value = super().resolve_or_missing(key)
        return value.compute() if isinstance(value, Lazy) else value


class TracedEnvironment(Loading, SandboxedEnvironment):
    """`stood_in` collects the names of the stand-ins that were used."""

    context_class = _Context
    concat = staticmethod(concat)
    stood_in: dict[str, None]
    sampling = False

    def unsafe_undefined(self, obj: Any, attribute: str) -> Any:
        # A sample record stands in for a host's object, even where a template asks for its `__class__`.
        if self.sampling and type(obj) is dict and attribute in obj:
            return obj[attribute]
        return super().unsafe_undefined(obj, attribute)

    def add_stand_ins(self, unknown: Iterable[Call]) -> None:
        for call in unknown:
            (self.filters if call.kind == "filter" else self.tests)[call.name] = self._stand_in(call)

    def _stand_in(self, call: Call) -> Callable[..., Any]:
        @pass_context  # which keeps Jinja from calling it while compiling
        def stand_in(context: Context, value: Any, *args: Any, **kwargs: Any) -> Any:
            self.stood_in[call.name] = None
            if call.kind == "test":
                return bool(value)
            return join_values([from_origin(f"‹{call.name}: ", "sample"), value, from_origin("›", "sample")])

        return stand_in


class MissingMethod(TemplateRuntimeError):
    """A Nunjucks template called a method that JavaScript lacks. The message is its name."""


class _NunjucksEnvironment(TracedEnvironment):
    nunjucks = javascript

    def getattr(self, obj: Any, attribute: str) -> Any:
        if not isinstance(obj, str | list | dict):
            return super().getattr(obj, attribute)
        if isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        if attribute == "length" and not isinstance(obj, dict):
            return len(obj)
        if method := library.method_of(obj, attribute):
            return method
        if hasattr(obj, attribute):
            return self.undefined(attribute, exc=MissingMethod)
        return self.undefined(obj=obj, name=attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(argument, str):
            return self.getattr(obj, argument)
        if isinstance(argument, int) and argument < 0:
            return self.undefined(obj=obj, name=str(argument))
        return super().getitem(obj, argument)


class _ChatEnvironment(TracedEnvironment):
    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        return super().is_safe_attribute(obj, attr, value) and not modifies_known_mutable(obj, attr)


def make_environment(dialect: Dialect) -> TracedEnvironment:
    kind = {"workbuddy": _NunjucksEnvironment, "transformers": _ChatEnvironment}.get(dialect.name, TracedEnvironment)
    lenient = ChainableUndefined if dialect.name == "workbuddy" else Undefined
    environment = kind(undefined=StrictUndefined if dialect.strict_undefined else lenient, cache_size=0)
    environment.stood_in = {}
    environment.filters.update(indent=_indent, join=_join)
    if dialect.name == "transformers":
        environment.filters["tojson"] = _chat_json
        environment.globals.update(raise_exception=_refuse, strftime_now=_strftime_now)
    elif dialect.name == "workbuddy":
        environment.filters.update(library.FILTERS)
        environment.tests.update(library.TESTS)
        environment.globals["null"] = None
    return environment


def _indent(s: str, *args: Any, **kwargs: Any) -> str:
    return realign(filters.do_indent(s, *args, **kwargs), s)


@pass_eval_context
def _join(context: EvalContext, value: Iterable[Any], d: str = "", attribute: str | int | None = None) -> str:
    items = list(value)
    if context.autoescape or attribute is not None or not any(isinstance(item, Traced) for item in items):
        return filters.sync_do_join(context, items, d, attribute)
    return join_values(items, str(d))


def _chat_json(
    x: Any, ensure_ascii: bool = False, indent: Any = None, separators: Any = None, sort_keys: bool = False
) -> str:
    return json.dumps(x, ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys)


def _refuse(message: str) -> NoReturn:
    raise TemplateRefusal(message)


@pass_context
def _strftime_now(context: Context, format: str) -> str:
    """The value `now` stands in for the clock, so that a scenario's output is repeatable."""
    now = context.get("now")
    return (now if isinstance(now, datetime) else datetime.now()).strftime(format)
