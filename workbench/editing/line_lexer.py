"""Colouring one line at a time: tags over Markdown, YAML or code, with a state that passes from line to line."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from workbench.editing.code_lines import CODE_LANGUAGES, Open, code_tokens, stretches
from workbench.editing.line_colours import line_tokens
from workbench.model.project import TEMPLATE_ENDINGS, Project
from workbench.templating.colours import Token
from workbench.templating.dialects import Dialect
from workbench.templating.syntax import syntax_of

_LANGUAGES = {".yaml": "yaml", ".yml": "yaml", ".json": "json", ".toml": "toml", ".py": "python", ".sh": "bash"}
_LANGUAGES |= dict.fromkeys((".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"), "typescript")
LONGEST_COLOURED = 4000

_FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*([\w+-]*)[^`]*$")
_HEADER_LINE = re.compile(r"#|[^\W\d][\w.-]*[ \t]*:(?:\s|$)")
_BLOCK_SCALAR = re.compile(r"( *(?:- +)*)(?:[^#:]*: +)?[|>][+\d-]{0,2} *$")


@dataclass(frozen=True)
class FileLanguage:
    prose: str = "markdown"  # what stands between the tags
    dialect: Dialect | None = None  # None for a file that is no template
    in_strings: Dialect | None = None  # of the chosen entry, if that is a string in this file


def language_of(path: str, project: Project) -> FileLanguage:
    stem, suffix = posixpath.splitext(path.lower())
    named = suffix in TEMPLATE_ENDINGS
    template = project.files[path].template if path in project.files else named
    language = _LANGUAGES.get(posixpath.splitext(stem)[1] if named else suffix, "markdown")
    string = None if template else next((entry for entry in project.read_strings if entry.startswith(f"{path}#")), None)
    in_strings = project.dialect_of(string) if string else None
    return FileLanguage(language, project.dialect_of(path) if template else None, in_strings)


class State(NamedTuple):
    """What is open at the start of a line."""

    zone: str = "start"  # or rule (after a first `---`), header, body or fence
    tag: str = ""  # block, variable, comment or raw
    closer: str = ""  # the line that ends the header or fence
    code: str = ""  # the language of the header or fence
    scalar: int = -1  # the indent of the key that opened a YAML block
    opened: Open = ()  # the strings of code that run on


def lex_line(line: str, state: State, language: FileLanguage) -> list[Token]:
    """The coloured stretches of a line, in order and without overlap. Kinds are the theme's `syntax_*` names."""
    line = line[:LONGEST_COLOURED]
    after = _zone_after(line, state, language.prose)
    tags = (
        list(_tag_tokens(line, state, language.dialect))
        if language.dialect and _has_tags(after, language.dialect)
        else []
    )
    prose = list(line)
    for start, end, _ in tags:
        prose[start:end] = "x" * (end - start)
    kinds = [""] * len(line)
    for start, end, kind in (*_prose_tokens("".join(prose), state, after, language.prose), *tags):
        kinds[start:end] = [kind] * (end - start)
    if language.in_strings:
        _colour_tags_in_strings(line, kinds, _in_scalar(line, state), language.in_strings)
    edges = [index for index, kind in enumerate(kinds) if not index or kind != kinds[index - 1]]
    return [
        Token(low, high, kinds[low]) for low, high in zip(edges, [*edges[1:], len(line)], strict=False) if kinds[low]
    ]


def _colour_tags_in_strings(line: str, kinds: list[str], is_scalar: bool, dialect: Dialect) -> None:
    in_string = "".join("s" if is_scalar or kind == "string" else " " for kind in kinds)
    for run in re.finditer("s+", in_string):
        for start, end, kind in _tag_tokens(line[run.start() : run.end()], State(), dialect):
            kinds[run.start() + start : run.start() + end] = [kind] * (end - start)


def state_after(line: str, state: State, language: FileLanguage) -> State:
    """Far cheaper than `lex_line`, since it runs over every line above those in view."""
    after = _zone_after(line, state, language.prose)
    if language.dialect and _has_tags(after, language.dialect):
        tag = syntax_of(language.dialect).tags_in(line, state.tag)[1]
        if tag != after.tag:
            return after._replace(tag=tag)
    return after


def open_tag(before: str, state: State, dialect: Dialect) -> tuple[str, int]:
    """The kind of tag that is open after the start of a line, and where it begins in that line."""
    tags, kind = syntax_of(dialect).tags_in(before, state.tag)
    return kind, tags[-1].start if kind and tags else 0


def _has_tags(state: State, dialect: Dialect) -> bool:
    return not (state.zone == "header" and dialect.strip_headers)


def _tag_tokens(line: str, state: State, dialect: Dialect) -> Iterator[Token]:
    syntax = syntax_of(dialect)
    for tag in syntax.tags_in(line, state.tag)[0]:
        yield tag
        for start, end, kind in syntax.colours_in(line[tag.start : tag.end]) if tag.kind != "comment" else ():
            yield Token(tag.start + start, tag.start + end, kind)


def _zone_after(line: str, state: State, language: str) -> State:
    zone = state.zone
    if language in CODE_LANGUAGES:
        opened = stretches(line, state.opened, language)[1]
        return state if opened == state.opened else state._replace(opened=opened)
    if language != "markdown":
        return _scalar_after(line, state) if language == "yaml" else state
    if zone == "start" and line.rstrip() in ("---", "+++"):
        return State("rule", "", line.rstrip(), "yaml" if line[0] == "-" else "toml")
    if zone == "header" or (zone == "rule" and (state.code == "toml" or _HEADER_LINE.match(line))):
        if line.rstrip() == state.closer:
            return State("body", state.tag)
        return _scalar_after(line, state._replace(zone="header"))
    if zone == "fence":
        closed = line.strip().startswith(state.closer) and not line.strip().strip(state.closer[0])
        return State("body", state.tag) if closed else state
    if ("```" in line or "~~~" in line) and state.tag in ("", "raw") and (fence := _FENCE.match(line[:200])):
        return State("fence", state.tag, fence[1], fence[2].lower())
    return state if zone == "body" or (zone == "start" and not line) else State("body", state.tag)


def _in_scalar(line: str, state: State) -> bool:
    return state.scalar >= 0 and (not line.strip() or len(line) - len(line.lstrip(" ")) > state.scalar)


def _scalar_after(line: str, state: State) -> State:
    if _in_scalar(line, state):
        return state
    opened = _BLOCK_SCALAR.match(line[:200]) if "|" in line or ">" in line else None
    scalar = -1 if not opened else len(opened[1]) if ":" in line else max(0, opened[1].rfind("-"))
    return state if scalar == state.scalar else state._replace(scalar=scalar)


def _prose_tokens(line: str, state: State, after: State, language: str) -> list[Token]:
    if language in CODE_LANGUAGES:
        return list(code_tokens(line, state.opened, language))
    if after.zone == "rule" or (state.zone in ("header", "fence") and after.zone == "body"):
        return [Token(0, len(line), "comment")]
    if after.zone == "fence" and state.zone != "fence":
        return [Token(0, len(line), "comment")]
    language = after.code if after.zone in ("header", "fence") else language
    return [] if _in_scalar(line, state) else line_tokens(line, language)
