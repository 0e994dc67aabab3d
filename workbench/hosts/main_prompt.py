"""Which of a repository's prompts is the main one. Files and strings are held to the same evidence."""

import math
import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from workbench.files.entry_names import split_entry
from workbench.hosts import name_words as vocabulary
from workbench.hosts.name_words import COMMON_WORDS, words_of
from workbench.hosts.product import Product
from workbench.hosts.string_voice import StringVoice

_CLEAR_LEAD = 7  # points; with less, the order is a guess
_CLOSE = 16  # points behind the first, within which a prompt is offered beside it
_FEW_WORDS = 40  # characters
_MOST_CONTENDERS = 4
# What one such word is worth in the prompt's own name, in its file's, and in a folder's. Only the best place counts.
_WORD_POINTS = (
    (vocabulary.SYSTEM_WORDS, (22, 16, 10)),
    (vocabulary.PROMPT_WORDS, (5, 5, 5)),
    (vocabulary.LEADING_WORDS, (9, 9, 2)),
    (vocabulary.AGENT_WORDS, (6, 6, 4)),
    (vocabulary.CHORE_WORDS, (-18, -14, -10)),
)
_OTHER_WORD_POINTS = (-3.5, -3, -1.5)  # the more a name tells apart, the more special its prompt


@dataclass(frozen=True)
class Evidence:
    size: int  # in characters, with what it embeds or includes
    voice: StringVoice
    is_sent: bool = False  # code passes it as a system message, or loads it by name
    users: int = 0  # the other files that name it or its module
    parts: int = 0  # the prompts that it embeds or includes
    is_part: bool = False  # another prompt embeds or includes it
    is_local: bool = False  # it is written where it is used
    is_optional: bool = False  # a skill or rule, which joins some other prompt


def points_of(prompts: Mapping[str, Evidence], product: Product) -> dict[str, float]:
    variants = _variants(prompts)
    originals = set(variants.values())
    points = {}
    for entry, evidence in prompts.items():
        points[entry] = _name_points(entry, product) + _text_points(evidence)
        points[entry] += 4 * (entry in originals) - 8 * (entry in variants)
        points[entry] += 10 * (evidence.voice.name in product.name)  # it gives the model the product's name
    return points


def _text_points(evidence: Evidence) -> float:
    voice = evidence.voice
    points = 2.5 * math.log2(min(max(evidence.size, 100), 6000) / 100)
    points += 5 * voice.gives_role + 3 * voice.addresses + 0.6 * min(voice.orders, 5)
    points += 4 * evidence.is_sent + 3 * math.log2(1 + min(evidence.users, 7)) + 3 * min(evidence.parts, 4)
    # A label or a scrap, whatever it is called.
    points -= 15 * (evidence.size < _FEW_WORDS and not evidence.parts)
    # What is sent and widely used beats what one script sends.
    points += 4 * (evidence.is_sent and evidence.users > 2)
    return points - 12 * evidence.is_part - 6 * evidence.is_local - 25 * evidence.is_optional


def _name_points(entry: str, product: Product) -> float:
    path, key = split_entry(entry)
    folders, stem = path.split("/")[:-1], _stem(path)
    # In `prompts/review/system.md` the folder is the prompt's subject, as a file's name is that of its strings.
    subject = words_of(stem) if key else words_of(folders.pop()) if folders and _is_common(stem) else ()
    places = [set(words_of(key or stem)), set(subject), {word for folder in folders for word in words_of(folder)}]
    if not key and not COMMON_WORDS.issuperset(subject):
        places[1] -= COMMON_WORDS  # `improve_prompt/` is about prompts, and no more of one than its neighbours
    points = 0.0
    for words, worth in _WORD_POINTS:
        points += next((each for place, each in zip(places, worth, strict=True) if place & words), 0)

    topic = [word for word in subject or words_of(stem) if word not in COMMON_WORDS | product.name]
    mentions = product.mentions(topic)
    if len(topic) > 1 and mentions > 2:
        # Several words don't get into a README in a row by chance: this is a feature, whatever they suggest.
        points += 3 * math.log2(min(mentions, 32)) + 14 * bool(places[1] & vocabulary.CHORE_WORDS)
    # A name without a topic is that of the whole product's prompt.
    points += min(math.log2(1 + mentions), 3) + min(1.5 * math.log2(1 + product.namesakes(topic)), 4) if topic else 5
    points += 4 * bool(places[0] & vocabulary.SYSTEM_WORDS and places[0] <= COMMON_WORDS)
    seen = set(COMMON_WORDS | product.name)
    for place, each in zip(places, _OTHER_WORD_POINTS, strict=True):
        points += each * min(len(place - seen), 4)
        seen |= place

    is_its_own = places[0] & product.name or (places[1] & product.name and not topic)
    points += 8 * bool(is_its_own) + 6 * bool(places[2] & product.name)
    points += 6 * bool(places[2] & vocabulary.PROMPT_WORDS or (key and places[1] & vocabulary.PROMPT_WORDS))
    beside = (places[2] | places[1] & vocabulary.TRIAL_WORDS) - product.name
    return points - 16 * bool(beside & vocabulary.SIDE_WORDS) - 0.5 * path.count("/")


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _is_common(name: str) -> bool:
    return COMMON_WORDS.issuperset(words_of(name))


def _variants(entries: Collection[str]) -> dict[str, str]:
    """Each entry whose name extends another's, as `system_short.md` does `system.md`, with that other."""
    names = {entry: _lineage(entry) for entry in entries}
    named = {name: entry for entry, name in reversed(names.items())}
    variants = {}
    for entry, (folder, stem, key) in names.items():
        shorter = [(folder, stem[:end], key) for end in range(1, len(stem))]
        shorter += [(folder, stem, key[:end]) for end in range(2, len(key))]
        if original := next(filter(None, map(named.get, reversed(shorter))), None):
            variants[entry] = original
    return variants


def _lineage(entry: str) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    path, key = split_entry(entry)
    folder, stem = posixpath.basename(posixpath.dirname(path)), _stem(path)
    if not key and _is_common(stem) and not _is_common(folder) and len(words_of(stem)) == 1:
        folder, stem = stem, folder
    return folder, words_of(stem), words_of(key)


def best_first(points: Mapping[str, float]) -> list[str]:
    """A file's second string is seldom the answer where its first isn't, so the other files get their turn."""
    ranked = sorted(points, key=lambda entry: -points[entry])
    before: Counter[str] = Counter()
    spread = {}
    for entry in ranked:
        path = split_entry(entry)[0]
        spread[entry] = points[entry] - 4 * min(before[path], 2)
        before[path] += 1
    return sorted(ranked, key=lambda entry: -spread[entry])


def contenders(prompts: Iterable[str], points: Mapping[str, float]) -> list[str]:
    """The best few where the first doesn't stand out; otherwise none."""
    best = [entry for entry in prompts if entry in points][:_MOST_CONTENDERS]
    close = [entry for entry in best if points[best[0]] - points[entry] < _CLOSE]
    return close if any(points[best[0]] - points[entry] < _CLEAR_LEAD for entry in best[1:]) else []
