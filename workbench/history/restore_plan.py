"""What a restore would write, delete and leave alone."""

import os
import posixpath
import stat
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial

from workbench.containers.strings import has_entry
from workbench.errors import UsageError, WorkbenchError, suggestion
from workbench.files.disk import DiskTree
from workbench.files.entry_names import file_of
from workbench.files.links import follow, is_inside, link_on_disk
from workbench.files.tree import Tree
from workbench.files.write_plan import Delete, Link, Step, Write
from workbench.history.git import git_tree
from workbench.history.git_tree import GitTree, is_lfs_pointer
from workbench.history.record_version import keepable, sift, with_whole_skills
from workbench.history.repository import History
from workbench.history.restore_strings import former_containers, strings_by_file, with_strings_of
from workbench.history.version import Version
from workbench.history.version_tree import VersionTree, may_keep
from workbench.history.withheld_keys import lacks_keys, would_lose_key
from workbench.i18n import tr


@dataclass(frozen=True)
class RestorePlan:
    steps: tuple[Step, ...] = ()
    left: Mapping[str, str] = field(default_factory=dict)  # the files that stay as they are, each with the reason
    reached: tuple[str, ...] = ()  # the paths that show what the steps replace, which a version keeps first
    strings: dict[str, list[str]] = field(default_factory=dict)  # the containers in which only these keys are restored

    @property
    def written(self) -> tuple[str, ...]:
        return tuple(sorted({step.path for step in self.steps if not isinstance(step, Delete)}))

    @property
    def deleted(self) -> tuple[str, ...]:
        return tuple(sorted({step.path for step in self.steps}.difference(self.written)))


def version_of(history: History, tree: Tree) -> Version | None:
    return history.find(tree.commit) if isinstance(tree, VersionTree) else None


def plan_restore(
    history: History, target: Tree, then: Iterable[str], now: Iterable[str], only: Collection[str] = ()
) -> RestorePlan:
    """`then` and `now` are the prompt files of the target and of the disk; `only` narrows it to some files."""
    disk, version = DiskTree(history.folder, history.allowed), version_of(history, target)
    then, now = set(then), set(now)
    strings = strings_by_file(then | now, only)
    only = [file_of(path) for path in only]
    then, now = set(map(file_of, then)), set(map(file_of, now))
    if not version and not only:
        _check_related(target, then, now)
    wanted, left = sift(target, only or (target.paths() if version else with_whole_skills(target, then)))
    for path in {*wanted, *left}:
        if _is_in_lfs(target, path, wanted.get(path, b"")):
            wanted.pop(path, None)
            left[path] = tr("It is kept in Git LFS.")
    present, unkept = sift(disk, only or with_whole_skills(disk, {*now, *history.blobs(history.latest())}))
    for path in () if only else former_containers((disk, target), {*wanted, *present}, then | now):
        wanted.pop(path, None)
        present.pop(path, None)
    _keep_code(disk, target, strings, wanted, present, left)
    # An ignored file is in no listing, so its absence from one proves nothing.
    extra = (present.keys() if only else present.keys() & set(disk.paths())) - wanted.keys() - left.keys()
    gone = _newcomers(history, disk, target, extra)
    for path in present.keys() & {*wanted, *gone} - strings.keys():
        if would_lose_key(path, present[path], wanted.get(path, b"")):
            left[path] = tr("A key is written in it, which no version could bring back.")
            wanted.pop(path, None)
            gone.pop(path, None)
    for path, data in wanted.items():
        if version and lacks_keys(path, data) and data != present.get(path):
            left[f"{path}#NOT_KEPT"] = tr("No version holds keys. Put yours in the place of each NOT_KEPT mark.")
    if isinstance(target, GitTree) and not only:
        left |= _not_for_git_to_delete(history, set(gone.values()))
    layout = _Layout(disk, target, version)
    writes, relinked = _writes(history, disk, target, layout, wanted, left)
    for place in version.links or () if version else ():
        if not only or place in only:
            layout.resolve(place)  # one that led nowhere, or to a private file
    # A link gives a file that must stay another name, and so does another spelling where case doesn't count.
    staying = {_identity(disk, place) for place in layout.needed}
    gone = {path: entry for path, entry in gone.items() if entry not in left and _identity(disk, entry) not in staying}
    deleted = {*gone.values(), *(place for place, leads in layout.relinks.items() if leads is None)}
    links = [Link(place, leads) for place, leads in sorted(layout.relinks.items()) if leads is not None]
    # Deletions come first: a file may stand where a folder was, or differ from another only in case.
    steps: tuple[Step, ...] = (*map(Delete, sorted(deleted)), *links, *(writes[path] for path in sorted(writes)))
    left = {path: reason for path, reason in unkept.items() if path not in writes} | left
    reached = {*relinked, *gone, *(step.path for step in steps)}
    return RestorePlan(steps, dict(sorted(left.items())), tuple(sorted(reached)), strings)


