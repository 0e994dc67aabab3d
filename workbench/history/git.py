"""The user's own git repository, which is only ever read."""

import os
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from workbench.errors import UsageError
from workbench.history.commits import CommitTree, git_object, opened
from workbench.i18n import tr

if TYPE_CHECKING:
    from dulwich.repo import Repo

_COMMITS_WALKED = 2000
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


def repository_of(folder: Path) -> tuple[Path, str] | None:
    """The top of the work tree that holds `folder`, and the folder's path in it, ending in `/` unless empty."""
    real = Path(os.path.realpath(folder))
    for top in (real, *real.parents):
        if os.path.isfile(top / ".git") or os.path.isfile(top / ".git" / "HEAD"):
            return top, "".join(f"{part}/" for part in real.relative_to(top).parts)
    return None


def git_tree(folder: Path, rev: str, allowed: tuple[Path, ...] = ()) -> CommitTree | None:
    """The workspace as of a branch, tag or commit, which may be followed by `~N` and `^N`."""
    found = repository_of(folder)
    if found is None:
        return None
    top, prefix = found
    with opened(top) as repo:
        commit = _commit(repo, rev)
        if commit is None:
            return None
        if _subtree(repo, commit, prefix) is None:
            cause = tr("The folder {folder} doesn't exist in {rev}.", folder=prefix.rstrip("/"), rev=rev)
            raise UsageError(cause, tr("Choose a commit that holds it."))
        return CommitTree(top, commit.id.decode(), prefix, folder, allowed)


def git_refs(folder: Path, commits: int = 50) -> list[GitRef]:
    """HEAD, branches and tags, each kind newest first, then the last commits that changed the folder."""
    found = repository_of(folder)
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
            refs = [_ref(head, "HEAD", "HEAD", "branch"), *refs, *_log(repo, head, prefix, commits)]
    return refs


def _log(repo: "Repo", commit: Any, prefix: str, count: int) -> list[GitRef]:
    refs: list[GitRef] = []
    for _ in range(_COMMITS_WALKED):
        if commit is None or len(refs) >= count:
            break
        parent = _parent(repo, commit, 1)
        if _subtree(repo, commit, prefix) not in (None, parent and _subtree(repo, parent, prefix)):
            refs.append(_ref(commit, commit.id.decode(), commit.id.decode()[:8], "commit"))
        commit = parent
    return refs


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


def _subtree(repo: "Repo", commit: Any, prefix: str) -> bytes | None:
    name = commit.tree
    for part in prefix.split("/")[:-1]:
        tree = git_object(repo, name) if name in repo.object_store else None
        if tree is None or tree.type_name != b"tree" or os.fsencode(part) not in tree:
            return None
        name = tree[os.fsencode(part)][1]
    return bytes(name)
