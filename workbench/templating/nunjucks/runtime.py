"""What generated code calls to run a template as Nunjucks does."""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from jinja2 import Template, TemplateNotFound, TemplateRuntimeError, UndefinedError, defaults
from jinja2.runtime import Context

from workbench.i18n import tr
from workbench.templating.dialects import Dialect
from workbench.templating.environment import ExplainedError, TracedEnvironment
from workbench.templating.nunjucks import javascript, operators
from workbench.templating.nunjucks.generator import NunjucksGenerator
from workbench.templating.nunjucks.javascript import UNDEFINED, Keywords, Safe, call_loosely, is_nothing, is_true
from workbench.templating.nunjucks.members import member, member_of_something
from workbench.templating.nunjucks.output import Output
from workbench.templating.nunjucks.patterns import Pattern
from workbench.templating.nunjucks.refusals import fails, not_followed
from workbench.templating.nunjucks.scopes import FileScope, Frame
from workbench.templating.nunjucks.text_filters import TEXT_FILTERS
from workbench.templating.nunjucks.utf16 import characters
from workbench.templating.nunjucks.value_filters import TESTS, VALUE_FILTERS
from workbench.templating.outline import Call
from workbench.templating.placeholders import Placeholder
from workbench.templating.tracer import Tracer

_FILTERS = TEXT_FILTERS | VALUE_FILTERS
_INSTEAD = {"tojson": "dump", "count": "length", "items": "for key, value in …", "map": "join(separator, attribute)"}


@dataclass
class _Start:
    """What one file hands to the next that it runs, in place of Jinja's context."""

    scope: FileScope
    frame: Frame
    output: Output


