"""Which strings of one container may be prompts, going by their names, their words and where they stand."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from workbench import limits
from workbench.containers.expressions import Reference, leaves
from workbench.containers.segments import HOLE
from workbench.containers.strings import ContainedString, strings_in
from workbench.files.tree import Tree
from workbench.hosts import name_words as vocabulary
from workbench.hosts.file_kinds import PROMPT_FOLDER
from workbench.hosts.file_places import is_catalogue
from workbench.hosts.name_words import words_of
from workbench.hosts.string_voice import StringVoice, voice_of_string

PROMPT_WEIGHT = 5
ENTRY_WEIGHT = 3  # worth offering, though it isn't counted as a prompt
SENT_WEIGHT = 6  # what it adds that code passes the string as a system message
_PROMPT_FILE_WEIGHT = 2
_SHORTEST = 6
_PART_SIZE = 10  # what each hole adds to the size of a string that only joins others
MOST_OF_A_FILE = 150  # more prompts than these are a data set
# These calls show their text to people, or give it to a database.
_NOT_TO_A_MODEL = re.compile(
    r"(^|\.)(_?log(ger|ging)?\.\w+|console\.\w+|warn(ing)?|r?p?print\w*|s?echo|input|confirm|ask|t|_|gettext|toast\.\w+"
    r"|\w*(Error|Exception)|add_argument|[Oo]ption|Argument|execute\w*|Field|describe)$|^(click|typer|inquirer|st)\."
)
# Each with the keys of which one must stand beside it.
_AGENT_FIELDS = {
    "backstory": ("role", "goal"),
    "role": ("backstory",),
    "goal": ("backstory",),
    "instructions": ("model", "role"),
    "instruction": ("model", "role"),
}
_FORMS = {"content", "text", "value", "template", "message", "default", "part", "en", "zh", "cn"}


class Candidate(NamedTuple):
    key: str
    name: str  # by which other code would refer to it
    weight: int  # of the evidence that it is a prompt
    size: int
    voice: StringVoice
    is_local: bool  # it is written where it is used, and so has no name of its own
    is_system: bool  # the call or the record that it stands in says so
    embeds: tuple[str, ...]

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> "Candidate":
        key, name, weight, size, voice, is_local, is_system, embeds = row
        return cls(str(key), str(name), int(weight), int(size), StringVoice(*voice), is_local, is_system, tuple(embeds))


def is_data_set(candidates: Sequence[Candidate]) -> bool:
    return sum(each.weight >= PROMPT_WEIGHT for each in candidates) > MOST_OF_A_FILE


def candidates_in(tree: Tree, path: str) -> tuple[Candidate, ...]:
    """With the constants that would be prompts if other code sent them."""
    with limits.timed(path):
        strings = [each for each in strings_in(path, tree.text(path) or "") if each.definition.place != "docstring"]
    found = [each for string in strings if len(string.text) >= _SHORTEST and (each := _judge(string, path))]
    is_prompt_file = _is_mostly_prompts(found, strings)
    if is_catalogue(path) and not is_prompt_file:
        return ()
    if is_prompt_file and not PROMPT_FOLDER.search(path):
        found = [each._replace(weight=each.weight + _PROMPT_FILE_WEIGHT) for each in found]
    found = list({each.key: each for each in (*found, *_fields_of_agents(strings, found))}.values())
    return tuple(each for each in found if each.weight + SENT_WEIGHT * _could_be_sent(each) >= ENTRY_WEIGHT)


def _could_be_sent(candidate: Candidate) -> bool:
    return bool(candidate.name) and candidate.voice.is_prose


def _is_mostly_prompts(found: Sequence[Candidate], strings: Sequence[ContainedString]) -> bool:
    """Such a file is one of prompts, even among translations. An interface has a stray one at most."""
    spoken = [each.size for each in found if each.voice.addresses or each.voice.orders > 1]
    return len(spoken) > 2 and 4 * sum(spoken) > sum(len(string.text) for string in strings)


def _fields_of_agents(strings: Sequence[ContainedString], found: Sequence[Candidate]) -> Iterator[Candidate]:
    """A record of a data file that defines an agent gives prompts however short they are."""
    values = {string.key: string.text for string in strings if string.definition.place == "value" and string.text}
    weights = {each.key: each.weight for each in found}
    for key, text in values.items():
        name = key.rpartition(".")[2]
        record = key.removesuffix(name)
        if name in _AGENT_FIELDS and any(record + other in values for other in _AGENT_FIELDS[name]):
            least = ENTRY_WEIGHT if name in ("role", "goal") else PROMPT_WEIGHT
            if weights.get(key, 0) < least:
                yield Candidate(key, "", least, len(text), voice_of_string(text), False, False, ())


def _judge(string: ContainedString, path: str) -> Candidate | None:
    definition, text = string.definition, string.text
    # A Chinese character says as much as three letters, and takes as many bytes.
    size = len(text.replace(HOLE, "").encode(errors="replace"))
    has_words = " " in text.strip() or "\n" in text.strip() or size > len(text)
    embeds = [leaf.name.rpartition(".")[2] for leaf in leaves(definition.expression) if isinstance(leaf, Reference)]
    is_joined = sum(name.isupper() for name in embeds) > 1 or text.count(HOLE) > max(5, size / 8)
    if not (has_words or is_joined) or _NOT_TO_A_MODEL.search(definition.callee):
        return None

    own, outer = _names_of(string.key)
    is_system = definition.role in ("system", "developer") or "system" in words_of(definition.callee)
    if own == ("chat", "template"):
        weight = 10
    elif own and own[-1] in vocabulary.PEOPLE_WORDS and not definition.role:
        weight = -3
    else:
        weight = 7 if is_system else 3 if definition.role else _name_weight(own, outer)
        weight = max(
            weight, 4 * ("prompt" in words_of(definition.callee) and "template" in words_of(definition.callee))
        )
    if weight <= 0 and size < 25:
        return None
    voice = voice_of_string(text)
    if voice.is_foreign:
        return None
    weight += 3 if voice.gives_role else 2 * voice.addresses
    weight += min(voice.orders, 3) + (size >= 200) + _PROMPT_FILE_WEIGHT * bool(PROMPT_FOLDER.search(path))
    if not is_joined:
        weight -= 2 * (not voice.is_prose) + (size < 60 and not voice.gives_role) + (size < 25)
    else:
        size += _PART_SIZE * text.count(HOLE)
    name = definition.name if definition.place in ("constant", "attribute", "return", "local") else ""
    is_local = definition.place in ("local", "argument", "other")
    return Candidate(string.key, name, weight, size, voice, is_local, is_system, tuple(dict.fromkeys(embeds)))


def _names_of(key: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The words of the last step that says anything, and of the steps before it."""
    steps = [words for step in key.split(".") if (words := words_of(step))]
    while len(steps) > 1 and _FORMS.issuperset(steps[-1]):
        steps.pop()
    return steps[-1] if steps else (), tuple(word for step in steps[:-1] for word in step)


def _name_weight(own: tuple[str, ...], outer: tuple[str, ...]) -> int:
    words = set(own)
    says_prompt = not words.isdisjoint(vocabulary.PROMPT_WORDS)
    says_form = not words.isdisjoint(("message", "msg", "template", "tmpl"))
    if words & vocabulary.SYSTEM_WORDS and (says_prompt or says_form):
        return 7
    if words and words <= vocabulary.SYSTEM_WORDS | vocabulary.LEADING_WORDS and words & vocabulary.SYSTEM_WORDS:
        return 4
    if says_prompt:
        return 4 if "prompt" in words else 3
    in_prompts = not vocabulary.PROMPT_WORDS.isdisjoint(outer)
    return in_prompts + ("template" in words or "role" in words) + ("template" in words and "template" in outer)
