"""Reading a folder that somebody else made. Nothing in it is followed, run or trusted."""

import os
import re
import stat
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from workbench import limits
from workbench.editing.workspace_paths import typed_path
from workbench.errors import FileError, LimitError
from workbench.files.headers import header_fields
from workbench.files.listing import is_litter
from workbench.files.tree import MemoryTree
from workbench.files.yaml.loading import json_mapping
from workbench.hosts.registry import PLUGIN_LISTINGS
from workbench.i18n import tr

MOST_FILES = 2000
MOST_BYTES = 50 * 1024**2
SKILL = "SKILL.md"


@dataclass(frozen=True)
class Package:
    source: Path
    name: str  # safe as a folder's name
    tree: MemoryTree  # the bytes that are shown, and later copied: the folder isn't read a second time
    settings: Mapping[str, object]  # its `plugin.json`
    executables: frozenset[str]
    skipped: Mapping[str, str]  # what is left behind → why

    @property
    def is_skill(self) -> bool:
        return self.tree.exists(SKILL)


def read_package(folder: Path) -> Package:
    """Raises `WorkbenchError` for a folder that is missing, empty or too large."""
    if not folder.is_dir():
        raise FileError(tr("This folder doesn't exist."), tr("Check its name."), file=str(folder))
    files: dict[str, bytes] = {}
    skipped: dict[str, str] = {}
    executables, size = set(), 0
    for count, (path, entry) in enumerate(_entries(folder, skipped), 1):
        if count > MOST_FILES or size > MOST_BYTES:
            raise _too_large(folder)
        try:
            if reason := _objection(path, entry):
                skipped[path] = reason
            elif not entry.is_dir(follow_symlinks=False):
                with open(entry.path, "rb") as file:
                    files[path] = file.read(limits.FILE_BYTES)
                size += len(files[path])
                executables |= {path} if entry.stat().st_mode & stat.S_IXUSR else set()
        except OSError as error:
            skipped[path] = tr("can't be read: {reason}", reason=error.strerror or error)
    if size > MOST_BYTES:
        raise _too_large(folder)
    if not files:
        remedy = tr("Choose the folder that holds SKILL.md or the plugin's files.")
        raise FileError(tr("This folder holds no file that can be copied."), remedy, file=str(folder))
    tree = MemoryTree(files)
    settings = next((json_mapping(tree.text(path)) for path in PLUGIN_LISTINGS if tree.exists(path)), {})
    names = (header_fields(tree.text(SKILL) or "").get("name"), settings.get("name"), folder.resolve().name)
    name = next(filter(None, map(_folder_name, names)), "plugin")
    return Package(folder.resolve(), name, tree, settings, frozenset(executables), skipped)


def _too_large(folder: Path) -> LimitError:
    return LimitError(
        tr("This folder holds more than {count:,} files or {size} MB.", count=MOST_FILES, size=MOST_BYTES // 1024**2),
        tr("Choose the folder of one skill or plugin."),
        file=str(folder),
    )


def _entries(folder: Path, skipped: dict[str, str]) -> Iterator[tuple[str, "os.DirEntry[str]"]]:
    """A folder is entered unless the caller has put it in `skipped` by then."""
    pending = [""]
    while pending:
        prefix = pending.pop()
        try:
            with os.scandir(folder / prefix) as scan:
                entries = sorted(scan, key=lambda entry: entry.name)
        except OSError as error:
            skipped[prefix or "."] = tr("can't be read: {reason}", reason=error.strerror or error)
            continue
        for entry in entries:
            # A name that isn't UTF-8 can't be shown as it is; the `?` that marks it also rules it out.
            path = prefix + entry.name.encode("utf-8", "replace").decode()
            yield path, entry
            if path not in skipped and entry.is_dir(follow_symlinks=False):
                pending.append(path + "/")


def _objection(path: str, entry: "os.DirEntry[str]") -> str:
    status = entry.stat(follow_symlinks=False)
    # A junction on Windows is no symlink, but leads elsewhere just the same.
    if entry.is_symlink() or getattr(status, "st_reparse_tag", 0) == 0xA0000003:
        return tr("a link, which could lead anywhere")
    if is_litter(entry.name):
        return tr("version control, a dependency or a temporary file")
    if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
        return tr("not an ordinary file")
    if stat.S_ISREG(status.st_mode) and status.st_size > limits.FILE_BYTES:
        return tr("larger than {size} MB", size=limits.FILE_BYTES // 1024**2)
    return "" if _is_portable(path) else tr("a name that some systems can't store")


def _is_portable(path: str) -> bool:
    try:
        return typed_path(path) == path
    except FileError:
        return False


def _folder_name(name: object) -> str:
    safe = re.sub(r"[^\w.-]+", "-", name).strip(".-")[:64] if isinstance(name, str) else ""
    return safe if safe and _is_portable(safe) and not is_litter(safe) else ""
