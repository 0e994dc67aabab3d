"""Agents that a data file defines: mappings with a role and a goal, or with a name and instructions."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from workbench.errors import WorkbenchError
from workbench.files.entry_names import split_entry
from workbench.files.headers import data_format, fields_in
from workbench.files.tree import Tree

_CHARACTER = ("backstory", "goal", "persona", "personality")
_INSTRUCTIONS = ("instructions", "instruction", "developerinstructions", "systemprompt", "systemmessage", "system")
_TEXTS = (*_INSTRUCTIONS, *_CHARACTER, "role")  # the one that says most first
_NAMES = ("displayname", "name", "role", "title")
_DEEPEST = 3


class AgentRecord(NamedTuple):
    keys: tuple[str | int, ...]  # empty for an agent that is the whole file
    name: str
    fields: Mapping[str, Any]

    @property
    def texts(self) -> list[str]:
        """The fields that a model reads, the one that says most first."""
        found = [key for key, value in self.fields.items() if _plain(key) in _TEXTS and isinstance(value, str)]
        return sorted(found, key=lambda key: _TEXTS.index(_plain(key)))

    @property
    def description(self) -> str:
        values = (self.fields.get(key) for key in ("description", "role", "goal", *self.texts))
        return next((" ".join(value.split()) for value in values if isinstance(value, str) and value != self.name), "")

    def key_of(self, field: str) -> str:
        return ".".join(map(str, (*self.keys, field)))


@lru_cache(maxsize=256)
def agents_in(path: str, text: str) -> list[AgentRecord]:
    """Raises `WorkbenchError` for a file that doesn't parse."""
    header = fields_in(text, path) if data_format(path) else None
    return list(_records((), header.fields)) if header else []


def agent_files(tree: Tree, entries: Iterable[str]) -> tuple[str, ...]:
    """The files of those entries that are an agent's text."""
    strings = map(split_entry, entries)
    likely = (file for file, key in strings if data_format(file) and _plain(key.rpartition(".")[2]) in _TEXTS)
    return tuple(path for path in dict.fromkeys(likely) if agent_texts(tree, path))


def agent_texts(tree: Tree, path: str) -> list[str]:
    """As entries: what a model reads of each agent in a file."""
    try:
        agents = agents_in(path, tree.text(path) or "")
    except WorkbenchError:
        return []
    return [f"{path}#{agent.key_of(field)}" for agent in agents for field in agent.texts]


def _plain(key: object) -> str:
    return str(key).lower().replace("_", "").replace("-", "")


def _records(keys: tuple[str | int, ...], value: Any) -> Iterator[AgentRecord]:
    if isinstance(value, Mapping):
        texts = {_plain(key): part for key, part in value.items() if isinstance(part, str)}
        is_introduced = any(key in texts for key in (*_NAMES, "description", "model"))
        if is_introduced and any(key in texts for key in (*_CHARACTER, *_INSTRUCTIONS)):
            own = keys[-1] if keys and isinstance(keys[-1], str) and "name" not in texts else ""
            name = own or next((texts[key] for key in _NAMES if key in texts), "")
            yield AgentRecord(keys, " ".join(name.split()), {str(key): part for key, part in value.items()})
            return
    if len(keys) < _DEEPEST and isinstance(value, Mapping | list):
        for key, part in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _records((*keys, key), part)
