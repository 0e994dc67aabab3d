"""The settings of `config.toml` that decide what Codex sends."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from workbench.errors import WorkbenchError
from workbench.files.headers import fields_in
from workbench.hosts.stack import within
from workbench.hosts.stack_files import StackFiles
from workbench.model.values import lookup

CONFIG = ".codex/config.toml"


@dataclass
class Config:
    max_bytes: int = 32_768
    fallback_names: tuple[str, ...] = ()
    omits_descriptions: bool = True
    context_tokens: int = 272_000
    is_untrusted: bool = False
    faults: dict[str, str] = field(default_factory=dict)  # a file that is passed over → why


def read_config(files: StackFiles, cwd: str) -> Config:
    """The user's settings, then those of each folder from the git root down, unless the user distrusts the project."""
    config, chain = Config(), files.chain(cwd)
    user = _settings(files, files.home(CONFIG), config)
    projects = user.get("projects")
    marks = [projects.get(files.absolute(each)) for each in (cwd, chain[0])] if isinstance(projects, Mapping) else []
    trust = next((mark.get("trust_level") for mark in marks if isinstance(mark, Mapping)), None)
    config.is_untrusted = trust == "untrusted"
    _apply(user, config)
    for folder in () if config.is_untrusted else chain:
        _apply(_settings(files, within(folder, CONFIG), config), config)
    return config


def _settings(files: StackFiles, path: str, config: Config) -> Mapping[str, Any]:
    try:
        header = fields_in(files.read(path).text, path) if files.exists(path) else None
    except WorkbenchError as error:
        config.faults[path] = error.cause
        return {}
    return header.fields if header else {}


def _apply(settings: Mapping[str, Any], config: Config) -> None:
    if type(size := settings.get("project_doc_max_bytes")) is int and size >= 0:
        config.max_bytes = size
    if type(tokens := settings.get("model_context_window")) is int and tokens > 0:
        config.context_tokens = tokens
    if isinstance(names := settings.get("project_doc_fallback_filenames"), list):
        config.fallback_names = tuple(name.strip() for name in names if isinstance(name, str) and name.strip())
    if isinstance(omits := lookup(settings, "features.omit_skill_descriptions"), bool):
        config.omits_descriptions = omits
