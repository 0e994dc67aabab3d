"""The settings that decide what Gemini CLI sends."""

import posixpath
from dataclasses import dataclass
from pathlib import Path

from workbench.files.globs import is_outside
from workbench.hosts.gemini.gemini_layout import CONTEXT_FILE, SETTINGS
from workbench.hosts.settings_files import read_settings
from workbench.hosts.stack import within
from workbench.hosts.stack_files import StackFiles


@dataclass(frozen=True)
class Config:
    names: tuple[str, ...]  # of context files: those of `context.fileName`, and always GEMINI.md
    is_flat: bool
    markers: tuple[str, ...]  # a folder that holds one of these is the top of the project
    has_skills: bool
    disabled_skills: frozenset[str]  # in lower case
    is_trusted: bool
    faults: dict[str, str]

    def chain(self, files: StackFiles, folder: str) -> list[str]:
        """From the top of the project down to `folder`; without a top, that folder alone."""
        around, folders = files.tree.surroundings, files.ancestors(folder)
        if self.markers == (".git",) or around is None:
            return files.chain(folder)
        tops = [each for each in folders if any(around.holds(f"{each}/{marker}") for marker in self.markers)]
        return folders[folders.index(tops[-1]) :] if tops else [folder]


def read_config(files: StackFiles, cwd: str) -> Config:
    """The user's settings, then those of the working directory, unless the user distrusts it."""
    is_trusted = _is_trusted(files, cwd)
    paths = [files.home(SETTINGS), within(cwd, SETTINGS)] if is_trusted else [files.home(SETTINGS)]
    settings = read_settings(files, paths, json5=True)
    names = [posixpath.normpath(name) for name in settings.last_texts("context.fileName") or ()]
    markers = settings.last_texts("context.memoryBoundaryMarkers")
    return Config(
        tuple(dict.fromkeys([*(name for name in names if not is_outside(name)), CONTEXT_FILE])),
        settings.get("context.importFormat", "") == "flat",
        (".git",) if markers is None else tuple(marker for marker in markers if not is_outside(marker)),
        settings.get("skills.enabled", True),
        frozenset(name.lower() for name in settings.all_texts("skills.disabled")),
        is_trusted,
        settings.faults,
    )


def _is_trusted(files: StackFiles, cwd: str) -> bool:
    """The longest rule that covers the folder decides. Gemini asks about one that none covers, so we take a yes."""
    here = Path(files.absolute(cwd))
    levels = [
        (len(folder), level)
        for rules in read_settings(files, [files.home(".gemini/trustedFolders.json")], json5=True).files.values()
        for folder, level in rules.items()
        if here.is_relative_to(Path(folder).parent if level == "TRUST_PARENT" else folder)
    ]
    return not levels or max(levels, key=lambda rule: rule[0])[1] != "DO_NOT_TRUST"
