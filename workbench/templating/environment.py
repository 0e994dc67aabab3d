"""The sandboxed environment that every syntax's own extends."""

from collections.abc import Callable, Iterable
from typing import Any

from jinja2 import StrictUndefined, TemplateRuntimeError, Undefined, filters, pass_context, pass_eval_context
from jinja2.nodes import EvalContext
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment
from jinja2.utils import missing

from workbench.findings import Finding
from workbench.templating.assumptions import Assumptions
from workbench.templating.dialects import Dialect
from workbench.templating.internals import Loading
from workbench.templating.outline import Call
from workbench.templating.placeholders import Placeholder, as_placeholder, holds_made_up, is_made_up, part_of
from workbench.templating.traced_text import Traced, concat, from_origin, join_values, realign


class Lazy:
    """A value that is computed when a template first names it."""

    def __init__(self, compute: Callable[[], Any]) -> None:
        self.compute = compute


class ExplainedError(TemplateRuntimeError):
    """A fault that a syntax has put into words itself."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause)
        self.finding = Finding("render", "error", cause, remedy)


class _Context(Context):
    def resolve_or_missing(self, key: str) -> Any:
        value = super().resolve_or_missing(key)
        return value.compute() if isinstance(value, Lazy) else value


class TracedEnvironment(Loading, SandboxedEnvironment):
    """`stood_in` collects the names of the stand-ins that were used."""

    context_class = _Context
    concat = staticmethod(concat)
    sampling = False

    def __init__(self, dialect: Dialect, lenient: type[Undefined] = Undefined) -> None:
        super().__init__(undefined=StrictUndefined if dialect.strict_undefined else lenient, cache_size=0)
        self.stood_in: dict[str, None] = {}
        self.assumptions = Assumptions()
        self.filters.update(indent=_indent, join=_join)

    def unsafe_undefined(self, obj: Any, attribute: str) -> Any:
        # A sample record stands in for a host's object, even where a template asks for its `__class__`.
        if self.sampling and isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        if self.sampling and isinstance(obj, Placeholder) and attribute == "__class__":
            return part_of(obj, attribute)
        return super().unsafe_undefined(obj, attribute)

    def make_up_parts(self) -> None:
        self.undefined = _with_made_up_parts(self.undefined)  # type: ignore[assignment]
        self.filters["items"] = _items

    def add_stand_ins(self, unknown: Iterable[Call]) -> None:
        for call in unknown:
            (self.filters if call.kind == "filter" else self.tests)[call.name] = self._stand_in(call)

    def _stand_in(self, call: Call) -> Callable[..., Any]:
        @pass_context  # which keeps Jinja from calling it while compiling
        def stand_in(context: Context, value: Any, *args: Any, **kwargs: Any) -> Any:
            self.stood_in[call.name] = None
            if call.kind == "test":
                return bool(value)
            opening, closing = from_origin(f"‹{call.name}: ", "sample"), from_origin("›", "sample")
            return as_placeholder(join_values([opening, value, closing]))

        return stand_in


def _items(value: Any) -> Iterable[tuple[Any, Any]]:
    return value.items() if isinstance(value, Placeholder) else filters.do_items(value)


def _indent(s: str, *args: Any, **kwargs: Any) -> str:
    return realign(filters.do_indent(s, *args, **kwargs), s)


@pass_eval_context
def _join(context: EvalContext, value: Iterable[Any], d: str = "", attribute: str | int | None = None) -> str:
    items = list(value)
    if context.autoescape or attribute is not None or not any(isinstance(item, Traced) for item in items):
        return filters.sync_do_join(context, items, d, attribute)
    return join_values(items, str(d))


def _with_made_up_parts(undefined: type[Undefined]) -> Callable[..., Any]:
    """In place of an environment's `undefined`: what is made up has whatever part a template asks for."""

    def part(hint: str | None = None, obj: Any = missing, name: Any = None, **more: Any) -> Any:
        if obj is not missing and hint is None:
            # `node.children` has no `children` of its own, or a macro that walks a tree would never end.
            if is_made_up(obj) and f".{name}" not in obj:
                return part_of(obj, name)
            if isinstance(obj, dict) and obj and (is_made_up(name) or is_made_up(next(iter(obj)))):
                return next(iter(obj.values()))
            if isinstance(obj, list) and obj and (is_made_up(name) or (isinstance(name, int) and holds_made_up(obj))):
                return obj[0]
        return undefined(hint, obj, name, **more)

    return part
