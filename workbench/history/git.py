"""The user's own git repository, which is only ever read."""

import heapq
import os
import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from workbench.errors import UsageError
from workbench.history.git_access import git_object, is_partial, not_fetched, opened, repository_of
from workbench.history.git_tree import GitTree
from workbench.i18n import tr

if TYPE_CHECKING:
    from dulwich.repo import Repo

_COMMITS_WALKED = 2000
_TRUNKS = ("origin/HEAD", "main", "master", "trunk", "origin/main", "origin/master", "origin/trunk")
_ANCESTRY = re.compile(r"([~^])(\d*)")
_REV = re.compile(r"([^~^]+)((?:[~^]\d{0,6})*)")
_REF_KINDS: dict[str, Literal["branch", "tag"]] = {
    "refs/heads/": "branch",
    "refs/tags/": "tag",
    "refs/remotes/": "branch",
}


@dataclass(frozen=True)
class GitRef:
    """`rev` is unambiguous; `name` is what people type."""

    rev: str
    name: str
    kind: Literal["branch", "tag", "commit"]
    subject: str
    time: datetime


def git_tree(folder: Path, rev: str, allowed: tuple[Path, ...] = ()) -> GitTree | None:
    """The workspace as of a branch, tag or commit, which may be followed by `~N` and `^N`.

    `A...B` stands for the merge base of the two, as in git; a side that is left out is HEAD.
    """
    found = repository_of(folder, allowed)
    if found is None:
        return None
    top, prefix = found
    with opened(top) as repo:
        commit = _merge_base(repo, rev) if "..." in rev else _commit(repo, rev)
        if commit is None:
            return None
        if _Paths(repo).id_of(commit, prefix) is None:
            cause = tr("The folder {folder} doesn't exist in {rev}.", folder=prefix.rstrip("/"), rev=rev)
            raise UsageError(cause, tr("Choose a commit that holds it."))
        tree = GitTree(top, commit.id.decode(), prefix, folder, allowed)
        if is_partial(repo):
            # Discovery passes over a file that it can't read. What a sparse checkout lacks too is no loss.
            lookup, head = _Paths(repo), _commit(repo, "HEAD") or commit
            if any(
                lookup.id_of(commit, prefix + path) != lookup.id_of(head, prefix + path) for path in tree.unfetched()
            ):
                raise not_fetched(top)
        return tree


def is_shallow(folder: Path, allowed: tuple[Path, ...] = ()) -> bool:
    found = repository_of(folder, allowed)
    if found is None:
        return False
    with opened(found[0]) as repo:
        return bool(repo.get_shallow())


def git_before(folder: Path, rev: str, allowed: tuple[Path, ...] = ()) -> str | None:
    """The REV from which `rev` made its changes: where a branch left the main one, or else the parent."""
    found = repository_of(folder, allowed)
    if found is None:
        return None
    with opened(found[0]) as repo:
        commit = _commit(repo, rev)
        if commit is None:
            return None
        if rev.startswith(("refs/heads/", "refs/remotes/")):
            name = rev.split("/", 2)[2]
            trunks = {trunk: tip for trunk in _TRUNKS if (tip := _commit(repo, trunk))}
            bases = {trunk: _common_ancestor(repo, tip, commit) for trunk, tip in trunks.items()}
            # The local main branch and the remote one may differ, and the branch left the later of them.
            ranked = sorted(filter(bases.get, bases), key=lambda trunk: (-bases[trunk].commit_time, "/" in trunk))
            if ranked and name not in _TRUNKS and all(bases[trunk].id != commit.id for trunk in ranked):
                return f"{ranked[0]}...{name if _commit(repo, name) == commit else rev}"
        return f"{rev}^" if _parent(repo, commit, 1) else None


def git_refs(folder: Path, commits: int = 50, file: str = "", allowed: tuple[Path, ...] = ()) -> list[GitRef]:
    """HEAD, branches and tags, each kind newest first, then the last commits that changed the folder.

    With `file`, the commits are all those that changed that file.
    """
    found = repository_of(folder, allowed)
    if found is None:
        return []
    top, prefix = found
    refs = []
    with opened(top) as repo:
        for full in sorted(map(os.fsdecode, repo.refs.allkeys())):
            start = next((start for start in _REF_KINDS if full.startswith(start)), "")
            if start and not full.endswith("/HEAD") and (commit := _commit(repo, full)):
                refs.append(_ref(commit, full, full.removeprefix(start), _REF_KINDS[start]))
        refs.sort(key=lambda ref: (ref.kind, ref.rev.startswith("refs/remotes/"), -ref.time.timestamp()))
        if head := _commit(repo, "HEAD"):
            if file:
                real = Path(os.path.realpath(top / prefix / file))
                names = {prefix + file, real.relative_to(top).as_posix() if real.is_relative_to(top) else prefix + file}
                log = list(_log(repo, head, sorted(names)))
            else:
                log = list(islice(_log(repo, head, [prefix], _COMMITS_WALKED), commits))
            refs = [_ref(head, "HEAD", "HEAD", "branch"), *refs]
            refs += [_ref(each, each.id.decode(), each.id.decode()[:8], "commit") for each in log]
    return refs


