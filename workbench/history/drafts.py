"""Text that is in no file of the workspace, kept in the per-user folder so that it is never lost."""

import tempfile
import time
from pathlib import Path

from workbench.files.home import workspace_home
from workbench.files.saving import write_error


def aside_place(folder: Path, name: str) -> Path:
    """A fresh place for a file that would otherwise be gone. Nothing there is ever cleared away."""
    shelf = workspace_home(folder) / "set-aside"
    try:
        shelf.mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-%H%M%S-"), dir=shelf)) / Path(name).name
    except OSError as error:
        raise write_error(error, str(shelf)) from error


def set_aside(folder: Path, name: str, data: bytes) -> Path:
    place = aside_place(folder, name)
    try:
        place.write_bytes(data)
    except OSError as error:
        raise write_error(error, str(place)) from error
    return place
