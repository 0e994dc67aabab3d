"""Finding and opening a git repository, and saying why one can't be read."""

import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.errors import FileError, OutsideError
from workbench.i18n import tr

if TYPE_CHECKING:
    from dulwich.repo import Repo


@contextmanager
def opened(repository: Path) -> Iterator["Repo"]:
    """The repository, with every way in which it can be damaged turned into one error."""
    from dulwich import errors
    from dulwich.repo import InvalidWorktreeConfiguration, UnsupportedExtension, UnsupportedVersion

    from workbench.history.git_store import GitStore

    damage = (errors.FileFormatException, errors.NotGitRepository, errors.ChecksumMismatch, errors.ApplyDeltaError)
    unsupported = (UnsupportedExtension, UnsupportedVersion, InvalidWorktreeConfiguration)
    try:
        with GitStore(repository) as repo:
            try:
                yield repo
            except KeyError as error:
                if is_partial(repo):
                    raise not_fetched(repository) from error
                raise
    except (*damage, *unsupported, OSError, LookupError, ValueError, AssertionError, zlib.error, struct.error) as error:
        raise FileError(
            tr("This repository can't be read: {reason}.", reason=f"{type(error).__name__} {error}".strip()),
            tr("Check it with “git fsck”, or restore it from a backup."),
            file=str(repository),
            rule="repository",
        ) from error


def git_object(repo: "Repo", name: bytes) -> Any:
    """A commit, tree, tag or blob. Callers know which from where they found its id."""
    return repo[name]


def is_partial(repo: "Repo") -> bool:
    """Whether it was cloned with `--filter`, and so fetches old files only when git needs them."""
    return any(Path(repo.commondir(), "objects", "pack").glob("*.promisor"))


def not_fetched(repository: Path) -> FileError:
    cause = tr("This is a partial (blobless) clone, and the files of that commit haven't been fetched.")
    remedy = tr("Fetch them with “git fetch --refetch --no-filter”.")
    return FileError(cause, remedy, file=str(repository), rule="repository")


def is_work_tree(folder: Path) -> bool:
    return os.path.isfile(folder / ".git") or os.path.isfile(folder / ".git" / "HEAD")


def repository_of(folder: Path, allowed: tuple[Path, ...]) -> tuple[Path, str] | None:
    """The top of the work tree that holds `folder`, and the folder's path in it, ending in `/` unless empty.

    Raises `OutsideError` if its `.git` leads to somebody else's repository.
    """
    real = Path(os.path.realpath(folder))
    top = next(filter(is_work_tree, (real, *real.parents)), None)
    if top is None:
        return None
    check_belongs(top, allowed)
    return top, "".join(f"{part}/" for part in real.relative_to(top).parts)


def check_belongs(top: Path, allowed: tuple[Path, ...]) -> None:
    """The repository of a real worktree or submodule points back at it. Any other outside it needs consent."""
    own = _named_in(top / ".git", "gitdir:") if os.path.isfile(top / ".git") else Path(os.path.realpath(top / ".git"))
    common = _named_in(own / "commondir") if os.path.isfile(own / "commondir") else own
    permitted = [Path(os.path.realpath(folder)) for folder in (top, *allowed)]
    outside = [place for place in (common, own) if not any(map(place.is_relative_to, permitted))]
    if not outside or (own.is_relative_to(common) and _work_tree_of(own) == top):
        return
    folder = outside[0].parent if outside[0].name == ".git" else outside[0]
    error = OutsideError(
        tr("This leads to the git repository of another folder, {folder}.", folder=folder),
        tr("If you trust it, allow that folder (--allow on the command line)."),
        file=str(top / ".git"),
    )
    error.folder = str(folder)
    raise error


def _work_tree_of(own: Path) -> Path | None:
    from dulwich.config import ConfigFile

    if os.path.isfile(own / "gitdir"):
        return _named_in(own / "gitdir").parent
    for name in ("config.worktree", "config"):
        try:
            named = ConfigFile.from_path(own / name).get("core", "worktree") if os.path.isfile(own / name) else None
        except (OSError, KeyError, ValueError):
            continue
        if named:
            return Path(os.path.realpath(own / os.fsdecode(named)))
    return None


def _named_in(file: Path, label: str = "") -> Path:
    """The path that a file of git's holds. One that holds none names itself, and fails when it is opened."""
    try:
        with file.open("rb") as stream:
            named = os.fsdecode(stream.readline(8192)).removeprefix(label).strip()
        return Path(os.path.realpath(file.parent / named))
    except (OSError, ValueError):
        return file
