"""Which folder a window opens."""

import os
from pathlib import Path

from workbench.errors import UsageError
from workbench.files.home import home
from workbench.i18n import tr
from workbench.model.project import MANIFEST
from workbench.settings import Settings, recent_folders

_LEVELS_UP = 4


def locate(path: Path, current: Path | None = None) -> tuple[Path, str]:
    """The workspace for a folder or a file, and the file's path in it.

    A file belongs to the `current` workspace if it lies in it, else to the nearest folder with a manifest,
    else to its own folder.
    """
    path = Path(os.path.expanduser(path)).absolute()
    if os.path.isdir(path):
        return path.resolve(), ""
    if not os.path.isfile(path):
        raise UsageError(
            tr("There is no such folder or file."),
            tr("Check its name, or make a new workspace with: workbench new FOLDER"),
            file=str(path),
        )
    path = path.parent.resolve() / path.name
    if current and path.is_relative_to(current):
        folder = current
    else:
        folder = next((up for up in path.parents[:_LEVELS_UP] if os.path.isfile(up / MANIFEST)), path.parent)
    return folder, path.relative_to(folder).as_posix()


def starting_folder() -> Path:
    """The last folder that still exists or, at the first start, the user's own copy of the example.

    A new copy is in the interface's language, so set that first. An earlier copy in another language may hold edits.
    """
    if recent := recent_folders(Settings.for_user()):
        return recent[0]
    from workbench.project.examples import EDITIONS, copy_example, default_example

    wanted = default_example()
    for name in (wanted, *EDITIONS.values()):
        if (_examples() / name).is_dir():
            return _examples() / name
    return copy_example(wanted, _examples() / wanted)


def is_first_example(folder: Path) -> bool:
    """Whether this is the copy that the first start makes."""
    return folder.parent == _examples().resolve()


def _examples() -> Path:
    return home() / "examples"


def free_name(parent: Path, name: str) -> Path:
    """`name` in a folder, numbered if it is taken."""
    folder, number = parent / name, 1
    while os.path.lexists(folder):
        number += 1
        folder = parent / f"{name}-{number}"
    return folder
