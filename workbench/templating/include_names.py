"""Include names ↔ paths of the workspace."""

import posixpath
from dataclasses import dataclass
from functools import lru_cache

from workbench.files.tree import Tree


@dataclass(frozen=True)
class Names:
    """Each mount is `(name prefix, folder)`; both are empty or end in `/`. The first that has the file wins."""

    mounts: tuple[tuple[str, str], ...] = (("", ""),)
    inferred: bool = False

    @classmethod
    def from_roots(cls, roots: tuple[str, ...]) -> "Names":
        folders = [posixpath.normpath(root) for root in roots or (".",)]
        return cls(tuple(("", "" if folder == "." else folder + "/") for folder in folders))

    def near(self, path: str) -> "Names":
        """In a repository with several inferred roots, a template looks in those above it first."""
        if not self.inferred or len(self.mounts) == 1:
            return self
        return Names(tuple(sorted(self.mounts, key=lambda mount: not path.startswith(mount[1]))), inferred=True)

    def candidates(self, name: str) -> list[str]:
        """Where the name may be. As in Jinja's own loader, a name with `..` or a backslash is nowhere."""
        return list(_candidates(self.mounts, str.__str__(name)))

    def resolve(self, name: str, tree: Tree) -> str | None:
        return next((path for path in self.candidates(name) if tree.exists(path)), None)

    def name_of(self, path: str) -> str | None:
        """The name under which a file can be included, if any."""
        for prefix, folder in (
            sorted(self.mounts, key=lambda m: (-len(m[1]), -len(m[0]))) if self.inferred else self.mounts
        ):
            if path.startswith(folder):
                return prefix + path[len(folder) :]
        return None


@lru_cache(maxsize=4096)
def _candidates(mounts: tuple[tuple[str, str], ...], name: str) -> tuple[str, ...]:
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if not parts or ".." in parts or "\\" in name:
        return ()
    name = "/".join(parts)
    return tuple(folder + name[len(prefix) :] for prefix, folder in mounts if name.startswith(prefix))
