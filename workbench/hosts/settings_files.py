"""A host's settings, which lie in several files of which the later override the earlier."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from workbench.errors import FileError, WorkbenchError
from workbench.files.headers import fields_in
from workbench.hosts.stack_files import StackFiles
from workbench.i18n import tr
from workbench.model.values import lookup

T = TypeVar("T")


@dataclass
class HostSettings:
    """Keys are dotted. A value of the wrong type counts as absent."""

    files: dict[str, Mapping[str, Any]] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)  # a file that is passed over → why

    def get(self, key: str, default: T) -> T:
        values = (lookup(settings, key) for settings in reversed(self.files.values()))
        return next((value for value in values if type(value) is type(default)), default)

    def last_texts(self, key: str) -> list[str] | None:
        """Of the last file that sets it, as one text or a list."""
        values = (lookup(settings, key) for settings in reversed(self.files.values()))
        return next((_texts(value) for value in values if isinstance(value, str | list)), None)

    def all_texts(self, key: str) -> list[str]:
        """Of a list that every file adds to."""
        return [text for settings in self.files.values() for text in _texts(lookup(settings, key))]

    def table(self, key: str) -> dict[str, Any]:
        """Of a mapping that every file adds to."""
        tables = (lookup(settings, key) for settings in self.files.values())
        return {name: value for table in tables if isinstance(table, Mapping) for name, value in table.items()}


def read_settings(files: StackFiles, paths: Iterable[str], *, json5: bool = False) -> HostSettings:
    """Each file's ending gives its format, unless the host reads `json5`."""
    settings = HostSettings()
    for path in filter(files.exists, dict.fromkeys(paths)):
        try:
            settings.files[path] = _fields(files.read(path).text, path, json5)
        except WorkbenchError as error:
            settings.faults[path] = error.cause
    return settings


@lru_cache(maxsize=32)
def _fields(text: str, path: str, json5: bool) -> Mapping[str, Any]:
    if not (json5 or text.strip()):
        return {}
    if not json5:
        return header.fields if (header := fields_in(text, path)) else {}
    if isinstance(fields := load_json5(text), Mapping):
        return fields
    # The parser's message may quote the file, which may hold keys.
    raise FileError(tr("This isn't valid JSON5."), tr("Edit it in the source."), file=path)


@lru_cache(maxsize=256)
def load_json5(text: str) -> Any:
    """None if it is invalid. Most such texts are plain JSON, which is read far faster."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        import json5

    try:
        return json5.loads(text)
    except (ValueError, RecursionError):
        return None


def _texts(value: object) -> list[str]:
    return [item.strip() for item in (value if isinstance(value, list) else [value]) if isinstance(item, str) and item]
