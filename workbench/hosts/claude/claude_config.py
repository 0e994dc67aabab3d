"""Where Claude Code looks, and the settings that decide what it sends."""

import sys

from workbench.hosts.claude.claude_layout import FOLDER
from workbench.hosts.settings_files import HostSettings, read_settings
from workbench.hosts.stack import within
from workbench.hosts.stack_files import StackFiles

SETTINGS = (f"{FOLDER}/settings.json", f"{FOLDER}/settings.local.json")
MANAGED = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}.get(
    sys.platform, "/etc/claude-code"
)


def settings_for(files: StackFiles, cwd: str) -> HostSettings:
    """The user's, the repository's, the working directory's and then the organisation's."""
    project = [within(folder, name) for folder in (files.chain(cwd)[0], cwd) for name in SETTINGS]
    return read_settings(files, [files.home(SETTINGS[0]), *project, f"{MANAGED}/managed-settings.json"])


def project_roots(files: StackFiles, cwd: str, kind: str) -> list[str]:
    """The folders of `skills`, `agents` or such from the working directory up to the repository's top."""
    return [within(folder, f"{FOLDER}/{kind}") for folder in reversed(files.chain(cwd))]


def personal_root(files: StackFiles, kind: str) -> str:
    return files.home(f"{FOLDER}/{kind}")


def folders_below(files: StackFiles, cwd: str, opened: str) -> list[str]:
    """Those between the working directory and an open file below it, from the top down."""
    folders = files.ancestors(opened)[:-1]
    return folders[folders.index(cwd) + 1 :] if cwd in folders else []
