"""The per-user data folder, and each workspace's place in it."""

import hashlib
import os
from pathlib import Path


def home() -> Path:
    """All per-user data lives here. `WORKBENCH_HOME` moves it."""
    if moved := os.environ.get("WORKBENCH_HOME"):
        return Path(moved).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("prompt-workbench", appauthor=False)


def workspace_home(folder: Path) -> Path:
    """Where one workspace's drafts, values, history and results are kept. It may not exist yet."""
    real = folder.resolve()
    digest = hashlib.sha256(os.fsencode(os.path.normcase(real))).hexdigest()[:12]
    return home() / "workspaces" / f"{real.name[:40]}-{digest}"
