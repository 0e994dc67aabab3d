"""The worker's store of renders: a selection is rendered again only if a file that it read has changed.

An Assembly is large, so only as many are kept as fit in `ASSEMBLY_BYTES`. What is derived from one with
`Render.fact` is small, and is kept for as long as the render is valid.
"""

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from workbench.errors import WorkbenchError
from workbench.files.tree import OverlayTree, Tree
from workbench.i18n import language
from workbench.model.assembly import Assembly
from workbench.model.project import MANIFEST, Project
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.sweep.axes import MAX_COMBINATIONS
from workbench.sweep.runaways import assemble_case, runaways_in

T = TypeVar("T")

ASSEMBLY_BYTES = 96 * 1024**2
_SELECTIONS = 2 * MAX_COMBINATIONS
_VERSIONS = 3  # of one selection: as saved, with unsaved edits, and in a version that is compared
_MOMENTS = 4
_OUTLINES = 16  # how many states of the project are remembered for one entry


@dataclass(eq=False)
class _Record:
    """`outline` stands for the Project and the list of files; `digests` for the contents of `reads`."""

    outline: object
    reads: tuple[str, ...]
    digests: tuple[bytes, ...]
    unsaved: bool = False  # it read unsaved text
    facts: dict[Hashable, Any] = field(default_factory=dict)


class _Moment:
    """One tree's digests, each computed once."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.listing = hash(tree.paths())
        self._digests: dict[str, bytes] = {}

    def digests(self, paths: tuple[str, ...]) -> tuple[bytes, ...]:
        known = self._digests
        return tuple([known.get(path) or known.setdefault(path, self._digest(path)) for path in paths])

    def _digest(self, path: str) -> bytes:
        try:
            data = b"+" + self.tree.read_bytes(path)
        except WorkbenchError as error:
            # Unsaved text that its file's encoding can't hold has no bytes, yet it renders.
            data = ascii((str(error), self.tree.text(path))).encode()
        return hashlib.blake2b(data, digest_size=16).digest()


class Render:
    """One selection in one tree. Nothing is rendered until `assembly` or a new `fact` is asked for."""

    def __init__(self, store: "Store", tree: Tree, selection: Selection) -> None:
        self.tree, self.selection = tree, selection
        self._store, self._key, self._moment = store, _key_of(selection), store.moment(tree)
        self.project = discover(self._moment.tree, selection)
        self._outline = store.outline(self.project, self._moment.listing, selection.entry)
        self._record = store.find(self._key, self._outline, self._moment)
        self._assembly: Assembly | None = None

    @property
    def assembly(self) -> Assembly:
        if self._assembly is None:
            self._assembly = self._store.held(self._record) or self._render()
        return self._assembly

    def knows(self, derive: Callable[["Render"], object]) -> bool:
        return self._record is not None and derive in self._record.facts

    def fact(self, derive: Callable[["Render"], T]) -> T:
        """`derive(self)`, remembered. Pass a module-level function that looks only at files that the render read."""
        if self._record is None:
            self._assembly = self._render()
        assert self._record is not None
        facts = self._record.facts
        if derive not in facts:
            facts[derive] = derive(self)
        return cast("T", facts[derive])

    def _render(self) -> Assembly:
        assembly = assemble_case(self.tree, self.selection)
        self._store.rendered += 1
        if assembly.error and assembly.error.rule == "limit" and runaways_in(self.tree):
            # What a runaway would have read isn't known, so nothing could tell when this is out of date.
            self._record = _Record(self._outline, (), ())
            return assembly
        if self._record is None:
            reads = (MANIFEST, *assembly.reads)
            unsaved = isinstance(self.tree, OverlayTree) and not self.tree.edits.keys().isdisjoint(reads)
            self._record = _Record(self._outline, reads, self._moment.digests(reads), unsaved)
            self._store.add(self._key, self._record)
        self._store.hold(self._record, assembly)
        return assembly


class Store:
    """`rendered` counts the renders so far."""

    def __init__(self, assembly_bytes: int = ASSEMBLY_BYTES) -> None:
        self.rendered = 0
        self.held_bytes = 0
        self._room = assembly_bytes
        self._records: OrderedDict[bytes, list[_Record]] = OrderedDict()
        self._assemblies: OrderedDict[_Record, tuple[Assembly, int]] = OrderedDict()
        self._moments: dict[Hashable, _Moment] = {}
        self._outlines: dict[str | None, list[tuple[Project, int, object]]] = {}

    def moment(self, tree: Tree) -> _Moment:
        known = self._moments.pop(tree.key, None)
        moment = self._moments[tree.key] = known or _Moment(tree)
        if len(self._moments) > _MOMENTS:
            del self._moments[next(iter(self._moments))]
        return moment

    def outline(self, project: Project, listing: int, entry: str | None) -> object:
        """One token for all equal projects, so that a thousand records are checked without comparing any."""
        outlines = self._outlines.setdefault(entry, [])
        for known, files, token in outlines:
            if known is project and files == listing:
                return token
        equal = (token for known, files, token in outlines if files == listing and known == project)
        token = next(equal, None) or object()
        outlines[:] = [(project, listing, token), *(each for each in outlines if each[2] is not token)][:_OUTLINES]
        return token

    def find(self, key: bytes, outline: object, moment: _Moment) -> _Record | None:
        versions = self._records.get(key, [])
        for record in versions:
            if record.outline is outline and record.digests == moment.digests(record.reads):
                versions.remove(record)
                versions.append(record)
                self._records.move_to_end(key)
                return record
        return None

    def add(self, key: bytes, record: _Record) -> None:
        versions = self._records.setdefault(key, [])
        versions.append(record)
        self._records.move_to_end(key)
        dropped = [versions.pop(0)] if len(versions) > _VERSIONS else []
        if len(self._records) > _SELECTIONS:
            dropped += self._records.popitem(last=False)[1]
        # Typing seldom goes back, so of an earlier edit only the facts stay.
        outdated = [old for old in versions[:-1] if old.unsaved and record.unsaved]
        for old in (*dropped, *outdated):
            self.held_bytes -= self._assemblies.pop(old, (None, 0))[1]

    def held(self, record: _Record | None) -> Assembly | None:
        return self._assemblies[record][0] if record is not None and record in self._assemblies else None

    def hold(self, record: _Record, assembly: Assembly) -> None:
        size = _size_of(assembly)
        self.held_bytes += size - self._assemblies.pop(record, (None, 0))[1]
        self._assemblies[record] = assembly, size
        while self.held_bytes > self._room:
            self.held_bytes -= self._assemblies.popitem(last=False)[1][1]


def _size_of(assembly: Assembly) -> int:
    """An estimate. The text is held again in `blocks`, and Chinese takes two bytes a character."""
    items = len(assembly.spans) + 2 * len(assembly.layers) + len(assembly.branches) + len(assembly.candidates)
    return 2_000 + 4 * sum(len(message.text) for message in assembly.messages) + 200 * items


def _key_of(selection: Selection) -> bytes:
    spelled = "\n".join([language(), *sorted(selection.key)])
    return hashlib.blake2b(spelled.encode("utf-8", "surrogatepass"), digest_size=16).digest()


STORE = Store()


def render_of(tree: Tree, selection: Selection) -> Render:
    """From the store that every sweep shares."""
    return Render(STORE, tree, selection)