def _log(repo: "Repo", head: Any, paths: list[str], most: int | None = None) -> Iterator[Any]:
    """The commits that changed `paths`, newest first. As in git, a merge that took them from one side is passed by."""
    lookup = _Paths(repo)

    def state(commit: Any) -> list[bytes | None]:
        return [lookup.id_of(commit, path) for path in paths]

    pending, seen = [(0, 0, head)], {head.id}
    while pending and (most is None or len(seen) <= most):
        commit = heapq.heappop(pending)[2]
        parents = [parent for which in range(len(commit.parents)) if (parent := _parent(repo, commit, which + 1))]
        if any(each.tree not in repo.object_store for each in (commit, *parents)):
            continue  # a treeless clone has fetched no more
        here = state(commit)
        if same := next((parent for parent in parents if state(parent) == here), None):
            parents = [same]
        elif any(here) or (parents and not paths[0].endswith("/")):
            yield commit
        for parent in parents:
            if parent.id not in seen:
                seen.add(parent.id)
                heapq.heappush(pending, (-parent.commit_time, len(seen), parent))


def _merge_base(repo: "Repo", rev: str) -> Any:
    names = [name or "HEAD" for name in rev.split("...", 1)]
    first, second = (_commit(repo, name) for name in names)
    if first is None or second is None:
        return None
    if base := _common_ancestor(repo, first, second):
        return base
    if repo.get_shallow():
        cause = tr("This shallow clone ends before {first} and {second} meet.", first=names[0], second=names[1])
        raise UsageError(cause, tr("Fetch the rest with “git fetch --unshallow”."), file=repo.path)
    cause = tr("{first} and {second} have no commit in common.", first=names[0], second=names[1])
    raise UsageError(cause, tr("Compare them directly, without “...”."))


def _common_ancestor(repo: "Repo", first: Any, second: Any) -> Any:
    from dulwich.graph import find_merge_base

    bases = find_merge_base(repo, [first.id, second.id])
    return git_object(repo, bases[-1]) if bases else None


def _ref(commit: Any, rev: str, name: str, kind: Literal["branch", "tag", "commit"]) -> GitRef:
    subject = commit.message.decode("utf-8", "replace").strip().partition("\n")[0]
    return GitRef(rev, name, kind, subject, datetime.fromtimestamp(commit.commit_time).astimezone())


def _commit(repo: "Repo", rev: str) -> Any:
    from dulwich.errors import RefFormatError
    from dulwich.objectspec import AmbiguousShortId, parse_commit
    from dulwich.refs import check_ref_format

    parts = _REV.fullmatch(rev)
    name: Any = os.fsencode("HEAD" if parts and parts[1] == "@" else parts[1] if parts else "")
    if not parts or not check_ref_format(b"refs/" + name):
        return None
    try:
        commit = parse_commit(repo, name)
    except AmbiguousShortId:
        raise UsageError(tr("Several commits start with {rev}.", rev=rev), tr("Give more of the id.")) from None
    except (KeyError, ValueError, AssertionError, RefFormatError):
        return None
    for sign, digits in _ANCESTRY.findall(parts[2]):
        number = int(digits or 1)
        for which in [1] * number if sign == "~" else [number] * (number > 0):
            commit = commit and _parent(repo, commit, which)
    return commit


def _parent(repo: "Repo", commit: Any, which: int) -> Any:
    """None also where a shallow clone ends."""
    known = which <= len(commit.parents) and commit.parents[which - 1] in repo.object_store
    return git_object(repo, commit.parents[which - 1]) if known else None


class _Paths:
    """Finds paths in many commits, which share most of their folders."""

    def __init__(self, repo: "Repo") -> None:
        self._repo = repo
        self._known: dict[tuple[bytes, str], bytes | None] = {}

    def id_of(self, commit: Any, path: str) -> bytes | None:
        """A folder's path ends in `/`, unless it is the top. For a path in a submodule, that is its commit."""
        return self._find(commit.tree, path)

    def _find(self, tree: bytes, path: str) -> bytes | None:
        if not path:
            return tree
        if (tree, path) not in self._known:
            name, slash, rest = path.partition("/")
            entries, mode, found = git_object(self._repo, tree), 0, None
            if os.fsencode(name) in entries:
                mode, found = entries[os.fsencode(name)]
            if slash and found and stat.S_ISDIR(mode):
                found = self._find(found, rest)
            elif slash and stat.S_ISREG(mode):
                found = None
            self._known[tree, path] = found
        return self._known[tree, path]