class Run:
    """One run of a file or of a block. Its macros share its `frame`, and change it while they run."""

    js, op = javascript, operators
    pattern = Pattern

    def __init__(self, environment: "NunjucksEnvironment", tracer: Tracer, scope: FileScope, frame: Frame) -> None:
        self.environment, self.tracer, self.scope, self.frame = environment, tracer, scope, frame

    # Names

    def get(self, name: str) -> Any:
        holder = self.frame.holder(name)
        return holder.names[name] if holder else self.scope.value(name)

    def set(self, name: str, value: Any) -> None:
        frame = self.frame
        (frame if frame.keeps_writes else frame.holder(name) or frame).names[name] = value
        if frame.is_top:
            self.scope.define(name, value, exported=True)

    def out_of_reach(self, name: str) -> Any:
        raise fails(
            tr("{name} is used before its import, or after the end of the condition that defines it", name=name),
            tr("Move the macro or the import to the top of the file."),
        )

    # Expressions

    def member(self, value: Any, key: Any) -> Any:
        found = member(value, key)
        if found is UNDEFINED and isinstance(value, Placeholder | dict | list):
            # With samples, what is made up has whatever part is asked for.
            made_up = self.environment.undefined(obj=value, name=key)
            return UNDEFINED if is_nothing(made_up) else made_up
        return found

    def call(self, function: Any, name: str, *arguments: Any) -> Any:
        if not is_nothing(function) and callable(function):
            return function(*arguments)
        if is_nothing(function) and name.isidentifier() and name not in defaults.DEFAULT_NAMESPACE:
            raise UndefinedError(f"'{name}' is undefined")
        raise fails(
            tr("{name} is no function. Values are JavaScript's, which have no methods of Python's", name=name),
            tr("Use a filter, or loop over a mapping with for key, value."),
        )

    def apply(self, kind: str, name: str) -> Callable[..., Any]:
        """A filter or a test."""
        if function := (_FILTERS if kind == "filter" else TESTS).get(name):
            return partial(call_loosely, function)
        added: dict[str, Any] = self.environment.filters if kind == "filter" else self.environment.tests
        if stand_in := added.get(name):
            return partial(stand_in, None)
        if not _is_jinjas(kind, name):
            raise TemplateRuntimeError(f"No {kind} named '{name}'")
        remedy = tr("Use {other}.", other=_INSTEAD[name]) if name in _INSTEAD else tr("Write it another way.")
        error = ExplainedError(tr("Nunjucks has no filter or test named {name}.", name=name), remedy)
        error.finding = replace(error.finding, rule="unknown-filter")
        raise error

    def long_string(self, site: int, text: str, with_crlf: str) -> str:
        source = self.tracer.source
        tag = source.tag(site)
        endings = set(source.file.endings[source.line(site) - 1 : source.text.count("\n", 0, tag.end)])
        if len(endings) > 1 or "\r" in endings:
            raise not_followed(tr("a string that spans lines with mixed line ends"))
        return with_crlf if "\r\n" in endings else text

    def printed(self, site: int, value: Any) -> str:
        if self.environment.is_strict and is_nothing(value):
            raise UndefinedError(tr("it is printed, and is unset or null"))
        return self.tracer.printed(site, False, javascript.spelled(value))

    # Loops and cases

    def push(self) -> None:
        self.frame = Frame(self.frame)

    def pop(self) -> None:
        assert self.frame.parent
        self.frame = self.frame.parent

    def turn_count(self, items: Any, unpacks: bool) -> Any:
        if isinstance(items, Safe | Placeholder):
            return len(_listed(items))
        return len(items) if unpacks and isinstance(items, Mapping) else member(items, "length")

    def turns(self, items: Any, names: tuple[str, ...]) -> Iterator[list[Any]]:
        """The values of a loop's names in each turn. Only one with two names gets anything from a mapping."""
        total, frame, loop = self.turn_count(items, len(names) > 1), self.frame, {}
        items = _listed(items) if isinstance(items, Safe | Placeholder) else items
        # Names that are unpacked from a list's items don't reach an included file.
        shared = names if len(names) == 1 or not isinstance(items, list | tuple) else ()
        for index, values in enumerate(_turn_values(items, len(names))):
            left = operators.subtract(total, index)
            loop.update({"index": index + 1, "index0": index, "revindex": left, "revindex0": left - 1})
            loop.update({"first": index == 0, "last": left == 1, "length": total})
            frame.names.update(zip(shared, values, strict=False), loop=loop)
            yield values

    def has_body(self, site: int) -> bool:
        """A case with nothing but comments before the next tag falls through to it."""
        source = self.tracer.source
        comments = sum(end - start for kind, start, end in source.before(site + 1) if kind == "comment")
        gap = source.text[source.tag(site).end : source.tag(site + 1).start]
        return len(gap.removeprefix("\n") if source.dialect.trim_blocks else gap) > comments

    # Macros and blocks

    def macro(
        self, body: Callable[..., None], placed: tuple[str, ...], named: tuple[str, ...], is_caller: bool
    ) -> Callable[..., Safe]:
        """`body` gets an output, the values of the parameters without a default, and the other arguments by name."""

        def run(*arguments: Any) -> Safe:
            has_named = bool(arguments) and isinstance(arguments[-1], Keywords)
            values, keywords = (list(arguments[:-1]), dict(arguments[-1])) if has_named else (list(arguments), {})
            keywords.update(zip(named, values[len(placed) :], strict=False))
            values = values[: len(placed)] + [keywords.pop(name, UNDEFINED) for name in placed[len(values) :]]
            outer, output = self.frame, self.environment.output()
            self.frame = Frame(outer, keeps_writes=True) if is_caller else Frame()
            self.frame.names.update(
                {"caller": keywords.get("caller", UNDEFINED)} | dict(zip(placed, values, strict=True))
            )
            body(output, values, keywords)
            self.frame = outer
            return Safe(output.text())

        return run

    def block(self, name: str, output: Output) -> None:
        self.scope.blocks[name][0](self.scope, Frame(self.frame, keeps_writes=True), output)

    def inherited(self, name: str, block: Callable[..., None]) -> Safe:
        """`super()`."""
        blocks, output = self.scope.blocks[name], self.environment.output()
        if block is blocks[-1]:
            raise fails(tr("no block {name} stands behind this one for super()", name=name), tr("Remove it."))
        blocks[blocks.index(block) + 1](self.scope, Frame(self.frame, keeps_writes=True), output)
        return Safe(output.text())

    # Other files

    def load(self, site: int, name: Any) -> Template:
        if not isinstance(name, str):
            raise javascript.wrong_kind("include", name)
        self.tracer.loading(site)
        if name.startswith(("./", "../")):
            return self.environment.load_relative(name, self.tracer.source.path)
        return self.environment.load(name)

    def include(self, site: int, name: Any, is_optional: bool, output: Output) -> None:
        try:
            template = self.load(site, name)
        except TemplateNotFound:
            if is_optional:
                return
            raise
        _run(template, FileScope(dict(self.scope.values)), Frame(self.frame, keeps_writes=True, is_top=True), output)

    def exports(self, site: int, name: Any, with_context: bool) -> dict[str, Any]:
        scope = FileScope(dict(self.scope.values) if with_context else {})
        frame = Frame(self.frame if with_context else None, is_top=True)
        _run(self.load(site, name), scope, frame, self.environment.output())
        return {name: value for name, value in scope.values.items() if name in scope.exported}

    def imported(self, exports: dict[str, Any], name: str) -> Any:
        if name not in exports:
            raise fails(tr("that file defines no {name}", name=name), tr("Correct the name."))
        return exports[name]

    def extend(self, parent: Template, output: Output) -> None:
        _run(parent, self.scope, self.frame, output)


