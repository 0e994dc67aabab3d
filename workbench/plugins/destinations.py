"""Where a package belongs in a workspace: by the manifest's patterns, or else by the host."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench.editing.workspace_paths import within
from workbench.files.globs import clean_path, is_pattern, matches
from workbench.files.tree import Tree
from workbench.hosts.file_kinds import is_candidate
from workbench.hosts.host import Arrival
from workbench.hosts.registry import host_of
from workbench.model.project import Project
from workbench.plugins.package import SKILL, Package
from workbench.project.manifest.effective import manifest_of


@dataclass(frozen=True)
class Placement:
    """Each move is a file or folder of the package ("" for all of it), and its path in the workspace."""

    moves: tuple[tuple[str, str], ...]

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(target for _, target in self.moves)

    def files(self, package: Package) -> dict[str, str]:
        """The path in the package → the path in the workspace, for all that is copied."""
        return {
            path: posixpath.join(target, path[len(part) :].lstrip("/")).rstrip("/")
            for part, target in self.moves
            for path in package.tree.paths()
            if within(path, part)
        }


def whole(folder: str) -> Placement:
    return Placement((("", folder),))


def placements(package: Package, tree: Tree, project: Project) -> tuple[Placement, ...]:
    """At least one. The best has the most files that the workspace looks for, and leaves the fewest behind."""
    patterns = _patterns(project, package)
    destination = host_of(tree, project.host).destination(
        Arrival(package.name, package.is_skill, package.settings), project
    )

    def wanted(placement: Placement) -> int:
        return sum(any(matches(path, pattern) for pattern in patterns) for path in placement.files(package).values())

    usual = whole(destination.folder)
    offers = [offer for pattern in patterns for offer in _for_pattern(package, pattern) if wanted(offer)]
    ranked = sorted(dict.fromkeys([usual, *offers]), key=lambda offer: (-wanted(offer), -len(offer.files(package))))
    return tuple(dict.fromkeys([usual, *ranked] if destination.only_whole else ranked))


def _patterns(project: Project, package: Package) -> list[str]:
    """A skill isn't offered to a collection of something else, such as notes or personas."""
    manifest = manifest_of(project)
    if manifest is None:
        return []
    patterns = [
        pattern
        for name, spec in manifest.collections.items()
        for pattern in spec.files or ()
        if not package.is_skill or spec.match or "skill" in f"{name} {pattern}".lower()
    ]
    for spec in () if package.is_skill else (manifest.personas, manifest.overrides):
        patterns += spec.files if spec else ()
    return list(dict.fromkeys(map(clean_path, patterns)))


def _for_pattern(package: Package, pattern: str) -> Iterator[Placement]:
    *folders, last = pattern.split("/")
    if pattern.startswith(("../", "/")) or not is_pattern(pattern):
        return
    wild = [number for number, step in enumerate(folders, 1) if is_pattern(step)]
    for depth in wild:
        yield whole(_filled(folders[:depth], package.name))
    paths = package.tree.paths()
    if package.is_skill:
        if not wild:
            yield Placement(((SKILL, "/".join([*folders, package.name + posixpath.splitext(last)[1]])),))
    elif wild and last == SKILL:
        skills = {
            posixpath.basename(posixpath.dirname(p)): posixpath.dirname(p) for p in paths if p.endswith("/" + SKILL)
        }
        stem = folders[: wild[-1] - 1]
        yield Placement(tuple((part, _filled([*stem, name], package.name)) for name, part in skills.items()))
    elif folders:
        # Its `rules/` or `agents/` go to the workspace's folder of that name; so do files that lie loose.
        home = folders[: wild[0] - 1] if wild else folders
        part = home[-1] if home and any(within(path, home[-1]) for path in paths) else ""
        if wild and part:
            yield Placement(((part, _filled(folders[: wild[0]], package.name)),))
        elif not wild:
            own = [path for path in paths if posixpath.dirname(path) == part and is_candidate(path)]
            moves = ((path, "/".join([*home, posixpath.basename(path)])) for path in own)
            yield Placement(tuple(move for move in moves if matches(move[1], pattern)))


def _filled(steps: Sequence[str], name: str) -> str:
    return "/".join(name if is_pattern(step) else step for step in steps)
