"""Traced text as JavaScript measures, cuts and tidies it."""

import re
from collections.abc import Callable

from workbench.templating.nunjucks.utf16 import SPACE, units
from workbench.templating.traced_text import concat, parts_of, traced

_SPACES = re.compile(f"[{SPACE}]{{2,}}|(?! )[{SPACE}]")


def length(text: str) -> int:
    """In UTF-16 units, of which an emoji has two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def head(text: str, count: int) -> str:
    """The first `count` units, less half an emoji."""
    return text[: _characters(units(text)[:count])]


def tail(text: str, count: int) -> str:
    return text[len(text) - _characters(units(text)[-count:]) :] if count > 0 else ""


def _characters(stretch: str) -> int:
    """The whole characters in a stretch of units."""
    return len(stretch.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore"))


def one_line(text: str) -> str:
    """Trimmed, with each run of whitespace as one space."""
    return respelled(text.strip(SPACE), _SPACES, lambda _: " ")


def respelled(text: str, pattern: re.Pattern[str], spell: Callable[[str], str]) -> str:
    """Each match in its new spelling, as an `escape` at the match's first character."""
    pieces, position = [], 0
    for match in pattern.finditer(text):
        new, part = spell(match[0]), parts_of(text[match.start() : match.end()])[0]
        if part.kind == "text":
            part = part._replace(kind="escape", width=len(match[0].replace("\r\n", "\n")))
        pieces += [text[position : match.start()], traced(new, [part._replace(length=len(new))])]
        position = match.end()
    return concat([*pieces, text[position:]]) if pieces else text


def tidied(text: str) -> str:
    """Three or more `\\n` in a row become two, and only then CRLF becomes `\\n`."""
    dropped = {at for run in re.finditer(r"\n{3,}", text) for at in range(run.start() + 2, run.end())}
    if not dropped and "\r\n" not in text:
        return text
    # Of a CRLF, the `\r` has the line end's offset, so it is the one that stays, spelled as `\n`.
    dropped |= {end.start() + 1 for end in re.finditer("\r\n", text)}
    letters = re.sub(r"\n{3,}", "\n\n", text).replace("\r\n", "\n")
    gaps, parts, start = sorted(dropped, reverse=True), [], 0
    for part in parts_of(text):
        low, end = start, start + part.length
        while True:
            high = gaps.pop() if gaps and gaps[-1] < end else end
            if high > low or not part.length:
                moved = low - start if part.kind == "text" else 0
                parts.append(part._replace(length=high - low, offset=part.offset + moved))
            if high == end:
                break
            low = high + 1
        start = end
    return traced(letters, parts)
