"""What a prompt's name and its own text say about its dialect."""

import re
from typing import NamedTuple

from jinja2 import TemplateSyntaxError

from workbench.files.prose import without_code
from workbench.templating import dialects
from workbench.templating.dialects import Dialect
from workbench.templating.syntax import syntax_of

JINJA_ENDINGS = (".j2", ".jinja", ".jinja2", ".njk")
BY_ENDING = {
    **dict.fromkeys((".hbs", ".handlebars"), dialects.HANDLEBARS),
    **dict.fromkeys((".erb", ".ejs"), dialects.ERB),
    ".mustache": dialects.MUSTACHE,
    ".liquid": dialects.LIQUID,
    ".gotmpl": dialects.GO,
}

# Tags that Jinja refuses. The first that a text holds names its syntax.
_FOREIGN_TAGS = (
    (dialects.HANDLEBARS, r"\{\{~?(?:#(?:if|each|unless|with)\s|!--|(?:role|media|json|section) [\w\"']|\s*@\w)"),
    (dialects.MUSTACHE, r"(?s:\{\{[#^]\s*([\w.]+)\s*\}\}(?=.{0,5000}?\{\{/\s*\1))|\{\{>\s*[\w/-]|\{\{\{\w+\}\}\}"),
    (dialects.GO, r"\{\{-?\s*(?:\.[A-Za-z]|(?:if|range|with)\s[^{}\n]{0,80}(?<![\w)\]])[.$]|(?:define|template) \")"),
    (dialects.SEMANTIC_KERNEL, r"\{\{\s*\$\w+\s*\}\}"),
    (dialects.LIQUID, r"\{%-?\s*(?:assign|capture|unless|render)\s|\{\{[^{}|\n]{1,80}\|\s*\w+:\s"),
    (dialects.CUSTOM, r"\{\{\s*(?:(?:include|import)\s+[\"'\w]|(?:if|for|each)\s+[\w(!])"),
)
_ERB_TAG = re.compile(r"<%[=-]\s*[@\w][^\n]{0,200}?%>")
_JINJA_BLOCK = re.compile(r"\{%[-+]?\s*(?:if|for|include|set|macro|extends|block|raw|import|from)\b")
_JINJA_PRINT = re.compile(r"\{\{-?\s*[^\W\d][^{}\n]{0,200}\}\}")
_BARE_PRINT = re.compile(r"\{\{[^\W\d][\w-]*\}\}")
_FIELD = re.compile(r"(?<![{$\\\w])\{[A-Za-z_]\w+(?:\.\w+|\[\w+\])*(?:![rsa])?(?::[<>^,.\d]+[a-z%]?)?\}(?!\})")
# In quotes and before a colon it is a key of JSON Schema, such as "$ref".
_DOLLAR = re.compile(r"(?<![\w$\\])\$(?:\{[a-z_]\w*\}|[a-z][a-z0-9_]{2,}\b(?![\"']:))")
_PERCENT = re.compile(r"%\(\w+\)[sdr]")


class Sign(NamedTuple):
    """A dialect, and the mark in the text that points to it."""

    dialect: Dialect
    mark: re.Match[str]


def foreign_sign(text: str, among_jinja: bool) -> Sign | None:
    """A syntax that isn't rendered. A prompt that only shows one in a code sample doesn't use it."""
    prose = without_code(text)
    if (tag := _ERB_TAG.search(prose)) and not has_marks(prose, dialects.JINJA):
        return Sign(dialects.ERB, tag)
    for dialect, pattern in _FOREIGN_TAGS if "{{" in text or "{%" in text else ():
        # Among Jinja's blocks such a tag is a slip. Liquid has those blocks too, so there the neighbours tell.
        is_slip = among_jinja if dialect is dialects.LIQUID else _JINJA_BLOCK.search(text)
        if not is_slip and (tag := re.search(pattern, prose)):
            return None if _parses(text, dialects.JINJA) else Sign(dialect, tag)
    return None


def jinja_sign(text: str) -> Sign | None:
    """Tags that are more than `{{name}}`, which many programs fill by plain replacement."""
    if tag := _JINJA_BLOCK.search(text):
        return Sign(dialects.JINJA, tag)
    tag = next((tag for tag in _JINJA_PRINT.finditer(text) if not _BARE_PRINT.fullmatch(tag[0])), None)
    return Sign(dialects.JINJA, tag) if tag and _parses(text, dialects.JINJA) and not _FIELD.search(text) else None


def field_sign(text: str) -> Sign | None:
    """Slots without conditions. Where the marks leave doubt, the choice is one that keeps all text in sight."""
    prose = without_code(text)
    if tag := _FIELD.search(prose):
        return Sign(dialects.REPLACE if format_names(text) is None else dialects.FORMAT, tag)
    if tag := _BARE_PRINT.search(prose):
        delimiters = {"variable_start_string": "{{", "variable_end_string": "}}"}
        return Sign(dialects.REPLACE.with_options(delimiters), tag)
    if (tag := _PERCENT.search(prose)) and _parses(text, dialects.PERCENT):
        return Sign(dialects.PERCENT, tag)
    if (tag := _DOLLAR.search(prose)) and "$$" not in text:
        return Sign(dialects.DOLLAR, tag)
    return None


def format_names(text: str) -> set[str] | None:
    """The names that `str.format` needs; None if it refuses the text."""
    if not _parses(text, dialects.FORMAT):
        return None
    return {tag[1][1] for tag in syntax_of(dialects.FORMAT).scan(text, 0, len(text)).tags}


def has_doubled_braces(text: str) -> bool:
    """As `str.format` wants them round JSON, which Jinja can't read."""
    return "{{" in text and _parses(text, dialects.FORMAT) and not _parses(text, dialects.JINJA)


def has_marks(text: str, dialect: Dialect) -> bool:
    """Whether the text holds something that this dialect would fill."""
    if dialect.has_blocks or not dialect.is_rendered:
        return any(start in text for start in (dialect.variable_start_string, dialect.block_start_string))
    return _parses(text, dialect) and bool(syntax_of(dialect).scan(text, 0, len(text)).tags)


def _parses(text: str, dialect: Dialect) -> bool:
    syntax = syntax_of(dialect)
    try:
        syntax.parse(syntax.scan(text, 0, len(text)).tags)
    except (TemplateSyntaxError, RecursionError, ValueError):
        return False
    return True
