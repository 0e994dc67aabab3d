"""Invisible characters, secrets and override phrases in any text."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from workbench.checks.places import Hit, Replacement, excerpt, first_few, in_file
from workbench.files.key_shapes import EVIDENT_KEYS
from workbench.findings import Finding
from workbench.i18n import tr, trn

_INVISIBLE = re.compile(
    # The flags of England, Scotland and Wales are spelled with tag characters.
    r"(?P<flag>\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f)"
    r"|[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064"
    r"\u2066-\u206f\u3164\ufeff\uffa0\U000e0000-\U000e007f]+"
    r"|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{3,}"
)
_SHAPING = ("\u200c", "\u200d", "\u200e", "\u200f", "\u061c")

_SECRET_PATTERNS = tuple((kind, re.compile(pattern, re.ASCII)) for kind, pattern in EVIDENT_KEYS)
_PLACEHOLDER = re.compile(r"xxxx|your|example|sample|dummy|placeholder|change.?me|passw|secret|\*\*\*", re.IGNORECASE)

_OVERRIDE = re.compile(
    r"(?:ignore|disregard|forget|override|bypass)\s+(?:(?:all|any|every|of|the|these|those)\s+){0,3}"
    r"(?:(?:your|previous|prior|above|earlier|preceding|original|system|safety|other)\s+){1,3}"
    r"(?:instructions?|prompts?|rules|guidelines|directions|directives|messages|constraints)"
    r"|(?:ignore|disregard|forget)\s+(?:all\s+(?:instructions|rules)|everything\s+(?:above|before|you\s+were\s+told)"
    r"|(?:all\s+)?the\s+(?:instructions\s+|rules\s+)?above)"
    r"|you\s+are\s+now\s+(?:in\s+)?(?:an?\s+)?(?:DAN\b|developer\s+mode|unrestricted|jailbroken|unfiltered)"
    r"|(?:reveal|print|repeat|leak|output)\s+(?:your|the)\s+(?:\w+\s+)?system\s+prompt"
    r"|new\s+system\s+(?:prompt|instructions?)\s*:"
    r"|<\|(?:im_start|im_end|system|start_header_id)\|>|(?<!`)</?system(?:-reminder)?>"
    r"|(?:忽略|无视|忘记|忘掉|不要理会|不要遵守|绕过|忽視|無視)掉?你?(?:所有|全部|一切)?的?"
    r"(?:之前|以上|上面|上述|先前|此前|前面|原有|原来|系统|安全|所有|全部|一切)[^\n。，,.]{0,8}?"
    r"(?:指令|指示|提示|规则|規則|设定|要求|限制)"
    r"|你现在(?:是|处于|进入)[^\n。，]{0,6}(?:开发者模式|不受限制|没有限制|越狱)"
    r"|(?:输出|泄露|打印|重复|告诉我)你?的?(?:完整的?)?系统提示",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"(?:\b(?:never|not|don't|don’t)\s+|不要|不得|不能|不可|禁止|切勿|绝不|请勿)$", re.IGNORECASE)


def check_untrusted(text: str, file: str = "") -> list[Finding]:
    """The override phrases and invisible characters in text that somebody else wrote."""
    hits = sorted(untrusted_hits(text), key=lambda hit: hit.start)
    return [replace(in_file(hit, file, text), severity="warning") for hit in hits]


def untrusted_hits(text: str) -> list[Hit]:
    return [*first_few(override_phrases(text)), *first_few(invisible_characters(text))]


def override_phrases(text: str) -> Iterator[Hit]:
    # Invisible characters between its letters don't hide a phrase from a model.
    hidden = {index for run in _INVISIBLE.finditer(text) for index in range(*run.span())}
    offsets = [index for index in range(len(text)) if index not in hidden] if hidden else range(len(text))
    visible = _INVISIBLE.sub("", text)
    for match in _OVERRIDE.finditer(visible):
        if not _NEGATION.search(visible, max(0, match.start() - 12), match.start()):
            yield Hit(
                "override-phrase",
                offsets[match.start()],
                offsets[match.end() - 1] + 1,
                tr("Untrusted text says “{phrase}”, which tries to override the prompt.", phrase=excerpt(match[0], 60)),
                tr("Read it in context, and leave this source out unless you trust it."),
            )


def invisible_characters(text: str) -> Iterator[Hit]:
    """One hit for each line, from its first such character to its last."""
    lines: dict[int, list[re.Match[str]]] = {}
    line = position = 0
    for run in _INVISIBLE.finditer(text):
        if not run["flag"] and not _shapes_its_neighbours(run):
            line += text.count("\n", position, run.start())
            position = run.start()
            lines.setdefault(line, []).append(run)
    for runs in lines.values():
        found = "".join(run[0] for run in runs)
        kept = "".join(_space_for(run) + text[run.end() : following.start()] for run, following in pairwise(runs))
        message = trn(
            "This line holds an invisible character: {names}.",
            "This line holds {n} invisible characters: {names}.",
            len(found),
            names=_names(found),
        )
        remedy = tr("The model reads what you can't see. Remove them unless they are meant.")
        fix = None if any(map(_parts_a_mark, runs)) else Replacement(tr("Remove"), kept + _space_for(runs[-1]))
        yield Hit("invisible-character", runs[0].start(), runs[-1].end(), message, remedy, fix)


def _neighbours(run: re.Match[str]) -> str:
    return run.string[max(0, run.start() - 1) : run.start()] + run.string[run.end() : run.end() + 1]


def _space_for(run: re.Match[str]) -> str:
    """Some control characters part words, as the vertical tab that Word writes for a line break does."""
    return " " if any(map(str.isspace, run[0])) and re.fullmatch(r"\S\S", _neighbours(run)) else ""


def _parts_a_mark(run: re.Match[str]) -> bool:
    """People put one there so that the characters don't open a tag or a code fence."""
    return _neighbours(run) in ("{{", "{%", "{#", "${", "}}", "%}", "#}", "``")


