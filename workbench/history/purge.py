"""Private files that an earlier release stored in a history, and removing them for good."""

import os
import shutil
import stat
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.files.disk import DiskTree
from workbench.files.saving import write_atomically
from workbench.history.git_access import git_object, opened
from workbench.history.reattach import histories
from workbench.history.repository import BRANCH, History, LooseObjects
from workbench.history.version import commit_message
from workbench.i18n import tr


def stored_private_files(history: History) -> tuple[str, ...]:
    """Those of a purge that was killed count until one has ended."""
    disk = DiskTree(history.folder, history.allowed)
    versions = history.versions()
    # A version that records its links is from a release that stores no private file.
    paths = {path for version in versions if version.links is None for path in version.paths}
    return tuple(sorted({*filter(disk.is_private, paths), *history.record().get("purging", ())}))


def untold_private_files(history: History) -> tuple[str, ...]:
    """Each is returned once, for the user to be told."""
    stored = stored_private_files(history)
    if set(stored) <= set(history.record().get("told_private", ())):
        return ()
    history.update(told_private=stored)
    return stored


def private_files_warning(paths: tuple[str, ...]) -> str:
    return tr("Earlier versions of this folder hold private files: {files}.", files=", ".join(paths))


def purge(history: History) -> tuple[str, ...]:
    """Also from the histories that were reattached to this one, which hold the same versions."""
    paths = stored_private_files(history)
    if paths:
        _purge_moved(history, paths, {history.place})
    return paths


def _purge_moved(history: History, paths: tuple[str, ...], seen: set[Path]) -> None:
    for other in histories():
        if other.place not in seen and other.record().get("moved_to") == str(history.folder):
            _purge_moved(other, paths, seen | {other.place})
    with history.writing():
        history.update(purging=paths)
        _drop_all_but(history, _rewrite(history, paths))
        history.update(purging=(), told_private=())


def _rewrite(history: History, paths: tuple[str, ...]) -> set[bytes]:
    """Write each version again without `paths`, and move the branch. Returns the ids of all that is still needed."""
    from dulwich.index import commit_tree

    versions = {version.id.encode(): version for version in history.versions()}
    new_ids: dict[bytes, bytes] = {}
    names = history.record().get("names", {})
    with opened(history.repository) as repo:
        # A pack can't lose one object, so all that stays is written loose.
        store = LooseObjects(repo, also_packed=True)
        pending = list(versions)[:1]
        while pending:
            commit: Any = git_object(repo, pending[-1]).copy()
            if waiting := [parent for parent in commit.parents if parent not in new_ids]:
                pending += waiting
                continue
            version = versions[pending.pop()]
            blobs = {path: id for path, id in history.blobs(version).items() if path not in paths}
            for id in set(blobs.values()) - store.added:
                store.add_object(git_object(repo, id))
            entries = [(os.fsencode(path), id, stat.S_IFREG | 0o644) for path, id in blobs.items()]
            commit.tree = commit_tree(store, entries)  # type: ignore[arg-type]
            commit.parents = [new_ids[parent] for parent in commit.parents]
            if (kept := tuple(path for path in version.paths if path not in paths)) != version.paths:
                kind = version.kind if kept or version.kind not in ("saved", "outside") else "manual"
                commit.message = commit_message(replace(version, paths=kept, kind=kind))
            store.add_object(commit)
            new_ids[version.id.encode()] = commit.id
    moved = {old.decode(): new.decode() for old, new in new_ids.items() if old != new}
    former = {old: moved.get(now, now) for old, now in history.record().get("former_ids", {}).items()}
    history.update(names=names | {moved.get(id, id): name for id, name in names.items()}, former_ids=former | moved)
    dialects = history.record().get("dialects", {})
    history.update(dialects=dialects | {moved.get(id, id): name for id, name in dialects.items()})
    for head in list(versions)[:1]:
        write_atomically(history.repository / BRANCH, new_ids[head] + b"\n", make_folders=True)
    return store.added


def _drop_all_but(history: History, needed: set[bytes]) -> None:
    objects = history.repository / "objects"
    for file in objects.glob("??/*"):
        if (file.parent.name + file.name).encode() not in needed:
            file.chmod(0o600)  # Windows won't delete what git has made read-only
            file.unlink()
    for file in (*objects.glob("pack/*"), *objects.glob("info/*"), *history.repository.glob("packed-refs")):
        if file.is_dir():
            shutil.rmtree(file)
        else:
            file.chmod(0o600)
            file.unlink()
