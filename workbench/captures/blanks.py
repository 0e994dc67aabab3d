"""Values that are still to be read out of a capture.

A draft is a Selection with Blanks among its values. It is rendered with a number in place of each: digits come
through `upper`, `tojson` and `escape` unchanged, and serve as text and as a number alike.
"""

import html
import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal

from workbench.model.selection import Selection

_PREFIX = "7351908"
MARK = re.compile(rf"{_PREFIX}(\d{{5}})")
UNKNOWN = "…"  # for text that conditions need, and that the capture doesn't show

# No two parts of this time are spelled alike, so what a template prints of it tells the format.
MARKED_TIME = datetime(2087, 11, 25, 13, 44, 56)
_DIRECTIVES = ("%B", "%A", "%Y", "%b", "%a", "%m", "%d", "%H", "%M", "%S", "%I", "%y", "%p")

Spelling = Literal["plain", "json", "html", "indented"]


@dataclass(frozen=True)
class Blank:
    kind: Literal["text", "line", "number", "time"] = "text"
    spelling: Spelling = "plain"  # what the template does to the value before it prints it
    key: int = 0  # tells apart the keys of one mapping

    @property
    def is_one_line(self) -> bool:
        return self.kind != "text"


def mark(number: int) -> str:
    return f"{_PREFIX}{number:05}"


def marked(draft: Selection) -> tuple[Selection, list[Blank]]:
    """The selection to render, and the blanks by their numbers."""
    blanks: list[Blank] = []

    def stand_in(blank: Blank) -> Any:
        blanks.append(blank)
        text = mark(len(blanks) - 1)
        return {"number": int(text), "time": MARKED_TIME.isoformat()}.get(blank.kind, text)

    return replace(draft, values=_swapped(draft.values, stand_in)), blanks


def filled(draft: Selection, values: Sequence[Any]) -> Selection:
    remaining = iter(values)
    return replace(draft, values=_swapped(draft.values, lambda _: next(remaining)))


def _swapped(value: Any, swap: Callable[[Blank], Any]) -> Any:
    if isinstance(value, Blank):
        return swap(value)
    if isinstance(value, Mapping):
        return {_swapped(key, swap): _swapped(item, swap) for key, item in value.items()}
    return [_swapped(item, swap) for item in value] if isinstance(value, list) else value


def value_of(blank: Blank, text: str | None) -> Any:
    """The value that prints as `text`, which is None if the blank wasn't printed."""
    if text is None:
        return {"number": 1, "time": MARKED_TIME.isoformat()}.get(blank.kind, UNKNOWN + "'" * blank.key)
    with suppress(ValueError, RecursionError):
        if blank.spelling == "json":
            return json.loads(text)
        if blank.kind == "number" and str(number := json.loads(text)) == text:
            return number
    if blank.spelling == "indented":
        indent = min(re.findall(r"\n( *)[^ \n]", text), default="")
        return text.replace("\n" + indent, "\n")
    return html.unescape(text) if blank.spelling == "html" else text


def time_of(prints: Sequence[tuple[str, str]]) -> str | None:
    """The time that gives the second text of each pair, where `MARKED_TIME` gave the first."""
    spellings = {MARKED_TIME.strftime(directive): directive for directive in _DIRECTIVES}
    parts = re.compile("|".join([*map(re.escape, spellings), "%"]))
    time: datetime | None = None
    for sample, text in prints:
        pattern = parts.sub(lambda found: spellings.get(found[0], "%%"), sample)
        with suppress(ValueError, re.error):
            read = datetime.strptime(text, pattern)
            shown = {"year": "Yy", "month": "mbB", "day": "d", "hour": "HI", "minute": "M", "second": "S"}
            fields = [name for name, letters in shown.items() if any(f"%{letter}" in pattern for letter in letters)]
            time = (time or read).replace(**{name: getattr(read, name) for name in fields})
    return time.isoformat() if time else None
