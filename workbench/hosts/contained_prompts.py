"""The prompts inside a folder's code and data files, with what the rest of the code says about them."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from workbench.containers.strings import fault_in
from workbench.files.entry_names import CONTAINER_ENDINGS
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.hosts import name_words as vocabulary
from workbench.hosts.code_index import Facts, index_code
from workbench.hosts.code_scan import saved, shipped_code
from workbench.hosts.file_kinds import skill_folders
from workbench.hosts.main_prompt import Evidence
from workbench.hosts.name_words import words_of
from workbench.hosts.string_evidence import ENTRY_WEIGHT, MOST_OF_A_FILE, PROMPT_WEIGHT, SENT_WEIGHT, Candidate
from workbench.i18n import tr
from workbench.model.project import MANIFEST

UNSEARCHED_RULE = "unsearched"
_ENDINGS = tuple(f".{ending}" for ending in CONTAINER_ENDINGS)
_COMMON = vocabulary.PROMPT_WORDS | vocabulary.SYSTEM_WORDS | vocabulary.PLAIN_WORDS | {"user"}


class Contained(NamedTuple):
    file: str
    is_prompt: bool
    evidence: Evidence
    embedded_files: tuple[str, ...]  # the others that seem to hold its parts


def contained_prompts(tree: Tree) -> Mapping[str, Contained]:
    """By entry. They are those of the saved files, so that typing neither ranks again nor loses the open string."""
    return _contained_prompts(saved(tree))


def unsearched_files(tree: Tree) -> Iterator[Finding]:
    """Those with a sign of a prompt whose strings aren't all listed."""
    tree = saved(tree)
    remedy = tr("If it holds a prompt, add that to prompts in {file}, as path#key.", file=MANIFEST)
    for path, facts in _index_of(tree).items():
        if facts.gap == "large":
            yield Finding(
                UNSEARCHED_RULE, "hint", tr("This file is too large to be searched for prompts."), remedy, path
            )
        elif facts.gap == "many":
            cause = tr(
                "With more than {count} prompts, this file counts as data, and none is listed.", count=MOST_OF_A_FILE
            )
            yield Finding(UNSEARCHED_RULE, "hint", cause, remedy, path)
        elif facts.gap and (fault := fault_in(tree, path)):
            cause = tr("Prompts in this file may be missing from the list. {cause}", cause=fault.cause)
            yield replace(fault.finding, rule=UNSEARCHED_RULE, severity="warning", message=cause)


@lru_cache(maxsize=2)
def _contained_prompts(tree: Tree) -> dict[str, Contained]:
    return dict(_Code(_index_of(tree)).entries())


@lru_cache(maxsize=2)
def _index_of(tree: Tree) -> dict[str, Facts]:
    # A skill's scripts are tools that the model runs.
    skills = tuple(folder for folder in skill_folders(tree.paths()) if folder)
    paths = [path for path in shipped_code(tree) if path.endswith(_ENDINGS) and not path.startswith(skills)]
    return index_code(tree, paths)


class _Code:
    """Names are matched as they are spelled, without following imports."""

    def __init__(self, index: Mapping[str, Facts]) -> None:
        self._index = index
        self._sent = {name for facts in index.values() for name in facts.sends}
        self._users = Counter(name for facts in index.values() for name in facts.uses)
        self._homes: dict[str, list[str]] = {}
        for path, facts in index.items():
            for name in {each.name for each in facts.strings or () if each.name}:
                self._homes.setdefault(name, []).append(path)
        self._parts = {
            (home, name)
            for path, facts in index.items()
            for each in facts.strings or ()
            if each.weight >= PROMPT_WEIGHT
            for home, name in self._parts_of(path, each)
        }

    def entries(self) -> Iterator[tuple[str, Contained]]:
        for path, facts in self._index.items():
            for each in facts.strings or ():
                is_sent = each.is_system or self._is_sent(path, each.name)
                weight = each.weight + SENT_WEIGHT * (is_sent and not each.is_system)
                if weight >= ENTRY_WEIGHT:
                    yield f"{path}#{each.key}", self._contained(path, each, weight >= PROMPT_WEIGHT, is_sent)

    def _contained(self, path: str, each: Candidate, is_heavy: bool, is_sent: bool) -> Contained:
        parts, is_part = list(self._parts_of(path, each)), (path, each.name) in self._parts
        evidence = Evidence(
            each.size, each.voice, is_sent, self._users_of(path, each), len(parts), is_part, each.is_local
        )
        is_prompt = is_heavy and (is_sent or each.voice.gives_role or not is_part)
        return Contained(path, is_prompt, evidence, tuple(sorted({home for home, _ in parts} - {path})))

    def _is_sent(self, path: str, name: str) -> bool:
        is_unique = self._homes.get(name) == [path] and (name.isupper() or _is_telling(name))
        return name in self._index[path].sends or (is_unique and name in self._sent)

    def _parts_of(self, path: str, each: Candidate) -> Iterator[tuple[str, str]]:
        for name in each.embeds:
            homes = self._homes.get(name, [])
            if name != each.name and (path in homes or (len(homes) == 1 and name.isupper())):
                yield path if path in homes else homes[0], name

    def _users_of(self, path: str, each: Candidate) -> int:
        names = {each.name, each.key.partition(".")[0], posixpath.basename(path).partition(".")[0]}
        names.add(posixpath.basename(path))
        own = self._index[path].uses
        return max((self._users[name] - (name in own) for name in names if _is_telling(name)), default=0)


def _is_telling(name: str) -> bool:
    """Any file may have a `system_prompt` of its own."""
    return "." in name or not _COMMON.issuperset(words_of(name))
