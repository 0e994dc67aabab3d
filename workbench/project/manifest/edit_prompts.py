"""Edits of the manifest's `prompts`. They add to what discovery finds, so that a new file is still found."""

import re
from typing import Any

from workbench.errors import UsageError
from workbench.files.globs import clean_path
from workbench.files.yaml import yaml_edit
from workbench.files.yaml.loading import load_yaml
from workbench.i18n import tr
from workbench.model.project import MANIFEST, Project
from workbench.project.manifest.edit_layers import has_layers

_KEY = ("prompts",)
_DISCOVERED = {"discovered": True}


def with_mark(text: str, project: Project, path: str, is_prompt: bool) -> str:
    """Raises `UsageError` for a prompt that stays one whatever the list says."""
    if not is_prompt and path in project.fixed_prompts:
        raise UsageError(
            tr("{file} is a prompt because the manifest or the host starts from it.", file=path),
            tr("Change entry or layers in workbench.yaml."),
        )
    text = _as_open_list(text, project) if is_prompt else _as_list(text)
    for index, item in reversed(list(enumerate(_items(text)))):
        # An item with a dialect says more than the mark, and holds again when the mark is turned back.
        if isinstance(item, str) and _names(item.removeprefix("!"), path):
            text = yaml_edit.remove(text, (*_KEY, index), file=MANIFEST)
            if not is_prompt and not item.startswith("!") and not _adds_any(_items(text)):
                # Exclusions alone would bring back all that discovery finds.
                return yaml_edit.set_value(text, _KEY, [], file=MANIFEST)
    return yaml_edit.append(text, _KEY, "!" * (not is_prompt) + _literal(path), file=MANIFEST)


def with_own_dialect(text: str, project: Project, path: str, dialect: str, options: dict[str, Any]) -> str:
    """It beats any dialect that the prompt has through a pattern."""
    text = _as_open_list(text, project)
    items = _items(text)
    item = {"path": _literal(path), "dialect": dialect, **({"jinja": options} if options else {})}
    own = [index for index, each in enumerate(items) if isinstance(each, dict) and {"dialect", "jinja"} & {*each}]
    if own and _names(str(items[own[-1]].get("path")), path):
        return yaml_edit.set_value(text, (*_KEY, own[-1]), item, file=MANIFEST)
    return yaml_edit.append(text, _KEY, item, file=MANIFEST)


def keeping_prompts(text: str, project: Project) -> str:
    """Before `entry` is set, which would otherwise make it the only prompt."""
    return _as_open_list(text, project) if len(project.prompts) > 1 else text


def _as_open_list(text: str, project: Project) -> str:
    """The same prompts as now, in a list that can be added to."""
    text = _as_list(text)
    items = _items(text)
    has_lead = bool(project.fixed_prompts) and not project.entry_mode
    if has_lead or _adds_any(items) or _written(text) == []:
        return text
    first = _literal(project.prompts[0]) if has_layers(text) and project.guessed and project.prompts else _DISCOVERED
    if items:
        return yaml_edit.insert(text, _KEY, 0, first, file=MANIFEST)
    return yaml_edit.set_value(text, _KEY, [first], file=MANIFEST)


def _as_list(text: str) -> str:
    """One item may be written without its brackets."""
    written = _written(text)
    if written is None or isinstance(written, list):
        return text
    return yaml_edit.set_value(text, _KEY, [written], file=MANIFEST)


def _written(text: str) -> Any:
    data = load_yaml(text, MANIFEST)
    return data.get("prompts") if isinstance(data, dict) else None


def _items(text: str) -> list[Any]:
    return list(_written(text) or ())


def _adds_any(items: list[Any]) -> bool:
    return any(not str(item.get("path") if isinstance(item, dict) else item).startswith("!") for item in items)


def _names(written: str, path: str) -> bool:
    return clean_path(written) == path


def _literal(path: str) -> str:
    """A name that starts with `!` isn't an exclusion."""
    return re.sub(r"^!", "./!", path)
