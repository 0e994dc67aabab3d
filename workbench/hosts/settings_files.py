"""A host's JSON settings, which lie in several files of which the later override the earlier."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from workbench.errors import WorkbenchError
from workbench.files.yaml.loading import load_json
from workbench.hosts.stack_files import StackFiles
from workbench.model.values import lookup

T = TypeVar("T")

_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)


@dataclass
class HostSettings:
    """Keys are dotted. A value of the wrong type counts as absent."""

    files: list[Mapping[str, Any]] = field(default_factory=list)
    faults: dict[str, str] = field(default_factory=dict)  # a file that is passed over → why

    def get(self, key: str, default: T) -> T:
        values = (lookup(settings, key) for settings in reversed(self.files))
        return next((value for value in values if type(value) is type(default)), default)

    def last_texts(self, key: str) -> list[str] | None:
        """Of the last file that sets it, as one text or a list."""
        values = (lookup(settings, key) for settings in reversed(self.files))
        return next((_texts(value) for value in values if isinstance(value, str | list)), None)

    def all_texts(self, key: str) -> list[str]:
        """Of a list that every file adds to."""
        return [text for settings in self.files for text in _texts(lookup(settings, key))]

    def table(self, key: str) -> dict[str, Any]:
        """Of a mapping that every file adds to."""
        tables = (lookup(settings, key) for settings in self.files)
        return {name: value for table in tables if isinstance(table, Mapping) for name, value in table.items()}


def read_settings(files: StackFiles, paths: Iterable[str], *, comments: bool = False) -> HostSettings:
    settings = HostSettings()
    for path in filter(files.exists, dict.fromkeys(paths)):
        try:
            text = files.read(path).text
            data = load_json(_STRING_OR_COMMENT.sub(r"\1", text) if comments else text, path) if text.strip() else {}
        except WorkbenchError as error:
            settings.faults[path] = error.cause
        else:
            settings.files += [data] if isinstance(data, Mapping) else []
    return settings


def _texts(value: object) -> list[str]:
    return [item.strip() for item in (value if isinstance(value, list) else [value]) if isinstance(item, str) and item]