def _keep_code(
    disk: DiskTree,
    target: Tree,
    strings: dict[str, list[str]],
    wanted: dict[str, bytes],
    present: Collection[str],
    left: dict[str, str],
) -> None:
    """A container that is on disk is wanted as it is there, but for its prompts."""
    strings = {path: keys for path, keys in strings.items() if path in present and path not in left}
    texts, refused = with_strings_of(target, disk, strings)
    left |= refused
    for path in strings:
        if path not in wanted:
            left[path] = tr("It wasn't a prompt file then, and it may hold more than prompts.")
            continue
        try:
            wanted[path] = (
                disk.read(path).edited(texts[path]).to_bytes(path) if path in texts else disk.read_bytes(path)
            )
        except WorkbenchError as error:
            left[path] = error.cause
            del wanted[path]


def check_holds(target: Tree, plan: RestorePlan, only: Collection[str]) -> None:
    """Raises `UsageError` for a file that was asked for by name, and that the target says nothing about."""
    for path in only:
        if not (has_entry(target, path) or path in plan.reached or path in plan.left):
            raise UsageError(tr("That version doesn't hold this file."), suggestion(path, target.paths()), file=path)


def _newcomers(history: History, disk: DiskTree, target: Tree, paths: Collection[str]) -> dict[str, str]:
    """Those that certainly didn't exist in the target, each with what to delete: itself, or a link to its folder."""
    version = version_of(history, target)

    def absent(asked: Collection[str]) -> list[str]:
        return history.lacked(version, asked) if version else [path for path in asked if not target.exists(path)]

    @cache
    def is_new_folder(link: str) -> bool:
        inside = [path for path in disk.paths() if path.startswith(f"{link}/")]
        return len(absent(inside)) == len(inside) and (version is None or version.links is not None)

    found = {}
    for path in absent(paths):
        real, links = follow(disk.root, path, partial(link_on_disk, disk.root))
        link = next(iter(links), path)
        # A link that led nowhere is in no listing, so it may have been there all along.
        if version and links and is_inside(real) and absent([real]):
            continue
        if link == path or is_new_folder(link):
            found[path] = link
    return found


def _writes(
    history: History, disk: DiskTree, target: Tree, layout: "_Layout", wanted: Mapping[str, bytes], left: dict[str, str]
) -> tuple[dict[str, Write], set[str]]:
    """The writes by real path, and the paths whose links change. Those that can't be restored are added to `left`."""
    writes, changed, current = {}, set(), keepable(disk, wanted)
    for path, data in wanted.items():
        disk.locate(path)  # refuses a link that now leads out of the workspace
        real, relinked, doubtful = layout.resolve(path)
        through = real if is_inside(real) else path
        there = current.get(path)
        if relinked:
            changed.add(path)
            there = None if layout.is_cleared(real) else keepable(disk, [real]).get(real)
        if there == data:
            continue
        is_private = not layout.is_cleared(through) and disk.is_private(through)
        if (doubtful and wanted.get(real) != data) or (relinked and not is_inside(real)) or is_private:
            left[path] = tr("It is a link that may have led to another file then.")
        else:
            writes[through] = Write(through, data, _mode(history, target, through) if there is None else None)
    return writes, changed


