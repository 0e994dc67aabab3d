"""Which golden file belongs to which case, and which files are golden files of ours at all."""

import hashlib
import posixpath
import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property

from workbench.checks.lint_settings import lint_of
from workbench.files.disk import DiskTree
from workbench.files.tree import Tree
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.sweep.axes import mode_axes, optional_axes
from workbench.sweep.cases import Case, entries_of, for_prompt, some_cases
from workbench.sweep.render_cache import render_of

DEFAULT_FOLDER = "golden"
SUFFIX = ".golden"
REQUEST_SUFFIX = ".request" + SUFFIX
_OUR_NAME = re.compile(r"(default(\.request)?|[\w.-]+=[\w=,.-]*)\.golden")
_ENDING = re.compile(r"(-[0-9a-f]{6})?(\.request)?\.golden$")
_WORD = re.compile(r"[A-Za-z0-9]+|\w")  # Chinese has no spaces
_ENTRY = "entry="
_ALIKE = 80  # per cent
_RELATED = 50  # per cent of the words
_COMPARED = 8  # files of an unknown axis, and combinations of a prompt
_AXIS = re.compile(r"(?:^|,)([\w.-]+)=")


class GoldenNames:
    """The files of one prompt are named by their modes alone. Those of the others start with `entry=PATH`."""

    def __init__(self, tree: Tree, project: Project, selection: Selection) -> None:
        self._tree, self._project, self._selection = tree, project, selection
        lint = lint_of(project)
        self._is_declared = bool(lint and lint.golden)
        self._folder = posixpath.normpath(lint.golden.replace("\\", "/")) if lint and lint.golden else DEFAULT_FOLDER
        by_axes: dict[frozenset[str], list[str]] = {}
        for path in tree.paths():
            if (posixpath.dirname(path) or ".") == self._folder and _OUR_NAME.fullmatch(posixpath.basename(path)):
                by_axes.setdefault(frozenset(_AXIS.findall(posixpath.basename(path))), []).append(path)
        self._paths = sorted(path for axes, paths in by_axes.items() if self._are_ours(axes, paths) for path in paths)

    @property
    def are_kept(self) -> bool:
        """A saved version holds prompt files only, so there a missing golden file is no fault."""
        return bool(self._paths) or (self._is_declared and isinstance(self._tree, DiskTree))

    def path_of(self, case: Case) -> str:
        entry = case.selection.entry or next(iter(entries_of(self._project, Selection())), "")
        return self._path(case, "" if entry in self._unprefixed else entry)

    def stale_paths(self, wanted: Collection[str], complete: Collection[str] | None) -> list[str]:
        """Files that no case gives any more. Every case of the `complete` prompts was rendered; None if narrowed."""
        unwanted = [path for path in self._paths if path not in wanted]
        others = _heads(path for path in {*self._tree.paths(), *self._project.entries} if path not in (complete or ()))

        def is_stale(path: str) -> bool:
            name = posixpath.basename(path)
            if path.removesuffix(REQUEST_SUFFIX) + SUFFIX in wanted:
                return True
            if complete is None or "without=" in name:
                return False
            if name.startswith(_ENTRY):
                return not _heads_in(name) & others
            return all(entry in complete for entry in self._unprefixed)

        return list(filter(is_stale, unwanted))

    def _are_ours(self, axes: frozenset[str], paths: list[str]) -> bool:
        """Another tool may name its files `width=80` too. Those of a mode that is gone still read like a prompt."""
        from rapidfuzz.fuzz import ratio

        project = self._project
        if not axes or axes & {"entry", "scenario", "without"}:
            return True
        prompts = dict.fromkeys((*entries_of(project, Selection())[:1], *project.prompts))
        for prompt in prompts:
            own = discover(self._tree, self._bare(prompt))
            if any(_safe(axis.name) in axes for axis in (*mode_axes(own), *optional_axes(own))):
                return True
        held = [words for path in paths[:_COMPARED] if (words := _WORD.findall(self._tree.text(path) or ""))]
        rendered = (_WORD.findall(self._text(case)) for prompt in prompts for case in self._cases(prompt)[:_COMPARED])
        return any(ratio(old, new, score_cutoff=_RELATED) for new in rendered for old in held)

    @cached_property
    def _unprefixed(self) -> tuple[str, ...]:
        """The best prompt, unless the files belong to another: a new ranking must not rename them."""
        project = self._project
        best = entries_of(project, Selection())
        names = list(map(posixpath.basename, self._paths))
        if project.entry_mode or not best or not names:
            return best
        prefixed = {head for name in names if name.startswith(_ENTRY) for head in _heads_in(name)}
        free = [path for path in project.prompts or best if not _heads([path]) & prefixed]
        if all(name.startswith(_ENTRY) for name in names):
            return best if best[0] in free else ()
        if len(free) < 2:
            return tuple(free)
        likeness = {}
        for path in free:
            likeness[path] = self._likeness(path)
            if likeness[path] == 100:
                break
        nearest = max(likeness, key=likeness.__getitem__)
        return (nearest if likeness[nearest] >= _ALIKE else free[0],)

    def _likeness(self, prompt: str) -> float:
        """Of the prompt's first combination and the file that it would have, in per cent."""
        from rapidfuzz.fuzz import ratio

        case = self._cases(prompt)[0]
        if (text := self._tree.text(self._path(case, ""))) is None:
            return 0
        return ratio(text.splitlines(), self._text(case).splitlines())

    def _bare(self, prompt: str) -> Selection:
        bare = replace(self._selection, scenario=None, without=frozenset(), samples=True)
        return for_prompt(self._project, bare, prompt)

    def _cases(self, prompt: str) -> list[Case]:
        selection = self._bare(prompt)
        return some_cases(discover(self._tree, selection), selection)[0]

    def _text(self, case: Case) -> str:
        return render_of(self._tree, case.selection).assembly.instruction_text

    def _path(self, case: Case, entry: str) -> str:
        """A name that every file system takes. A digest tells apart values that had to be respelled."""
        parts = [*case.settings, *(("without", name) for name in sorted(case.selection.without))]
        if entry:
            parts.insert(0, ("entry", entry))
        exact = ",".join(f"{name}={value}" for name, value in parts) or "default"
        stem = _safe(exact)
        if stem != exact or any(value != value.lower() for _, value in parts):
            stem += f"-{hashlib.sha256(exact.encode(errors='replace')).hexdigest()[:6]}"
        return posixpath.normpath(posixpath.join(self._folder, stem + SUFFIX))


def _safe(text: str) -> str:
    return re.sub(r"[^\w=,.-]", "-", text).encode()[:150].decode(errors="ignore")


def _heads(entries: Iterable[str]) -> set[str]:
    """How the names of these entries' files begin, up to the first comma."""
    return {_safe(_ENTRY + entry).partition(",")[0] for entry in entries}


def _heads_in(name: str) -> set[str]:
    """An entry's own name may end like a digest."""
    stems = _ENDING.sub("", name), name.removesuffix(REQUEST_SUFFIX).removesuffix(SUFFIX)
    return {stem.partition(",")[0] for stem in stems}
