"""A commit of the user's repository, with its files as a checkout would have them."""

import hashlib
import io
import os
import re
import stat
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.errors import FileError, WorkbenchError
from workbench.files.globs import is_outside, starting_with
from workbench.files.secrets import is_secret
from workbench.files.tree import check_size, missing
from workbench.history.commits import SUBMODULE, CommitTree, Entry, Repos, reading
from workbench.history.git_access import check_belongs, git_object, is_work_tree, opened
from workbench.i18n import tr

if TYPE_CHECKING:
    from dulwich.repo import Repo

_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize \d+\s*")


def is_lfs_pointer(data: bytes) -> bool:
    return _LFS_POINTER.fullmatch(data) is not None


class GitTree(CommitTree):
    """Submodules are at their recorded commit, LFS files have their content, and line ends are the checkout's."""

    def is_private(self, path: str) -> bool:
        with reading() as repos:
            return super().is_private(path) or is_secret(self._follow(repos, path)[0])

    def entry(self, path: str) -> Entry | None:
        """What the commit holds there: for a link, the link."""
        with reading() as repos:
            return self._follow(repos, path, last_link=False)[1]

    def stored(self, path: str) -> bytes | None:
        """A file's bytes, or a link's target, as git has them."""
        entry = self.entry(path)
        if entry is None or not (stat.S_ISREG(entry.mode) or stat.S_ISLNK(entry.mode)):
            return None
        with opened(entry.repository) as repo:
            return bytes(git_object(repo, entry.id).data)

    def unfetched(self) -> list[str]:
        """The files whose bytes a partial clone has left on the server."""
        with reading() as repos:
            entries = {path: self._follow(repos, path)[1] for path in self.paths()}
            return [path for path, each in entries.items() if each and each.id not in repos(each.repository)]

    def _stays_out(self, path: str, entry: Entry | None) -> bool:
        return entry is None and (self._disk.is_private(path) or self._is_ignored(path))

    def _is_ignored(self, path: str) -> bool:
        """No commit says anything about such a file, such as a CLAUDE.local.md: it is neither new nor to be shared."""
        disk = self._disk
        return not is_outside(path) and disk.exists(path) and path not in starting_with(disk.paths(), path)

    def ignored_paths(self) -> tuple[str, ...]:
        return self._disk.ignored_paths()

    def paths_below(self, folder: str) -> tuple[str, ...]:
        return tuple(sorted({*super().paths_below(folder), *filter(self._is_ignored, self._disk.paths_below(folder))}))

    def former_stamp(self, path: str) -> str:
        if is_outside(path) or not (self._disk.exists(path) and self._stays_out(path, self.entry(path))):
            return ""
        with opened(self.repository) as repo, suppress(OSError):
            is_newer = int((self.folder / path).stat().st_mtime) > git_object(repo, self.commit.encode()).commit_time
            return "unknown" if is_newer else ""
        return ""

    def _load(self, repo: "Repo", path: str, place: str, entry: Entry) -> bytes:
        if entry.mode == SUBMODULE:
            if not self.exists(path):
                raise missing(path)
            cause = tr("This file is in a submodule whose commit {id} isn't here.", id=entry.id.decode()[:8])
            raise FileError(cause, tr("Run “git fetch” in the submodule."), file=path)
        data: bytes = git_object(repo, entry.id).data
        if pointer := _LFS_POINTER.fullmatch(data):
            return self._lfs_content(repo, path, pointer[1].decode())
        return self._with_line_ends(repo, path, place.removeprefix(entry.top), data)

    def _on_disk(self, path: str) -> bytes | None:
        try:
            return self._disk.read_bytes(path)
        except WorkbenchError:
            return None

    def _lfs_content(self, repo: "Repo", path: str, id: str) -> bytes:
        kept = Path(repo.commondir(), "lfs", "objects", id[:2], id[2:4], id)
        if kept.is_file():
            check_size(path, kept.stat().st_size)
        for data in (self._on_disk(path), kept.read_bytes() if kept.is_file() else None):
            if data is not None and hashlib.sha256(data).hexdigest() == id:
                return data
        # Without Git LFS, a checkout holds the pointer itself.
        if (data := self._on_disk(path)) and is_lfs_pointer(data) and id.encode() in data:
            return data
        cause = tr("This file is kept in Git LFS, and its content at that commit isn't here.")
        raise FileError(cause, tr("Fetch it with “git lfs fetch --all”."), file=path)

    def _with_line_ends(self, repo: "Repo", path: str, inner: str, data: bytes) -> bytes:
        from dulwich.line_ending import line_ending_filter_for_action, read_eol_config, resolve_crlf_action

        if repo.path not in self._conversions:
            self._conversions[repo.path] = read_eol_config(repo.get_config_stack())[:2]
        attributes = repo.get_gitattributes().match_path(os.fsencode(inner))
        if attributes.get(b"binary"):
            return data
        convert = line_ending_filter_for_action(resolve_crlf_action(attributes, *self._conversions[repo.path]))
        if convert is None:
            return data
        # Git calls such a file unchanged whichever line ends an editor has given it.
        on_disk = self._on_disk(path)
        return on_disk if on_disk and on_disk.replace(b"\r\n", b"\n") == data else convert.smudge(data)

    @cached_property
    def _conversions(self) -> dict[str, Any]:
        return {}

    def _enter_submodule(self, repos: Repos, place: str, entry: Entry) -> Entry:
        checkout = self.repository / place
        homes = [checkout] if is_work_tree(checkout) else []
        modules = Path(repos(entry.repository).controldir(), "modules")
        if (name := self._submodule_name(repos, place, entry)) and ".." not in Path(name).parts:
            homes.append(modules / name.lstrip("/"))
        for home in homes:
            with suppress(FileError):
                if home == checkout:
                    check_belongs(Path(os.path.realpath(checkout)), (self.repository, *self.allowed))
                with opened(home) as repo:
                    return Entry(stat.S_IFDIR, git_object(repo, entry.id).tree, home, f"{place}/")
        return entry

    def _submodule_name(self, repos: Repos, place: str, entry: Entry) -> str | None:
        """Git keeps its objects under this name, also once it is no longer checked out."""
        from dulwich.config import ConfigFile, parse_submodules

        if entry.top:
            return place.removeprefix(entry.top)
        repo = repos(self.repository)
        with suppress(KeyError, ValueError):
            listed = git_object(repo, git_object(repo, self._top.id)[b".gitmodules"][1]).data
            modules = parse_submodules(ConfigFile.from_file(io.BytesIO(listed)))
            return next((os.fsdecode(name) for path, _, name in modules if os.fsdecode(path) == place), None)
        return None