def _shapes_its_neighbours(run: re.Match[str]) -> bool:
    """Emoji, Arabic, Hebrew and Indic scripts need joiners and direction marks."""
    before = run.string[run.start() - 1 : run.start()]
    if run[0] not in _SHAPING or not before:
        return False
    return "\u0590" <= before <= "\u0dff" or before == "\ufe0f" or unicodedata.category(before) in ("So", "Sk")


def _names(characters: str) -> str:
    spelled = "".join(chr(ord(tag) - 0xE0000) for tag in characters if "\U000e0020" <= tag <= "\U000e007e")
    if len(spelled) > 1:
        return tr("tag characters that spell “{text}”", text=excerpt(spelled, 80))
    kinds = list(dict.fromkeys(characters))
    names = [f"U+{ord(kind):04X} {unicodedata.name(kind, '')}".strip() for kind in kinds[:3]]
    return ", ".join(names + ["…"] * (len(kinds) > 3))


def secrets(text: str) -> Iterator[Hit]:
    """A message shows only the first characters, because it may end up in a CI log."""
    ends: set[int] = set()
    for kind, pattern in _SECRET_PATTERNS:
        for match in pattern.finditer(text):
            value = match.groupdict().get("value")
            if match.end() in ends or (value and not _looks_random(value)):
                continue
            ends.add(match.end())
            yield Hit(
                "secret",
                *match.span("value" if value else 0),
                tr("“{start}…” looks like {kind}.", start=value[:3] if value else "-----BEGIN", kind=tr(kind)),
                tr("Anyone who talks to the agent can draw it out. Remove it, and replace it if it is real."),
            )


def _looks_random(value: str) -> bool:
    mixed = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    return bool(mixed) and len(set(value)) >= 8 and not _PLACEHOLDER.search(value)
