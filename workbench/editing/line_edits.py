"""Edits to whole lines: indenting, and commenting out."""

import re

from workbench.editing.line_lexer import FileLanguage
from workbench.errors import UsageError
from workbench.files.lines import line_end, line_start
from workbench.i18n import tr

INDENT = "  "

Changes = list[tuple[int, int, str]]


def line_range(text: str, start: int, end: int) -> tuple[int, int]:
    """The lines that a selection touches, without the last line end."""
    return line_start(text, start), line_end(text, end - 1 if end > start else end)


def indent(text: str, start: int, end: int) -> Changes:
    return [(offset, offset, INDENT) for offset, line in _lines(text, start, end) if line]


def outdent(text: str, start: int, end: int) -> Changes:
    leads = ((offset, re.match(r"\t| {1,2}", line)) for offset, line in _lines(text, start, end))
    return [(offset, offset + lead.end(), "") for offset, lead in leads if lead]


def toggle_comment(text: str, start: int, end: int, language: FileLanguage) -> Changes:
    """Raises `UsageError` where a comment can't keep the lines out of the prompt."""
    if language.dialect is None or not language.dialect.has_blocks:
        if language.prose in ("markdown", "json"):
            cause = tr("This file is sent as it is, so a comment would reach the model too.")
            raise UsageError(cause, tr("Delete the text instead."))
        return _toggle_line_comments(text, start, end, "//" if language.prose == "typescript" else "#")
    opens, closes = language.dialect.comment_start_string, language.dialect.comment_end_string
    low, high = line_range(text, start, end)
    body = text[low:high].strip()
    low += len(text[low:high]) - len(text[low:high].lstrip())
    high = low + len(body)
    if body.startswith(opens) and body.find(closes, len(opens)) == len(body) - len(closes):
        inner = body[len(opens) : -len(closes)].removeprefix("-").removesuffix("-")
        return [(low, high, inner.removeprefix(" ").removesuffix(" "))]
    if closes in body:
        raise UsageError(tr("These lines hold a comment, and comments don't nest."), tr("Select the lines around it."))
    return [(low, low, opens + " "), (high, high, " " + closes)] if body else []


def _toggle_line_comments(text: str, start: int, end: int, sign: str) -> Changes:
    lines = [(offset, line) for offset, line in _lines(text, start, end) if line.strip()]
    marks = [(offset, re.match(rf"\s*({sign} ?)", line)) for offset, line in lines]
    if all(mark for _, mark in marks):
        return [(offset + mark.start(1), offset + mark.end(1), "") for offset, mark in marks if mark]
    column = min(len(line) - len(line.lstrip()) for _, line in lines)
    return [(offset + column, offset + column, f"{sign} ") for offset, _ in lines]


def _lines(text: str, start: int, end: int) -> list[tuple[int, str]]:
    offset, stop = line_range(text, start, end)
    lines = []
    for line in text[offset:stop].split("\n"):
        lines.append((offset, line))
        offset += len(line) + 1
    return lines
