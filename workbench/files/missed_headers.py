"""A header that its author wrote and a host doesn't find: it isn't first, or a fence is missing or misspelt."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from workbench.errors import FileError
from workbench.files.headers import KEY_LINE, USUAL_KEYS, header_fields, read_header
from workbench.files.lines import line_at, line_end
from workbench.i18n import mark, tr

Slip = Literal["text above", "space above", "code fence", "unopened", "unclosed", "fence", "second"]

_WORDS: dict[Slip, tuple[str, str]] = {
    "text above": (mark("The header must come first, or hosts read it as text."), mark("Move this below the header.")),
    "space above": (
        mark("The header must come first, or hosts read it as text."),
        mark("Remove the blank space before it."),
    ),
    "code fence": (
        mark("The header is inside a code fence, so hosts read it as text."),
        mark("Remove the code fence, and put the header between two lines of ---."),
    ),
    "unopened": (mark("This header has no opening ---, so hosts read it as text."), mark("Add that line above it.")),
    "unclosed": (mark("This header has no closing ---, so hosts can't read it."), mark("Add that line below it.")),
    "fence": (
        mark("A strict host finds a header only between lines of exactly three hyphens."),
        mark("Write --- on a line of its own."),
    ),
    "second": (
        mark("This is a second header. Hosts read the first, and send this one as text."),
        mark("Move its fields into the first, and delete it."),
    ),
}
_BLANK = r"[\s\u200b-\u200f\u2060\ufeff]"
# Editors turn hyphens into dashes, and Chinese input methods into full-width ones.
_FENCE = re.compile(r"[ \t]*(?:[-‐‑–—－]{2,}|[–—]|\.\.\.)[ \t]*$", re.MULTILINE)
_ABOVE = re.compile(
    rf"(?:{_BLANK}*+(?:<!--(?:(?!-->).)*+-->|\{{#(?:(?!#\}}).)*+#\}}|(?!```|[-‐‑–—－])[^\n]++)){{0,3}}?{_BLANK}*+"
    r"(?P<fence>[-‐‑–—－]{2,}|[–—])[ \t]*\n(?=\n*[^\W\d][\w-]*[:：])",
    re.DOTALL,
)
_CODE_FENCE = re.compile(r"\s*(?P<ticks>`{3,})[\w-]*[ \t]*\n(?=---[ \t]*\n|name:|description:)")
_JOINED = re.compile(r"---[ \t]*(?=[^\W\d][\w-]*:)")
# Past this much text, a block between two rules is an example.
_FURTHEST = 2000


class MissedHeader(NamedTuple):
    """`start:end` is where it goes wrong. `mended` is the text with this slip mended, if that takes no guess."""

    slip: Slip
    start: int
    end: int
    mended: str | None

    def error(self, text: str, file: str = "") -> FileError:
        cause, remedy = _WORDS[self.slip]
        return FileError(tr(cause), tr(remedy), file=file, line=line_at(text, self.start), rule="header-invalid")


@lru_cache(maxsize=64)
def missed_header(text: str) -> MissedHeader | None:
    return next(_slips(text), None)


def with_header_found(text: str) -> str | None:
    """The text with its header where hosts find it. None if that takes a guess."""
    mended: str | None = text
    # Each slip occurs once, except that both fences may be misspelt.
    for _ in range(len(_WORDS) + 1):
        if mended is None or (missed := missed_header(mended)) is None:
            return mended
        mended = missed.mended
    return None


def _slips(text: str) -> Iterator[MissedHeader]:
    header = read_header(text)
    if header and text.startswith("\n") and header.fields and header.syntax != "json":
        yield MissedHeader("space above", 0, 1, text.lstrip("\n"))
    elif header:
        for start in (0, header.end) if header.syntax == "yaml" and header.fields else ():
            if text[start : line_end(text, start)].rstrip() != "---":
                yield _respelled(text, start)
        body = len(text) - len(text[header.body_start :].lstrip("\n"))
        below = with_header_found(text[body:]) if text.startswith("<!--", body) else text[body:]
        if not USUAL_KEYS.isdisjoint(header_fields(below or "")):
            yield MissedHeader("second", body, line_end(text, body), None)
    elif text.startswith("+++\n") and re.match(r"[\w-]+ *=", text[4:100]):
        yield MissedHeader("unclosed", 0, 3, None)
    elif code := _CODE_FENCE.match(text):
        yield from _in_code_fence(text, code)
    elif (joined := _JOINED.match(text)) and _fields_end(text, joined.end()):
        yield MissedHeader("fence", 0, 3, "---\n" + text[joined.end() :])
    elif (end := _fields_end(text, 0)) and _FENCE.match(text, end):
        yield MissedHeader("unopened", 0, line_end(text, 0), "---\n" + text)
    elif above := _ABOVE.match(text, 0, _FURTHEST):
        yield from _fenced(text, above.start("fence"), above.end())


def _fenced(text: str, opening: int, start: int) -> Iterator[MissedHeader]:
    """Fields start at `start`, below something like a fence at `opening`."""
    above = re.sub(rf"\A{_BLANK}+|{_BLANK}+\Z", "", text[:opening])
    header = read_header(text[opening:])
    end = _fields_end(text, start)
    if above and header and not USUAL_KEYS.isdisjoint(header.fields):
        head, body = text[opening : opening + header.body_start], text[opening + header.body_start :]
        mended = head.removesuffix("\n") + "\n" + above + "\n" + body
        yield MissedHeader("text above", text.index(above), text.index(above) + len(above), mended)
    elif above or not (end or header):
        return
    elif opening:
        yield MissedHeader("space above", 0, opening, text[opening:])
    elif text[: start - 1].rstrip() != "---":
        yield _respelled(text, 0)
    elif _FENCE.match(text, end):
        yield _respelled(text, end)
    elif glued := re.compile(r"[ \t]*(---)[ \t]*\n?\Z").search(text, start, end):
        mended = text[: glued.start()] + "\n" + text[glued.start(1) :]
        yield MissedHeader("fence", *glued.span(1), mended)
    elif glued := re.compile(r"---[ \t]*(?=[^\s-])").match(text, end):
        yield MissedHeader("fence", end, end + 3, text[:end] + "---\n" + text[glued.end() :])
    else:
        closed = text[:end].removesuffix("\n") + "\n---\n" + text[end:]
        # Text straight below the last field may be a part of its value.
        apart = text[end : end + 1] in ("", "\n", "#")
        yield MissedHeader("unclosed", 0, 3, closed if apart else None)


def _respelled(text: str, start: int) -> MissedHeader:
    end = line_end(text, start)
    return MissedHeader("fence", start, end, text[:start] + "---" + text[end:])


def _in_code_fence(text: str, code: re.Match[str]) -> Iterator[MissedHeader]:
    inner = text[code.end() :]
    if not _fields_end(inner, line_end(inner, 0) + 1 if inner.startswith("---") else 0):
        return
    header, closing = read_header(inner), re.compile(rf"^{code['ticks']}[ \t]*$\n?", re.MULTILINE)
    last = closing.match(inner, header.body_start) if header else None
    if header and not last:
        # The fence may stand round the whole file, whose own fences then come in pairs.
        fences = re.findall(rf"^[ \t]*{code['ticks']}", inner, re.MULTILINE)
        last = closing.match(inner, inner.rstrip().rfind("\n") + 1) if len(fences) % 2 else None
    mended = inner[: last.start()] + inner[last.end() :] if last else None
    yield MissedHeader("code fence", code.start("ticks"), code.end() - 1, mended)


def _fields_end(text: str, start: int) -> int:
    """Where the `key: value` lines from `start` end, with what is indented below them. 0 if no key is a usual one."""
    end = position = start
    usual = apart = False
    while position < len(text):
        line = text[position : line_end(text, position)]
        position = min(position + len(line) + 1, len(text))
        key = KEY_LINE.match(line)
        if not line.strip() or line.startswith("#"):
            apart = True
        elif _FENCE.match(line):
            end = position - len(line) - text[:position].endswith("\n")
            break
        elif key and (not apart or key[1] in USUAL_KEYS or end == start):
            end, usual, apart = position, usual or key[1] in USUAL_KEYS, False
        elif line[0] in " \t" or (line.startswith("- ") and end > start and not apart):
            end, apart = position, False
        else:
            break
    return end if usual else 0
