"""Which files a version holds, and taking one."""

import posixpath
import re
import stat
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from workbench.errors import FileError, WorkbenchError
from workbench.files.disk import DiskTree
from workbench.files.entry_names import file_of
from workbench.files.links import links_on_the_way
from workbench.files.tree import OverlayTree, Tree
from workbench.history.repository import History
from workbench.history.version import Kind, Version
from workbench.history.version_tree import may_keep
from workbench.history.withheld_keys import without_keys
from workbench.i18n import tr
from workbench.model.project import MANIFEST

SKILL_FILES = 1000  # a larger folder is a program that ships a SKILL.md

_SKILL = "SKILL.md"
_SKILL_FOLDERS = ("scripts/", "references/", "assets/")


def with_whole_skills(tree: Tree, paths: Iterable[str]) -> set[str]:
    """The agent reads and runs whatever lies in a skill's folder, so all of it counts among the prompt files."""
    found = set(map(file_of, paths))
    return found.union(*(files for files in _skills(tree, found).values() if len(files) <= SKILL_FILES))


def _skills(tree: Tree, paths: Iterable[str]) -> dict[str, list[str]]:
    folders = [path.removesuffix(_SKILL) for path in paths if posixpath.basename(path) == _SKILL]
    try:
        return {folder: _files_of_skill(tree, folder) for folder in folders}
    except WorkbenchError:  # a folder that can't be listed is reported where it is opened
        return {}


def _files_of_skill(tree: Tree, folder: str) -> list[str]:
    """A skill at the top may share the folder with a whole program, which a restore must not roll back."""
    if folder:
        return [path for path in tree.paths() if path.startswith(folder)]
    text = tree.text(_SKILL) or ""

    def is_named(path: str) -> bool:
        # It may follow `./` or a variable such as `{baseDir}/`, but no other folder.
        pattern = rf"(?<![\w.-])(?<![\w-]/){re.escape(path)}(?![\w/-]|\.\w)"
        return path in text and bool(re.search(pattern, text, re.ASCII))

    return [path for path in tree.paths() if path == _SKILL or path.startswith(_SKILL_FOLDERS) or is_named(path)]


def sift(tree: Tree, paths: Iterable[str]) -> tuple[dict[str, bytes], dict[str, str]]:
    """Of the paths that exist: the bytes of those that may be kept, and why each of the others can't be."""
    wanted = {PurePosixPath(path).as_posix() for path in paths}
    files, reasons = {}, {}
    for path in sorted(wanted):
        try:
            if may_keep(tree, path):
                if not _is_in_skill(path, wanted):
                    _check_text(tree, path)
                files[path] = _bytes_of(tree, path)
            elif tree.exists(path):
                private = tree.is_private(path)
                reasons[path] = tr("It is private.") if private else tr("It is a dependency, or outside the folder.")
        except WorkbenchError as error:
            if error.rule == "repository":
                raise
            if tree.exists(path):
                reasons[path] = error.cause
    return files, reasons


def keepable(tree: Tree, paths: Iterable[str]) -> dict[str, bytes]:
    return sift(tree, paths)[0]


def _is_in_skill(path: str, paths: Collection[str]) -> bool:
    return any((folder / _SKILL).as_posix() in paths for folder in PurePosixPath(path).parents)


def _check_text(tree: Tree, path: str) -> None:
    try:
        tree.read(path)
    except FileError:
        if not any(tree.exists((folder / _SKILL).as_posix()) for folder in PurePosixPath(path).parents):
            raise


def _bytes_of(tree: Tree, path: str) -> bytes:
    try:
        return tree.read_bytes(path)
    except FileError as error:
        if error.rule != "unencodable":
            raise
        # Unsaved text that the file's own encoding can't hold.
        return replace(tree.read(path), encoding="utf-8", bom=False).raw_text.encode("utf-8", "replace")


def left_out(history: History, paths: Iterable[str]) -> dict[str, str]:
    """The prompt files that no version can hold, each with the reason."""
    disk = DiskTree(history.folder, history.allowed)
    asked = with_whole_skills(disk, paths)
    too_many = tr("Of a skill with more than {count:,} files, only the prompt files are kept.", count=SKILL_FILES)
    large = {f"{folder}*": too_many for folder, files in _skills(disk, asked).items() if len(files) > SKILL_FILES}
    if _SKILL in asked and not asked.issuperset(disk.paths()):
        beside = tr("Of a skill at the top, only scripts/, references/, assets/ and the files that it names are kept.")
        large.setdefault("*", beside)
    return sift(disk, asked)[1] | large


def record(
    history: History,
    paths: Iterable[str],
    kind: Kind,
    *,
    edits: dict[str, str | None] | None = None,
    name: str = "",
    source: str = "",
    always: bool = False,
    joined: Version | None = None,
) -> Version | None:
    """Keep the prompt files `paths` as they are on disk, or with `edits`. Returns None if nothing changed.

    A file of the last version stays in for as long as it exists, though nothing reaches it any more.
    """
    with history.writing():
        # The disk is read under the lock, so that a slower window can't record an older state last.
        disk = DiskTree(history.folder, history.allowed)
        tree = OverlayTree(disk, edits) if edits else disk
        latest = history.latest()
        held = history.blobs(latest)
        named = set(paths)
        asked = with_whole_skills(tree, {*named, *held, MANIFEST})
        skills = {path for files in _skills(tree, asked).values() for path in files}
        files = without_keys(tree, keepable(tree, asked), named, skills)

        def others() -> Iterator[str]:
            """Walks the whole folder, so only a version that is really written asks for it."""
            yield from {*tree.paths(), *filter(tree.exists, asked)} - files.keys()

        if latest is None and kind in ("saved", "outside"):
            kind = "opened"
        links, modes = links_on_the_way(disk.root, asked), dict(_unusual_modes(disk, files))
        return history.commit(
            files, others(), kind, name=name, source=source, always=always, joined=joined, links=links, modes=modes
        )


def _unusual_modes(disk: DiskTree, paths: Iterable[str]) -> Iterator[tuple[str, int]]:
    for path in paths:
        with suppress(OSError):
            mode = stat.S_IMODE((disk.root / path).stat().st_mode)
            if mode & 0o755 != 0o644:
                yield path, mode
