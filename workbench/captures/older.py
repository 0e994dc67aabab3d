"""Looking through the versions and recent commits for one that fits a capture."""

from collections.abc import Collection, Hashable, Iterator
from contextlib import suppress
from pathlib import Path

from workbench.captures.capture import Capture
from workbench.captures.conclusion import conclude
from workbench.captures.fitting import Fitting
from workbench.captures.search import Search
from workbench.errors import WorkbenchError
from workbench.files.entry_names import file_of
from workbench.files.tree import Tree
from workbench.history.revisions import Revision, list_revisions, resolve
from workbench.model.project import MANIFEST
from workbench.model.selection import Selection

MOST_VERSIONS = 200
_MOST_RENDERS = 600  # for each


class OlderVersions:
    """Its steps yield the share that has been looked through. `found` is the newest that fits, or a named twin."""

    def __init__(self, folder: Path, allowed: tuple[Path, ...], capture: Capture, given: Selection) -> None:
        self._folder, self._allowed, self._capture, self._given = folder, allowed, capture, given
        self.found: Revision | None = None

    def steps(self, tree: Tree, near: Search | None) -> Iterator[float]:
        """`near` is the best fit in `tree`, if it has one. Only states that differ in its files are searched."""
        files = {MANIFEST, *near.attempts.evidence.files, *near.best.assembly.reads} if near else ()
        states = {_state(tree, files)}
        revisions = self._revisions()
        hint, fitting = near.best.draft if near else None, None
        for number, revision in enumerate(revisions):
            if fitting is not None and not revision.named:
                continue
            with suppress(WorkbenchError):
                older = resolve(self._folder, revision.rev, self._allowed)
                state = _state(older, files)
                if state == fitting:
                    self.found = revision
                    return
                if fitting is None and state not in states:
                    states.add(state)
                    search = Fitting(older, self._capture, self._given, _MOST_RENDERS)
                    yield from ((number + share) / len(revisions) for share in search.steps(hint))
                    if _fits(search):
                        self.found, fitting = revision, state
                        if revision.named:
                            return
            yield (number + 1) / len(revisions)

    def _revisions(self) -> list[Revision]:
        revisions = []
        with suppress(WorkbenchError):
            revisions = list_revisions(self._folder, self._allowed)
        versions = [each for each in revisions if each.kind == "version"]
        recent = [each for number, each in enumerate(versions) if number < MOST_VERSIONS or each.named]
        return [*recent, *(each for each in revisions if each.kind == "commit")]


def _state(tree: Tree, files: Collection[str]) -> Hashable:
    paths = sorted(files) or [path for path in tree.paths() if not tree.is_private(path)][:500]
    return tuple((path, hash(tree.text(file_of(path)))) for path in paths)


def _fits(fitting: Fitting) -> bool:
    """Only a search that left no text over is worth its conclusion."""
    if fitting.search is None or fitting.search.best.apart or fitting.merit <= 0:
        return False
    return any(match and match.fits for match in conclude(fitting.search))
