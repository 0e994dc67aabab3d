"""The strings in one line of Python, TypeScript or TOML, where a string may run on from the line above."""

import re
from collections.abc import Iterator

from workbench.editing.line_colours import line_tokens
from workbench.templating.colours import Token

_OPENINGS = {
    "python": re.compile(r"""#.*|(?:\b[rRbBuUfF]{1,2})?(?:\"\"\"|'''|"|')"""),
    "toml": re.compile(r"""#.*|\"\"\"|'''|"|'"""),
    # A slash after an operator starts a regular expression, which may hold quotes.
    "typescript": re.compile(r"""//.*|(?<=[(,=:]) ?/(?!\*)(?:\\.|\[[^\]]*\]|[^/\\\[])+/|/\*|["'`{}]"""),
}
CODE_LANGUAGES = frozenset(_OPENINGS)
_ENDS = re.compile(r"""\\.|\$\{|\"\"\"|'''|["'`]""")
_FIELD = re.compile(r"\{\{|\{[^{}]*\}")

Open = tuple[str, ...]
"""What is open, outermost first: a string's quotes with their prefix, `/*`, or a `${` and the braces inside it."""


def stretches(line: str, opened: Open, language: str) -> tuple[list[Token], Open]:
    """The line's strings, holes and comments, and what is open at its end. The rest is code."""
    stack, found, position = list(opened), [], 0
    while position < len(line):
        top = stack[-1] if stack else ""
        if top in ("", "${", "{"):
            mark = _OPENINGS[language].search(line, position)
            if mark is None:
                break
            start, position, sign = *mark.span(), mark[0]
            if sign.startswith(("#", "//")):
                found.append(Token(start, position, "comment"))
            elif sign == "}" and stack:
                found += [Token(start, position, "variable")] if stack.pop() == "${" else []
            elif sign[-1] in "\"'`*" or (sign == "{" and stack):
                stack.append(sign)
                found += [Token(start, position, "comment" if sign == "/*" else "string")] if sign != "{" else []
            continue
        end, sign = _end_of(top, line, position, language)
        found.append(Token(position, end, "comment" if top == "/*" else "string"))
        if language == "python" and "f" in top.lower():
            holes = (hole for hole in _FIELD.finditer(line, position, end) if hole[0] != "{{")
            found += [Token(*hole.span(), "variable") for hole in holes]
        if sign == "${":
            stack.append(sign)
            found.append(Token(end - len(sign), end, "variable"))
        elif sign:
            stack.pop()
        position = end
    # Only long strings go on in the next line, unless a backslash says so.
    if stack and re.fullmatch(r"""\w*["']""", stack[-1]) and not line.endswith("\\"):
        stack.pop()
    return found, tuple(stack)


def code_tokens(line: str, opened: Open, language: str) -> Iterator[Token]:
    found = stretches(line, opened, language)[0]
    code = list(line)
    for start, end, _ in found:
        code[start:end] = " " * (end - start)
    yield from line_tokens("".join(code), language)
    yield from found


def _end_of(opening: str, line: str, position: int, language: str) -> tuple[int, str]:
    """Where a string or comment stops in this line, and what stops it, if anything does."""
    if opening == "/*":
        end = line.find("*/", position)
        return (len(line), "") if end < 0 else (end + 2, "*/")
    quotes = opening.lstrip("rRbBuUfF")
    if language == "toml" and quotes[0] == "'":
        end = line.find(quotes, position)
        return (len(line), "") if end < 0 else (end + len(quotes), quotes)
    for mark in _ENDS.finditer(line, position):
        if mark[0].startswith(quotes):
            return mark.start() + len(quotes), quotes
        if (mark[0], quotes) == ("${", "`"):
            return mark.end(), mark[0]
    return len(line), ""
