"""Walking a folder, past ignored files and dependencies."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from workbench import limits
from workbench.errors import FileError, LimitError
from workbench.files.ignore_rules import IGNORE_FILES, IgnoreRules, rules_above
from workbench.files.personal_folders import is_authored
from workbench.files.saving import TEMPORARY_SUFFIX
from workbench.files.secrets import is_secret
from workbench.i18n import tr

SKIPPED_FOLDERS = frozenset(
    {".git", ".hg", ".svn", ".venv", ".tox", ".nox", ".mypy_cache", ".ruff_cache", ".pytest_cache"}
    | {"node_modules", "__pycache__", "site-packages", "__MACOSX"}
)


class Listing(NamedTuple):
    """Relative paths, sorted."""

    files: tuple[str, ...]
    ignored: tuple[str, ...]  # files only: an ignored folder isn't entered


def list_files(root: Path, permits: Callable[[Path], bool], ignoring: bool = True) -> Listing:
    """Linked folders are followed where `permits` their target, but never in a circle.

    A link to an ignored file, to a file of keys or to nothing is left out.
    """
    if not root.is_dir():
        raise FileError(tr("This folder doesn't exist."), tr("Check its name."), file=str(root))
    found: list[str] = []
    targets: dict[str, Path] = {}  # of the files that are reached through a link
    ignored: set[str] = set()
    ignored_files: list[str] = []
    scanned = 0
    pending: list[tuple[str, tuple[Path, ...], IgnoreRules]] = [("", (root,), rules_above(root))]
    while pending:
        prefix, trail, rules = pending.pop()
        try:
            with os.scandir(trail[-1]) as scan:
                entries = {entry.name: entry for entry in scan}
        except OSError:
            continue
        if prefix and "pyvenv.cfg" in entries:
            continue
        for name in filter(entries.__contains__, IGNORE_FILES):
            rules = rules.with_file(prefix, Path(entries[name]))
        is_linked = trail[-1] != root / prefix
        for name, entry in entries.items():
            path = prefix + name
            is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
            if is_litter(name) or not (prefix or is_authored(root, name)):
                continue
            if ignoring and rules.ignores(f"{path}/" if is_folder else path):
                ignored.add(entry.path)
                ignored_files += [] if is_folder else [path]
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
                if is_linked or entry.is_symlink():
                    targets[path] = Path(os.path.realpath(entry))
            elif not entry.is_symlink():
                pending.append((path + "/", (*trail, Path(entry.path)), rules))
            elif (real := Path(os.path.realpath(entry))) not in trail and permits(real):
                pending.append((path + "/", (*trail, real), rules))
    hidden = {
        path
        for path, real in targets.items()
        if is_secret(real.name)
        or not ignored.isdisjoint(map(str, (real, *real.parents)))
        or (permits(real) and not os.path.exists(real))
    }
    return Listing(tuple(sorted(set(found) - hidden)), tuple(sorted(ignored_files)))


def is_litter(name: str) -> bool:
    return name in SKIPPED_FOLDERS or name.startswith(("._", ".#")) or name.endswith((TEMPORARY_SUFFIX, "~", ".swp"))
