"""Walking a folder, past ignored files and dependencies."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from workbench import limits
from workbench.errors import FileError, LimitError
from workbench.files.decoding import decode
from workbench.files.saving import TEMPORARY_SUFFIX
from workbench.i18n import tr

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

SKIPPED_FOLDERS = frozenset(
    {".git", ".hg", ".svn", ".venv", ".tox", ".nox", ".mypy_cache", ".ruff_cache", ".pytest_cache"}
    | {"node_modules", "__pycache__", "site-packages", "__MACOSX"}
)
_IGNORE_FILES = (".gitignore", ".ignore")

_Rules = tuple[tuple[str, "GitIgnoreSpec"], ...]


def list_files(root: Path, permits: Callable[[Path], bool]) -> tuple[str, ...]:
    """Sorted relative paths. Linked folders are followed where `permits` their target, but never in a circle."""
    if not root.is_dir():
        raise FileError(tr("This folder doesn't exist."), tr("Check its name."), file=str(root))
    found: list[str] = []
    scanned = 0
    pending: list[tuple[str, tuple[Path, ...], _Rules]] = [("", (root,), ())]
    while pending:
        prefix, trail, rules = pending.pop()
        try:
            with os.scandir(trail[-1]) as scan:
                entries = {entry.name: entry for entry in scan}
        except OSError:
            continue
        if prefix and "pyvenv.cfg" in entries:
            continue
        rules += tuple((prefix, _read_rules(entries[name])) for name in _IGNORE_FILES if name in entries)
        for name, entry in entries.items():
            path = prefix + name
            is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
            if is_litter(name) or _ignored(path + "/" * is_folder, rules):
                continue
            scanned += 1
            if scanned > limits.FILES_SCANNED:
                raise LimitError(
                    tr("This folder holds more than the limit of {count:,} files.", count=limits.FILES_SCANNED),
                    tr("Open the subfolder with the prompts, or list the rest in .gitignore."),
                    file=str(root),
                )
            if not is_folder:
                found.append(path)
            elif not entry.is_symlink():
                pending.append((path + "/", (*trail, Path(entry.path)), rules))
            elif (real := Path(os.path.realpath(entry))) not in trail and permits(real):
                pending.append((path + "/", (*trail, real), rules))
    return tuple(sorted(found))


def is_litter(name: str) -> bool:
    return name in SKIPPED_FOLDERS or name.startswith(("._", ".#")) or name.endswith((TEMPORARY_SUFFIX, "~", ".swp"))


def _read_rules(entry: "os.DirEntry[str]") -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    try:
        if entry.is_file(follow_symlinks=False) and entry.stat().st_size <= limits.FILE_BYTES:
            return GitIgnoreSpec.from_lines(decode(Path(entry.path).read_bytes()).text.split("\n"))
    except (OSError, ValueError, FileError):
        pass
    return GitIgnoreSpec.from_lines([])


def _ignored(path: str, rules: _Rules) -> bool:
    for prefix, spec in reversed(rules):
        verdict = spec.check_file(path[len(prefix) :]).include
        if verdict is not None:
            return verdict
    return False