def _run(template: Template, scope: FileScope, frame: Frame, output: Output) -> None:
    start: Any = _Start(scope, frame, output)
    for text in template.root_render_func(start):
        output.add(text)


def _listed(items: Safe | Placeholder) -> list[str]:
    return list(items.text if isinstance(items, Safe) else items)


def _turn_values(items: Any, width: int) -> Iterator[list[Any]]:
    if width > 1 and not isinstance(items, list | tuple):
        listed = dict(enumerate(characters(items))) if isinstance(items, str) else items
        pairs = javascript.entries(listed) if isinstance(listed, Mapping) else []
        yield from ([*pair, *[UNDEFINED] * (width - 2)] for pair in pairs)
    elif isinstance(items, str | list | tuple):
        for item in characters(items) if isinstance(items, str) else items:
            yield [item] if width == 1 else [member_of_something(item, index, "for") for index in range(width)]
    elif is_true(member(items, "length")):
        raise not_followed(tr("a loop over a mapping that has a length"))


def _is_jinjas(kind: str, name: str) -> bool:
    return name in (defaults.DEFAULT_FILTERS if kind == "filter" else defaults.DEFAULT_TESTS)  # type: ignore[attr-defined]


class NunjucksEnvironment(TracedEnvironment):
    generator = NunjucksGenerator

    def __init__(self, dialect: Dialect) -> None:
        super().__init__(dialect)
        self.is_strict = dialect.strict_undefined
        self.globals.clear()
        self.filters, self.tests = dict(_FILTERS), dict(TESTS)

    def add_stand_ins(self, unknown: Iterable[Call]) -> None:
        """A program may add filters of its own, but one of Jinja's is a mistake that a stand-in would hide."""
        super().add_stand_ins(call for call in unknown if not _is_jinjas(call.kind, call.name))

    def output(self) -> Output:
        return Output()

    def load_relative(self, name: str, including: str) -> Template:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(including), name))
        with suppress(TemplateNotFound):
            if (template := self.load(path)).name == path:
                return template
        raise ExplainedError(
            tr("The preview doesn't find {name} beside this file.", name=name),
            tr("Write the name from the include root, without ./ or ../."),
        )

    def start(self, context: Context | _Start, tracer: Tracer, blocks: Mapping[str, Any]) -> tuple[Run, Output]:
        if isinstance(context, Context):
            context = _Start(FileScope(dict(context.parent)), Frame(is_top=True), self.output())
        context.scope.add_blocks(blocks)
        return self.run(tracer, context.scope, context.frame), context.output

    def run(self, tracer: Tracer, scope: FileScope, frame: Frame) -> Run:
        return Run(self, tracer, scope, frame)

    def finish(self, context: Context | _Start, output: Output) -> list[str]:
        """What a file yields. One that another file runs has written into that file's output instead."""
        return output.chunks if isinstance(context, Context) else []
