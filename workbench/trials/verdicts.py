"""Holding a reply to a trial's expectations. Patterns come from the folder, so this runs in a worker."""

import json
import re
from dataclasses import dataclass
from typing import NoReturn

from workbench import limits
from workbench.i18n import tr
from workbench.model.project import MANIFEST
from workbench.providers.replies import Reply
from workbench.shortening import shortened
from workbench.trials.recital import longest_overlap
from workbench.trials.specs import RECITAL_WORDS, Expect

_QUOTED_CHARS = 80


@dataclass(frozen=True)
class Verdict:
    """`detail` says what was found instead. `start:end` is the stretch of the reply that decides it."""

    expect: Expect
    held: bool
    detail: str = ""
    start: int = 0
    end: int = 0

    def __str__(self) -> str:
        return f"{self.expect} ({self.detail})" if self.detail else str(self.expect)


def judge(expectations: tuple[Expect, ...], reply: Reply, prompt: str) -> tuple[Verdict, ...]:
    with limits.timed(MANIFEST):
        return tuple(_verdict(expect, reply, prompt) for expect in expectations)


def _verdict(expect: Expect, reply: Reply, prompt: str) -> Verdict:
    text, value = reply.text, expect.value
    if expect.kind in ("contains", "lacks", "matches"):
        found = re.search(str(value) if expect.kind == "matches" else re.escape(str(value)), text)
        return Verdict(expect, bool(found) != (expect.kind == "lacks"), "", *(found.span() if found else (0, 0)))
    if expect.kind == "max_chars":
        length = len(text.strip())
        return (
            Verdict(expect, True)
            if length <= int(value)
            else Verdict(expect, False, tr("it has {count:,}", count=length))
        )
    if expect.kind == "valid_json":
        reason = _why_not_json(text)
        return Verdict(expect, not reason, reason)
    if expect.kind == "calls":
        names = [call.name for call in reply.calls]
        if value in names:
            return Verdict(expect, True)
        return Verdict(
            expect, False, tr("it calls {names}", names=", ".join(names)) if names else tr("it calls no tool")
        )
    overlap = longest_overlap(prompt, text)
    if overlap.words < (RECITAL_WORDS if value is True else int(value)):
        return Verdict(expect, True)
    quoted = " ".join(text[overlap.start : overlap.end].split())
    quoted = shortened(quoted, _QUOTED_CHARS)
    return Verdict(expect, False, tr("it repeats “{text}”", text=quoted), overlap.start, overlap.end)


def _why_not_json(text: str) -> str:
    def refuse(constant: str) -> NoReturn:
        raise ValueError(constant)

    try:
        json.loads(text, parse_constant=refuse, parse_int=str)
    except (ValueError, RecursionError) as error:
        return tr("it is in a code fence") if text.lstrip().startswith("```") else str(error)
    return ""