class _Layout:
    """The folder's links as they will be, once those on the way to each restored file are as they were."""

    def __init__(self, disk: DiskTree, target: Tree, version: Version | None) -> None:
        self._disk, self._target, self._version = disk, target, version
        self.relinks: dict[str, str | None] = {}  # None for a link that goes
        self.needed: set[str] = set()  # the restored files, and the links on their way

    def is_cleared(self, place: str) -> bool:
        return any(place == each or place.startswith(f"{each}/") for each in self.relinks)

    def resolve(self, path: str) -> tuple[str, bool, bool]:
        """Where the file will be; whether a link on its way changes; whether one may have led elsewhere."""
        relinked = doubtful = False

        def link_at(place: str) -> str | None:
            nonlocal relinked, doubtful
            if place not in self.relinks:
                now = None if self.is_cleared(place) else link_on_disk(self._disk.root, place)
                known, then = self._link_then(place)
                if not known or then == now or (now is None and not self._gives_way(place, then)):
                    doubtful |= now is not None and not known
                    return now
                self.relinks[place] = then
            relinked = True
            return self.relinks[place]

        real, links = follow(self._disk.root, path, link_at)
        self.needed |= {real, *links}
        return real, relinked, doubtful

    def _link_then(self, place: str) -> tuple[bool, str | None]:
        """Whether the target says if there was a link, and where it led."""
        target = self._target
        if self._version:
            links = self._version.links
            return links is not None, (links or {}).get(place)
        if isinstance(target, GitTree):
            entry = target.entry(place)
            return True, os.fsdecode(target.stored(place) or b"") if entry and stat.S_ISLNK(entry.mode) else None
        if isinstance(target, DiskTree):
            leads = link_on_disk(target.root, place)
            # A link that leaves another folder would lead somewhere else from this one.
            inside = leads is None or is_inside(posixpath.normpath(posixpath.join(posixpath.dirname(place), leads)))
            return inside, leads
        return False, None

    def _gives_way(self, place: str, link: str | None) -> bool:
        """A folder doesn't, nor the plain file that git checks a link out as where there are no links."""
        if self.is_cleared(place) or not os.path.lexists(self._disk.root / place):
            return True
        return may_keep(self._disk, place) and self._disk.text(place) not in (None, link)


def _check_related(target: Tree, then: set[str], now: set[str]) -> None:
    name = str(target.root) if isinstance(target, DiskTree) else ""
    then, now = ({path for path in paths if not path.upper().startswith("README")} for paths in (then, now))
    if not then:
        cause = tr("There are no prompt files in it, so nothing was restored.")
        raise UsageError(cause, tr("Choose a version, or a copy of this folder."), file=name)
    if isinstance(target, DiskTree) and 2 * len(then & now) < min(len(then), len(now)):
        cause = tr("It has too few prompt files in common with this folder to be a copy, so nothing was restored.")
        raise UsageError(cause, tr("Check its name, or restore single files from it."), file=name)


def _is_in_lfs(target: Tree, path: str, data: bytes) -> bool:
    return is_lfs_pointer((isinstance(target, GitTree) and target.stored(path)) or data)


def _not_for_git_to_delete(history: History, paths: Collection[str]) -> dict[str, str]:
    """As a checkout does, a restore from git deletes only what the present commit of this repository holds."""
    try:
        head = git_tree(history.folder, "HEAD", history.allowed) if paths else None
    except UsageError:
        head = None
    reasons = {}
    for path in paths:
        entry = head.entry(path) if head else None
        if entry is None:
            reasons[path] = tr("It isn't committed to git.")
        elif entry.top or not (stat.S_ISREG(entry.mode) or stat.S_ISLNK(entry.mode)):
            reasons[path] = tr("It belongs to a submodule.")
    return reasons


def _mode(history: History, target: Tree, path: str) -> int | None:
    """The permissions of a file that comes back: those that it had last, or else those in the target."""
    if (last := history.last_holding(path)) and last.links is not None:
        return last.modes.get(path)
    if isinstance(target, DiskTree) and target.exists(path):
        return stat.S_IMODE(target.locate(path).stat().st_mode) | stat.S_IWUSR
    entry = target.entry(path) if isinstance(target, GitTree) else None
    return 0o755 if entry and entry.mode & stat.S_IXUSR else None


def _identity(disk: DiskTree, path: str) -> object:
    try:
        status = (disk.root / path).lstat()
    except OSError:
        return path
    return (status.st_dev, status.st_ino) if status.st_ino else path
