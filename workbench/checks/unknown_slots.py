"""Names that nothing sets and that look like a misspelling of one that is known."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from rapidfuzz.distance import DamerauLevenshtein

from workbench.checks.places import Hit, Replacement, about, in_file
from workbench.errors import suggestion
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.project import MANIFEST
from workbench.templating.source import Source

_LEAST_USES = 2


def value_names(values: Mapping[str, Any], depth: int = 2) -> Iterator[str]:
    """The names that these values set, with the dotted names inside their mappings."""
    for name, value in values.items():
        yield from (str(name), str(name).partition(".")[0])
        if isinstance(value, Mapping) and depth:
            yield from (f"{name}.{inner}" for inner in value_names(value, depth - 1))


def unknown_slots(sources: Collection[Source], known: Collection[str]) -> Iterator[Finding]:
    """`known` names are set or declared. A name that several tags use vouches for itself, against one used once."""
    tags = {(source.path, use.site, use.path[0]) for source in sources for use in source.outline.uses}
    uses = Counter(name for _, _, name in tags)
    usual = [name for name, count in uses.items() if count >= _LEAST_USES]
    defined = {name for source in sources for name in source.outline.defines}
    likely: dict[str, str | None] = {}
    for source in sources:
        for site, name in dict.fromkeys((use.site, _first_unknown(use.name, known)) for use in source.outline.uses):
            if not name or name in defined:
                continue
            if name not in likely:
                candidates = [*known, *usual] if uses[name] == 1 else list(known)
                likely[name] = _nearest(name, candidates, uses)
            if word := likely[name]:
                yield _finding(source, site, name, word)


def _first_unknown(name: str, known: Collection[str]) -> str:
    parts = name.split(".")
    return next((part for n in range(len(parts)) if (part := ".".join(parts[: n + 1])) not in known), "")


def _nearest(name: str, candidates: Iterable[str], used: Collection[str]) -> str | None:
    owner, _, word = name.rpartition(".")
    scored = []
    for candidate in candidates:
        other_owner, _, other = candidate.rpartition(".")
        if other_owner != owner or other == word or (candidate in used and _are_siblings(word, other)):
            continue
        allowed = 0 if max(len(word), len(other)) < 4 else 1 if len(other) < 10 else 2
        distance = DamerauLevenshtein.distance(_folded(word), _folded(other), score_cutoff=allowed)
        if distance <= allowed:
            scored.append((distance, candidate))
    return min(scored)[1] if scored else None


def _folded(word: str) -> str:
    return word.replace("_", "").casefold()


def _are_siblings(one: str, other: str) -> bool:
    """Templates that use both `tool` and `tools`, `step1` and `step2`, or `bos_token` and `eos_token` mean both."""
    if one.rstrip("s0123456789") == other.rstrip("s0123456789"):
        return True
    differing = set(one.split("_")) ^ set(other.split("_"))
    return "_" in one and len(differing) == 2 and len(one) == len(other) and max(map(len, differing)) <= 3


def _finding(source: Source, site: int, name: str, likely: str) -> Finding:
    tag = source.tag(site)
    spelled = list(re.compile(rf"(?<![\w.'\"]){re.escape(name)}(?!\w)").finditer(source.text, tag.start, tag.end))
    start, end = spelled[0].span() if spelled else (tag.start, tag.end)
    hit = Hit(
        "unknown-slot",
        start,
        end,
        tr("Nothing sets {name}. Did you mean {likely}?", name=name, likely=likely),
        tr("Correct the name, or declare it under slots in the manifest."),
        Replacement(tr("Change to {name}", name=likely), likely) if len(spelled) == 1 else None,
    )
    return in_file(hit, source.path, source.text)


def misspelt_persona_slot(sources: Iterable[Source], name: str) -> Iterator[Finding]:
    used = sorted({".".join(map(str, use.path)) for source in sources for use in source.outline.uses})
    if name not in used and (alike := [each for each in used if _as_typed(each) == _as_typed(name)]):
        message = tr("No template prints {name}, so the persona is left out.", name=name)
        yield about("unknown-slot", message, suggestion(alike[0], alike), MANIFEST)


def _as_typed(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip(" .")
