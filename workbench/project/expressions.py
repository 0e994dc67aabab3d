"""The Jinja expressions of the manifest: `when`, `where`, `derive` and the like."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

from jinja2 import ChainableUndefined, Environment, TemplateSyntaxError, Undefined, nodes
from jinja2.environment import TemplateExpression
from jinja2.parser import Parser

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.i18n import tr
from workbench.model.project import MANIFEST
from workbench.templating.dialects import JINJA
from workbench.templating.environment import TracedEnvironment
from workbench.templating.failures import describe
from workbench.templating.outline import Use
from workbench.templating.outline_builder import draw_outline


@cache
def _environment() -> Environment:
    """The same in every dialect. What is unset is false, and so are its attributes."""
    environment = TracedEnvironment(JINJA, ChainableUndefined)
    environment.optimized = False
    environment.tests["search"] = lambda value, pattern: re.search(pattern, str(value)) is not None
    return environment


@lru_cache(maxsize=1024)
def parse_expression(text: str) -> tuple[Use, ...]:
    """The uses of inputs in an expression, taken as a condition. Raises `WorkbenchError`."""
    try:
        parser = Parser(_environment(), text, state="variable")
        expression = parser.parse_expression()
        if not parser.stream.eos:
            raise TemplateSyntaxError(f"unexpected {parser.stream.current.value!r}", 1)
        test = nodes.ExprStmt(nodes.Not(expression), lineno=1)
        return draw_outline(nodes.Template([test]), {}).uses
    except (TemplateSyntaxError, RecursionError) as error:
        raise WorkbenchError(
            tr("Jinja can't read this: {reason}.", reason=str(getattr(error, "message", error)).rstrip(".")),
            tr("Write an expression with straight quotes, and without braces round it."),
            file=MANIFEST,
            rule="manifest",
        ) from None


def names_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(use.name for use in parse_expression(text)))


@lru_cache(maxsize=1024)
def conjuncts(text: str) -> tuple[str, ...]:
    """The parts of `a and b and c`. Any other expression is its only part."""
    parts, depth = [""], 0
    for _, kind, word in list(_environment().lex(f"{{{{ {text} }}}}"))[1:-1]:
        if kind == "operator":
            depth += (word in "([{") - (word in ")]}")
        if depth or kind != "name" or word not in ("and", "or", "if") or parts[-1].rstrip().endswith("."):
            parts[-1] += word
        elif word == "and":
            parts.append("")
        else:
            return (text,)
    return tuple(part.strip() for part in parts)


@lru_cache(maxsize=1024)
def _compiled(text: str) -> TemplateExpression:
    return _environment().compile_expression(text, undefined_to_none=False)


def evaluate(text: str, values: Mapping[str, Any]) -> Any:
    """The expression's value, or None if that is undefined. Raises `WorkbenchError`."""
    names = names_in(text)
    try:
        with limits.timed(MANIFEST):
            result = _compiled(text)(values)
            if isinstance(result, Iterator):  # filters such as `select` are lazy
                result = list(result)
    except WorkbenchError:
        raise
    except Exception as error:
        finding = describe(error, list(names))
        raise WorkbenchError(f"{text}: {finding.message}", finding.remedy, file=MANIFEST, rule=finding.rule) from None
    return None if isinstance(result, Undefined) else result
