"""A workspace's history: a bare git repository in the per-user folder, safe against kills and second windows."""

import hashlib
import json
import os
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.errors import FileError, UsageError
from workbench.files.disk import DiskTree
from workbench.files.home import workspace_home
from workbench.files.records import load_record, save_record
from workbench.files.saving import write_atomically, write_error
from workbench.files.secrets import is_secret, is_settings
from workbench.history.git_access import git_object, opened
from workbench.history.version import Kind, Version, commit_message, parse_commit
from workbench.history.version_tree import RECORD, VersionTree, digest, read_listing, stamp
from workbench.i18n import tr

if TYPE_CHECKING:
    from dulwich.repo import Repo

FORMAT = 3  # 2 kept no dialects or stamps, and withheld no keys; 1 kept no links or permissions either

BRANCH = "refs/heads/main"
_AUTHOR = b"Prompt Workbench <>"
_WAIT_SECONDS = 30

# A commit never changes, and the list is asked for after every save.
_parsed: dict[bytes, tuple[Version, list[bytes]]] = {}


class History:
    """Reading takes no lock: objects are written before the branch moves, and each by a rename."""

    def __init__(self, folder: Path, allowed: Iterable[Path] = (), place: Path | None = None) -> None:
        self.folder = Path(os.path.realpath(folder))
        self.allowed = tuple(allowed)
        self.place = place or workspace_home(self.folder)
        self.repository = self.place / "history.git"
        self._locked = False

    def record(self) -> dict[str, Any]:
        return load_record(self.place / RECORD, FORMAT) or {}

    def versions(self, limit: int | None = None) -> list[Version]:
        """Newest first. The versions of a reattached history follow those of this folder."""
        names = self.record().get("names", {})
        if not self.repository.is_dir():
            return []
        found: dict[str, Version] = {}
        with opened(self.repository) as repo:
            pending = _head(repo)
            while pending and len(found) != limit:
                if (name := pending.pop()) not in _parsed:
                    commit = git_object(repo, name)
                    _parsed[name] = parse_commit(name.decode(), commit.commit_time, commit.message), commit.parents
                version, parents = _parsed[name]
                if version.id not in found:
                    found[version.id] = replace(version, name=names[version.id]) if version.id in names else version
                    pending += reversed(parents)
        return list(found.values())

    def latest(self) -> Version | None:
        return next(iter(self.versions(1)), None)

    def find(self, rev: str) -> Version | None:
        """The version with this name, or with an id that starts so."""
        versions = self.versions()
        if named := [version for version in versions if version.name and version.name == rev.strip()]:
            return named[0]
        ids = self.record().get("former_ids", {}) | {version.id: version.id for version in versions}
        meant = {now for id, now in ids.items() if len(rev) >= 4 and id.startswith(rev.lower())}
        matches = [version for version in versions if version.id in meant]
        if len(matches) > 1:
            raise UsageError(tr("Several versions start with {rev}.", rev=rev), tr("Give more of the id."))
        return matches[0] if matches else None

    def tree(self, version: Version) -> VersionTree:
        return VersionTree(self.repository, version.id, "", self.folder, self.allowed)

    def blobs(self, version: Version | None) -> dict[str, bytes]:
        """Each path of a version, with the id of its bytes."""
        from dulwich.object_store import iter_tree_contents

        if version is None:
            return {}
        with opened(self.repository) as repo:
            entries = iter_tree_contents(repo.object_store, git_object(repo, version.id.encode()).tree)
            return {os.fsdecode(entry.path): entry.sha for entry in entries}

    def last_holding(self, path: str) -> Version | None:
        versions = self.versions()
        # If its last change wrote it, the newest version holds it. If that deleted it, the version before does.
        after = next((versions[at + 1 : at + 2] for at, each in enumerate(versions) if path in each.paths), None)
        holding = (each for each in versions[:1] + after if self.tree(each).exists(path)) if after is not None else ()
        return next(iter(holding), None)

    def lacked(self, version: Version, paths: Iterable[str]) -> list[str]:
        """Those of `paths` that certainly didn't exist at the time, not even as files that weren't kept."""
        if (others := read_listing(self.repository, version.listing)) is None:
            return []
        held = self.blobs(version)
        return [path for path in paths if path not in held and digest(path) not in others]

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the history against other processes. The system frees the lock of one that is killed."""
        from filelock import FileLock, Timeout

        if self._locked:
            yield
            return
        try:
            self.place.mkdir(parents=True, exist_ok=True)
            with FileLock(self.place / "history.lock", timeout=_WAIT_SECONDS):
                self._locked = True
                self._prepare()
                yield
        except Timeout:
            raise FileError(
                tr("Another window is writing to this history."), tr("Try again in a moment."), file=str(self.place)
            ) from None
        except OSError as error:
            raise write_error(error, str(self.place)) from error
        finally:
            self._locked = False

    def commit(
        self,
        files: Mapping[str, bytes],
        others: Iterable[str],
        kind: Kind,
        *,
        name: str = "",
        source: str = "",
        always: bool = False,
        joined: Version | None = None,
        links: Mapping[str, str] | None = None,
        modes: Mapping[str, int] | None = None,
    ) -> Version | None:
        """Add a version, unless it would equal the last. `others` are the paths that exist but aren't kept."""
        from dulwich.index import commit_tree
        from dulwich.objects import Blob, Commit

        with self.writing():
            latest = self.latest()
            before = self.blobs(latest)
            blobs = {path: Blob.from_string(data) for path, data in files.items()}
            changed = {path for path, blob in blobs.items() if before.get(path) != blob.id} | before.keys() - blobs
            if latest and latest.links is not None and links is not None:
                changed |= {path for path in blobs if latest.links.get(path) != links.get(path)}
            # Earlier releases stored private files, whose dropping out is no change to the folder.
            changed = {path for path in changed if path in blobs or not is_secret(path)}
            if not changed and not always:
                return None
            now = datetime.now().astimezone().replace(microsecond=0)
            listing = self._save_listing(others)
            name, paths = self._free_name(name), tuple(sorted(changed))
            version = Version("", now, kind, name, paths, listing, source, links, modes or {})
            with opened(self.repository) as repo, self._write_errors():
                store = LooseObjects(repo)
                for path in changed & blobs.keys():
                    store.add_object(blobs[path])
                entries = [(os.fsencode(path), blob.id, stat.S_IFREG | 0o644) for path, blob in blobs.items()]
                commit: Any = Commit()
                commit.tree = commit_tree(store, entries)  # type: ignore[arg-type]
                commit.parents = [parent.id.encode() for parent in (latest, joined) if parent]
                commit.author = commit.committer = _AUTHOR
                commit.author_time = commit.commit_time = int(now.timestamp())
                commit.author_timezone = commit.commit_timezone = 0
                commit.message = commit_message(version)
                store.add_object(commit)
            write_atomically(self.repository / BRANCH, commit.id + b"\n", make_folders=True)
            return replace(version, id=commit.id.decode())

    def rename(self, id: str, name: str) -> None:
        """Name an earlier version. Its id stays, so the name is kept beside the repository."""
        with self.writing():
            self.update(names={**self.record().get("names", {}), id: self._free_name(name, id)})

    def has_dialects(self, version: Version) -> bool:
        return version.id in self.record().get("dialects", {})

    def keep_dialects(self, version: Version, dialects: Mapping[str, Any]) -> None:
        """How the code read each entry. They take a while to work out, so they follow their version, once."""
        with self.writing():
            if not self.has_dialects(version):
                name = self._save_beside(json.dumps(dialects, sort_keys=True).encode())
                self.update(dialects={**self.record().get("dialects", {}), version.id: name})

    def update(self, **fields: object) -> None:
        with self.writing():
            save_record(self.place / RECORD, FORMAT, {**self.record(), **fields})

    def absorb(self, other: "History") -> None:
        """Copy another history's objects, listings and names into this one."""
        with self.writing():
            with opened(other.repository) as source, opened(self.repository) as repo, self._write_errors():
                store = LooseObjects(repo)
                for name in source.object_store:
                    store.add_object(source[name])
            for listing in (other.repository / "listings").glob("[!.]*"):
                write_atomically(self.repository / "listings" / listing.name, listing.read_bytes(), make_folders=True)
            theirs, ours = other.record(), self.record()
            self.update(**{key: theirs.get(key, {}) | ours.get(key, {}) for key in ("names", "former_ids", "dialects")})

    def _prepare(self) -> None:
        from dulwich.repo import Repo

        if not self.record():
            self.update(folder=str(self.folder))
        if not self.repository.is_dir():
            # A repository appears whole or not at all.
            fresh = self.place / "history.new"
            shutil.rmtree(fresh, ignore_errors=True)
            Repo.init_bare(str(fresh), mkdir=True, default_branch=b"main").close()
            fresh.rename(self.repository)

    def _free_name(self, name: str, id: str = "") -> str:
        name = " ".join(name.split())
        if name and any(version.name == name and version.id != id for version in self.versions()):
            raise UsageError(tr("A version is already named {name}.", name=name), tr("Choose another name."))
        return name

    def _save_listing(self, paths: Iterable[str]) -> str:
        disk, lines = DiskTree(self.folder, self.allowed), []
        for path in paths:
            lines.append(digest(path))
            if (is_secret(path) or is_settings(path)) and disk.is_private(path):
                lines.append(f"{digest(path)}:{stamp(self.folder / path)}")
        return self._save_beside("\n".join(sorted(lines)).encode())

    def _save_beside(self, data: bytes) -> str:
        """Under a name that its bytes give it, so that versions share it."""
        name = hashlib.sha256(data).hexdigest()[:20]
        if not (self.repository / "listings" / name).exists():
            write_atomically(self.repository / "listings" / name, data, make_folders=True)
        return name

    @contextmanager
    def _write_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise write_error(error, str(self.repository)) from error


class LooseObjects:
    """Writes loose objects by rename. Git's way leaves a lock file after a kill, which blocks the next save."""

    def __init__(self, repo: "Repo", *, also_packed: bool = False) -> None:
        self._repo = repo
        self._also_packed = also_packed
        self.added: set[bytes] = set()

    def add_object(self, item: Any) -> None:
        name = item.id.decode()
        path = Path(self._repo.path, "objects", name[:2], name[2:])
        if not (path.exists() if self._also_packed else item.id in self._repo.object_store):
            write_atomically(path, item.as_legacy_object(), make_folders=True)
        self.added.add(item.id)


def _head(repo: "Repo") -> list[bytes]:
    refs: Any = repo.refs
    return [refs[BRANCH.encode()]] if BRANCH.encode() in refs else []
