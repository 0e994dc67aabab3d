"""What a REV stands for: a version's name or id, a git ref, or another folder."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from workbench.errors import FileError, UsageError, suggestion
from workbench.files.disk import DiskTree
from workbench.files.tree import Tree
from workbench.history.git import git_before, git_refs, git_tree, is_shallow
from workbench.history.repository import History
from workbench.i18n import tr, trn


@dataclass(frozen=True)
class Revision:
    """A tree that can be chosen. `rev` is what `resolve` takes. `paths` are the files that a version changed."""

    rev: str
    title: str
    kind: Literal["version", "branch", "tag", "commit"]
    time: datetime
    note: str = ""
    named: bool = False
    paths: tuple[str, ...] = ()


def resolve(folder: Path, rev: str, allowed: Iterable[Path] = ()) -> Tree:
    """Tries versions, then git refs, then folders. Raises `UsageError` with the nearest names."""
    allowed = tuple(allowed)
    history = History(folder, allowed)
    # A damaged history or repository matters only if the name is found nowhere else.
    damage: FileError | None = None
    try:
        if version := history.find(rev):
            return history.tree(version)
    except FileError as error:
        damage = error
    try:
        if tree := git_tree(history.folder, rev, allowed):
            return tree
    except FileError as error:
        damage = damage or error
    if rev and os.path.isdir(other := os.path.expanduser(rev)):
        return DiskTree(Path(other), allowed)
    if damage:
        raise damage
    names = [version.name or version.short_id for version in history.versions()]
    names += [ref.name for ref in git_refs(folder, commits=0, allowed=allowed)]
    if "..." in rev:
        rev = next((side for side in rev.split("...", 1) if side and not git_tree(history.folder, side, allowed)), rev)
    remedy = suggestion(rev, names) if names else tr("Save one first, with “workbench version save”.")
    if is_shallow(folder, allowed):
        remedy += " " + tr("This is a shallow clone: “git fetch --unshallow” brings the older commits.")
    raise UsageError(tr("There is no version, git ref or folder named “{rev}”.", rev=rev), remedy)


def range_end(folder: Path, rev: str) -> str | None:
    """The B of `A...B`, which is what that REV is compared with. `A...` has none, and neither has any other REV."""
    if "..." not in rev or os.path.isdir(os.path.expanduser(rev)) or History(folder).find(rev):
        return None
    return rev.split("...", 1)[1] or None


def changed_since(folder: Path, rev: str, allowed: tuple[Path, ...] = ()) -> str | None:
    """The REV to compare `rev` with to see what it changed, or None if nothing came before it."""
    versions = [version.id for version in History(folder).versions()]
    if rev in versions:
        return next(iter(versions[versions.index(rev) + 1 :]), None)
    return git_before(folder, rev, allowed)


def saved_revisions(folder: Path) -> list[Revision]:
    """The versions, newest first."""
    named = tr("named")
    return [
        Revision(each.id, each.title, "version", each.time, named if each.name else "", bool(each.name), each.paths)
        for each in History(folder).versions()
        if not each.is_repeat
    ]


def git_revisions(folder: Path, file: str = "", allowed: tuple[Path, ...] = ()) -> list[Revision]:
    """Branches, tags and recent commits, or all commits that changed `file`; none outside a repository."""
    kinds = {"branch": tr("branch"), "tag": tr("tag")}
    return [
        Revision(ref.rev, ref.subject or ref.name, ref.kind, ref.time, ref.name)
        if ref.kind == "commit"
        else Revision(ref.rev, ref.name, ref.kind, ref.time, ref.subject if ref.rev == "HEAD" else kinds[ref.kind])
        for ref in git_refs(folder, file=file, allowed=allowed)
    ]


def list_revisions(folder: Path, allowed: tuple[Path, ...] = ()) -> list[Revision]:
    """Every tree that can be chosen by name. A repository that can't be read offers none."""
    versions = saved_revisions(folder)
    try:
        return versions + git_revisions(folder, allowed=allowed)
    except FileError:
        return versions


def last_different(versions: Sequence[Revision]) -> Revision | None:
    """The newest version before the last change, or the only state there has been."""
    changes = (index for index, version in enumerate(versions[:-1]) if version.paths)
    return versions[next(changes, len(versions) - 2) + 1] if versions else None


def when(time: datetime, now: datetime | None = None) -> str:
    """A time as people say it: `today 14:02`."""
    days = ((now or datetime.now()).date() - time.date()).days
    clock = f"{time:%H:%M}"
    if days == 0:
        return tr("today {time}", time=clock)
    if days == 1:
        return tr("yesterday {time}", time=clock)
    if 1 < days < 7:
        return trn("{n} day ago {time}", "{n} days ago {time}", days, time=clock)
    return f"{time:%Y-%m-%d} {clock}"
