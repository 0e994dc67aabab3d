"""The per-user data folder, and each workspace's place in it."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path


def home() -> Path:
    """All per-user data lives here, closed to other users. `WORKBENCH_HOME` moves it."""
    if moved := os.environ.get("WORKBENCH_HOME"):
        # A folder that the user names may have other uses, so it keeps its permissions.
        return Path(moved).expanduser().absolute()
    from platformdirs import user_data_path

    return _closed(user_data_path("prompt-workbench", appauthor=False))


def workspace_home(folder: Path) -> Path:
    """Where one workspace's drafts, values, history and results are kept. It may not exist yet."""
    real = folder.resolve()
    digest = hashlib.sha256(os.fsencode(os.path.normcase(real))).hexdigest()[:12]
    return _closed(home() / "workspaces") / f"{real.name[:40]}-{digest}"


def _closed(folder: Path) -> Path:
    # Whatever writes here next reports a folder that can't be made.
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        if folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
    return folder
