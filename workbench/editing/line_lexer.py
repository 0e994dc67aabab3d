"""Colouring one line at a time: Jinja over Markdown, YAML or code, with a state that passes from line to line."""

import posixpath
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from workbench.editing.line_colours import Token, code_tokens, markdown_tokens, yaml_tokens
from workbench.model.project import Project
from workbench.templating.dialects import Dialect

TEMPLATE_SUFFIXES = (".j2", ".jinja", ".jinja2", ".tpl", ".tmpl", ".njk")
_LANGUAGES = {".yaml": "yaml", ".yml": "yaml", ".json": "json", ".toml": "toml", ".py": "python", ".sh": "bash"}
LONGEST_COLOURED = 4000

_FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*([\w+-]*)[^`]*$")
_HEADER_LINE = re.compile(r"#|[^\W\d][\w.-]*[ \t]*:(?:\s|$)")
_GOES_ON = re.compile(r"""$|\s|["'|~+()\[\]}]|(?:and|or|if|else)\b""")
_BLOCK_SCALAR = re.compile(r"( *(?:- +)*)(?:[^#:]*: +)?[|>][+\d-]{0,2} *$")


@dataclass(frozen=True)
class Syntax:
    """`dialect` is None for a file that isn't read as Jinja."""

    language: str = "markdown"
    dialect: Dialect | None = None


def syntax_of(path: str, project: Project) -> Syntax:
    stem, suffix = posixpath.splitext(path.lower())
    named = suffix in TEMPLATE_SUFFIXES
    template = project.files[path].template if path in project.files else named
    language = _LANGUAGES.get(posixpath.splitext(stem)[1] if named else suffix, "markdown")
    return Syntax(language, project.dialect if template else None)


class State(NamedTuple):
    """What is open at the start of a line.

    `zone` is start, rule (after a first `---`), header, body or fence. `tag` is empty, block, variable, comment or
    raw. `closer` ends the header or fence, `code` is its language, and `scalar` is the indent of a YAML block's key.
    """

    zone: str = "start"
    tag: str = ""
    closer: str = ""
    code: str = ""
    scalar: int = -1


def lex_line(line: str, state: State, syntax: Syntax) -> list[Token]:
    """The coloured stretches of a line, in order and without overlap. Kinds are the theme's `syntax_*` names."""
    line = line[:LONGEST_COLOURED]
    after = _zone_after(line, state, syntax.language)
    tags = _tags(line, state.tag, syntax.dialect)[0] if syntax.dialect and _is_jinja(after, syntax.dialect) else []
    prose = list(line)
    for start, end, _ in tags:
        prose[start:end] = "x" * (end - start)
    kinds = [""] * len(line)
    for start, end, kind in (*_prose_tokens("".join(prose), state, after, syntax.language), *tags):
        kinds[start:end] = [kind] * (end - start)
    edges = [index for index, kind in enumerate(kinds) if not index or kind != kinds[index - 1]]
    return [
        Token(low, high, kinds[low]) for low, high in zip(edges, [*edges[1:], len(line)], strict=False) if kinds[low]
    ]


def state_after(line: str, state: State, syntax: Syntax) -> State:
    """Far cheaper than `lex_line`, since it runs over every line above those in view."""
    after = _zone_after(line, state, syntax.language)
    if syntax.dialect and _is_jinja(after, syntax.dialect):
        tag = _tags(line, state.tag, syntax.dialect)[1]
        if tag != after.tag:
            return after._replace(tag=tag)
    return after


def open_tag(before: str, state: State, dialect: Dialect) -> tuple[str, int]:
    """The kind of tag that is open after the start of a line, and where it begins in that line."""
    tags, kind = _tags(before, state.tag, dialect)
    return kind, tags[-1].start if kind and tags else 0


def _is_jinja(state: State, dialect: Dialect) -> bool:
    return not (state.zone == "header" and dialect.strip_headers)


def _zone_after(line: str, state: State, language: str) -> State:
    zone = state.zone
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
    if after.zone == "rule" or (state.zone in ("header", "fence") and after.zone == "body"):
        return [Token(0, len(line), "comment")]
    if after.zone == "fence" and state.zone != "fence":
        return [Token(0, len(line), "comment")]
    language = after.code if after.zone in ("header", "fence") else language
    if language in ("yaml", "yml"):
        return [] if _in_scalar(line, state) else yaml_tokens(line)
    if language in ("markdown", "md"):
        return markdown_tokens(line)
    return code_tokens(line, language)


class _Patterns(NamedTuple):
    opener: re.Pattern[str]
    ends: dict[str, re.Pattern[str]]


@lru_cache(maxsize=8)
def _patterns(dialect: Dialect) -> _Patterns:
    starts = {
        "block": dialect.block_start_string,
        "variable": dialect.variable_start_string,
        "comment": dialect.comment_start_string,
    }
    opens, closes = re.escape(dialect.block_start_string), re.escape(dialect.block_end_string)
    longest_first = sorted(starts.items(), key=lambda item: -len(item[1]))
    openers = "|".join(f"(?P<{kind}>{re.escape(start)})" for kind, start in longest_first)
    # A closing delimiter inside a string or inside braces closes nothing.
    skipped = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\{(?:[^{}]|\{[^{}]*+\})*+\}"""
    return _Patterns(
        re.compile(rf"(?P<raw>{opens}[-+]?\s*raw\s*[-+]?{closes})|{openers}"),
        {
            "block": re.compile(f"(?P<end>{closes})|{skipped}"),
            "variable": re.compile(f"(?P<end>{re.escape(dialect.variable_end_string)})|{skipped}"),
            "comment": re.compile(f"(?P<end>{re.escape(dialect.comment_end_string)})"),
            "raw": re.compile(rf"(?P<end>{opens}[-+]?\s*endraw\s*[-+]?{closes})"),
        },
    )


_COLOURS = {"block": "tag", "variable": "variable", "comment": "comment"}


def _tags(line: str, tag: str, dialect: Dialect) -> tuple[list[Token], str]:
    """The line's Jinja, and the tag that is still open at its end."""
    opener, ends = _patterns(dialect)
    tokens: list[Token] = []
    start = position = 0
    if tag in ("block", "variable") and _leaves_tag_unclosed(line, opener, ends[tag]):
        tag = ""
    while True:
        if not tag:
            opened = opener.search(line, position)
            if not opened:
                return tokens, ""
            tag, start, position = opened.lastgroup or "", opened.start(), opened.end()
            if tag == "raw":
                tokens.append(Token(start, position, "tag"))
        end = next((match for match in ends[tag].finditer(line, position) if match.lastgroup), None)
        if tag != "raw":
            tokens.append(Token(start, end.end() if end else len(line), _COLOURS[tag]))
        elif end:
            tokens.append(Token(end.start(), end.end(), "tag"))
        if not end:
            return tokens, tag
        tag, position = "", end.end()


def _leaves_tag_unclosed(line: str, opener: re.Pattern[str], end: re.Pattern[str]) -> bool:
    """A tag that is still being typed shouldn't colour the prose below it."""
    if _GOES_ON.match(line):
        return False
    following = opener.search(line)
    return not any(match.lastgroup for match in end.finditer(line, 0, following.start() if following else len(line)))
