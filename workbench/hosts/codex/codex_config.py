"""The settings of `config.toml` that decide what Codex sends."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from workbench.hosts.settings_files import read_settings
from workbench.hosts.stack import within
from workbench.hosts.stack_files import StackFiles
from workbench.i18n import tr

CONFIG = ".codex/config.toml"
_MAX_BYTES, _CONTEXT = "project_doc_max_bytes", "model_context_window"


@dataclass(frozen=True)
class Config:
    max_bytes: int = 32_768
    fallback_names: tuple[str, ...] = ()
    omits_descriptions: bool = True
    context_tokens: int = 272_000
    is_untrusted: bool = False
    faults: dict[str, str] = field(default_factory=dict)  # a file that is passed over → why


def read_config(files: StackFiles, cwd: str) -> Config:
    """The user's settings, then those of each folder from the git root down, unless the user distrusts the project."""
    chain, usual = files.chain(cwd), Config()
    settings = read_settings(files, [files.home(CONFIG)])
    marks = [settings.table("projects").get(files.absolute(each)) for each in (cwd, chain[0])]
    is_untrusted = next((mark.get("trust_level") for mark in marks if isinstance(mark, Mapping)), None) == "untrusted"
    if not is_untrusted:
        settings = read_settings(files, [files.home(CONFIG), *(within(folder, CONFIG) for folder in chain)])
    for path, fields in settings.files.items():
        for key in (_MAX_BYTES, _CONTEXT):
            if type(fields.get(key, 0)) is not int:
                settings.faults[path] = tr("{name} isn't a whole number.", name=key)
    return Config(
        max(0, settings.get(_MAX_BYTES, usual.max_bytes)),
        tuple(settings.last_texts("project_doc_fallback_filenames") or ()),
        settings.get("features.omit_skill_descriptions", usual.omits_descriptions),
        max(0, settings.get(_CONTEXT, usual.context_tokens)),
        is_untrusted,
        settings.faults,
    )
