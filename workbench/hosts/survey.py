"""What a host finds in a folder, and following includes from there."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.files.entry_names import split_entry
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.model.listings import Listing, Shelf
from workbench.model.project import FileKind, Mode, Slot, StackEntry, reach
from workbench.templating.contained.contained_source import ContainedSource, read_contained
from workbench.templating.dialects import Dialect
from workbench.templating.include_names import Names
from workbench.templating.source import Source, known_source, read_source

# Outlining a file with more tags would use up the time limit, and block the folder's other files.
_MOST_TAGS = 20_000


@dataclass
class Survey:
    """What a host makes of a folder."""

    layout: str  # as `inspect` prints it
    names: Names
    guessed: bool = False  # no host's rules say what each file and mode is, so the templates have to tell
    kinds: dict[str, FileKind] = field(default_factory=dict)
    sources: dict[str, Source | None] = field(default_factory=dict)
    includes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    entries: list[str] = field(default_factory=list)
    prompts: list[str] = field(default_factory=list)  # the entries that the folder ships
    contenders: list[str] = field(default_factory=list)  # the best few prompts, where the order is a guess
    strays: set[str] = field(default_factory=set)  # fragments that nothing includes, and no code loads
    maybe_included: dict[str, set[str]] = field(default_factory=dict)  # what only a wholly computed name includes
    unlisted: set[str] = field(default_factory=set)  # files that are read, but are private or outside the folder
    entry_mode: str = ""
    entry_of: dict[str, str] = field(default_factory=dict)
    modes: list[Mode] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)
    persona_slot: str = ""
    stack: dict[str, Any] = field(default_factory=dict)  # implied manifest keys, which the folder's own beat
    listings: dict[str, Listing] = field(default_factory=dict)
    shelves: list[Shelf] = field(default_factory=list)
    stacks: dict[str, StackEntry] = field(default_factory=dict)
    imports: dict[str, tuple[str, ...]] = field(default_factory=dict)  # as `includes`, for files that hosts expand
    root_above: int = 0
    findings: list[Finding] = field(default_factory=list)

    def add_templates(self, tree: Tree, dialect: Dialect, paths: Iterable[str]) -> None:
        """Take these files, and all that they can include, as templates."""
        pending = list(paths)
        while pending:
            path = pending.pop()
            if path not in self.includes:
                pending += self._read(tree, dialect, path)

    def read_as(self, tree: Tree, dialect: Dialect, prompt: str, settled: Container[str]) -> set[str]:
        """Read a prompt and its includes again in another dialect, but for those that are `settled`. Returns them."""
        read: set[str] = set()
        pending = [prompt]
        while pending:
            path = pending.pop()
            if path not in read and (path == prompt or path not in settled):
                read.add(path)
                pending += self._read(tree, dialect, path)
        return read

    def included(self) -> set[str]:
        """The files that some template includes."""
        return {target for targets in self.includes.values() for target in targets}

    def reach(self, *paths: str) -> set[str]:
        return reach(self.includes, paths)

    def _read(self, tree: Tree, dialect: Dialect, path: str) -> tuple[str, ...]:
        source = self.sources[path] = outlined(tree, path, dialect)
        targets = self._targets(tree, source) if source else ()
        file, key = split_entry(path)
        containers = (source.string.files if isinstance(source, ContainedSource) else (file,)) if key else ()
        for each in containers or (path,):
            self.kinds.setdefault(each, "data" if key else "fragment")
        self.includes[path] = (*containers, *targets)
        return targets

    def _targets(self, tree: Tree, source: Source) -> tuple[str, ...]:
        names = self.names.near(source.path)
        found: list[str | None] = []
        sure: set[str | None] = set()
        for include in source.outline.includes:
            named = [names.resolve(name, tree) for name in include.names]
            found += named
            sure.update(named)
            for pattern in include.patterns:
                # A name that is wholly computed could be any file: only templates are likely.
                is_narrow = bool(pattern.strip("*/"))
                paths = tree.paths() if is_narrow else [p for p in self.kinds if self.kinds[p] in ("entry", "fragment")]
                fitting = [p for p in paths if p != source.path and fnmatchcase(names.name_of(p) or "", pattern)]
                found += fitting
                sure.update(fitting if is_narrow else ())
        targets = tuple(dict.fromkeys(path for path in found if path and not tree.is_private(path)))
        self.unlisted.update(path for path in sure if path and (tree.is_private(path) or path.startswith("../")))
        self.maybe_included[source.path] = {path for path in targets if path not in sure}
        return targets


def outlined(tree: Tree, path: str, dialect: Dialect) -> Source | None:
    """None for a file that can't be read. Rendering it says why."""
    try:
        if split_entry(path)[1]:
            with limits.timed(path):
                return read_contained(tree, path, dialect)
        file = tree.read(path)
        # Every unsaved file comes here at each key.
        if (known := known_source(path, file, dialect)) and len(known.pieces) <= _MOST_TAGS // 2 and not known.error:
            return known
        if sum(map(file.text.count, dialect.tag_starts)) > _MOST_TAGS:
            return None
        with limits.timed(path):
            return read_source(path, file, dialect)
    except WorkbenchError:
        return None
