"""Values as users type and save them, and as the window shows them."""

import json
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from workbench.errors import FileError, UsageError, suggestion
from workbench.files.disk import read_named_file
from workbench.i18n import tr
from workbench.model.project import Project
from workbench.templating.dialects import SWITCH_WORDS


def spell_mode_value(value: object) -> str:
    """As its toggle spells it. A manifest may list numbers and switches."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def check_mode_value(project: Project, name: str, value: object) -> None:
    """Raises `UsageError` if the name is a mode's, and that has no such value."""
    mode = next((mode for mode in project.modes if mode.name == project.aliases.get(name, name)), None)
    if mode and not mode.inferred and value is not None and (text := spell_mode_value(value)) not in mode.values:
        cause = tr("The mode {name} has no value {value}.", name=name, value=text)
        raise UsageError(cause, suggestion(text, mode.values))


def parse_value(project: Project, name: str, text: str) -> Any:
    """Text, unless the slot is known to take something else. Raises `UsageError`."""
    check_mode_value(project, name, text)
    slot, word = project.slot(name), text.strip().lower()
    if slot is None:
        return text
    if slot.type == "switch" and (word in SWITCH_WORDS or not word):
        return slot.on if SWITCH_WORDS.get(word) else slot.off
    if slot.type == "switch" and slot.declared:
        raise UsageError(
            tr("{name} is a switch, and can't be {value}.", name=name, value=text), tr("Use true or false.")
        )
    if slot.type == "number":
        for kind in (int, float):
            try:
                return kind(text)
            except ValueError:
                continue
        raise UsageError(
            tr("{name} is a number, and can't be {value}.", name=name, value=text), tr("Use digits, as in 12 or 0.5.")
        )
    if slot.type == "datetime" and slot.declared and word:
        try:
            datetime.fromisoformat(text.strip())
        except ValueError:
            cause = tr("{name} is a date, and can't be {value}.", name=name, value=text)
            raise UsageError(cause, tr("Write it as 2030-01-15 or 2030-01-15T09:30.")) from None
    if slot.type in ("list", "mapping") and word.startswith(("[", "{")):
        try:
            return _load_data(text)
        except FileError as error:
            raise UsageError(f"{name}: {error.cause}", error.remedy) from None
    return text


def load_values(path: Path) -> dict[str, Any]:
    """A JSON or YAML file of values. Raises `WorkbenchError`."""
    try:
        data = _load_data(read_named_file(path), str(path))
    except FileError as error:
        raise UsageError(error.cause, error.remedy, file=error.file, line=error.line) from None
    if not isinstance(data, dict | None):
        raise UsageError(tr("This file holds no mapping of values."), tr("Write each as name: value."), file=str(path))
    return {str(name): value for name, value in (data or {}).items()}


def lookup(values: Mapping[str, Any], name: str) -> Any:
    """The value of a dotted name, or None if it is unset."""
    found: Any = values
    for key in name.split("."):
        # Text is its own `.value`, as a member of a host's enum is.
        if not (key == "value" and isinstance(found, str)):
            found = found.get(key) if isinstance(found, Mapping) else None
    return found


def assign(values: dict[str, Any], name: str, value: Any) -> None:
    """Set a dotted name, or unset it with None. Mappings on the way are copied, not changed."""
    key, _, rest = name.partition(".")
    if rest:
        if value is not None or isinstance(values.get(key), Mapping):
            values[key] = dict(values[key]) if isinstance(values.get(key), Mapping) else {}
            assign(values[key], rest, value)
    elif value is None:
        values.pop(key, None)
    else:
        values[key] = value


def spell(value: Any) -> str | None:
    """A value in a few characters, as Jinja would spell it. None if it is unset."""
    if value is None:
        return None
    if isinstance(value, list | tuple | Mapping) and value:
        return "{…}" if isinstance(value, Mapping) else "[…]"
    if isinstance(value, str) and len(value) > 40:
        value = value[:39] + "…"
    return json.dumps(value, ensure_ascii=False, default=str)


def _load_data(*source: str) -> Any:
    from workbench.files.yaml.loading import load_data  # YAML stays off the window's path to its first preview

    return load_data(*source)


def nested(*given: Mapping[str, Any]) -> dict[str, Any]:
    """Dotted names as mappings. Later values beat earlier ones, and a key beats the mapping that holds it."""
    found: dict[str, Any] = {}
    for values in given:
        for name in sorted(values, key=lambda name: name.count(".")):
            assign(found, name, values[name])
    return found
