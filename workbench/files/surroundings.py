"""Where a tree's folder lies, which decides what a host finds above it and in the user's home."""

import os
import posixpath
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Surroundings(NamedTuple):
    """Paths are a tree's: relative to `root`, or absolute. Nothing here reads a file's contents."""

    root: Path
    allowed: tuple[Path, ...] = ()

    def absolute(self, path: str) -> Path:
        return Path(os.path.normpath(self.root / path))

    def permits(self, path: str) -> bool:
        real = Path(os.path.realpath(self.root / path))
        return any(real.is_relative_to(folder) for folder in (self.root, *self.allowed))

    def holds(self, path: str) -> bool:
        return os.path.exists(self.root / path)

    def holds_inside(self, path: str) -> bool:
        """False for a link that leads out of the folder."""
        return Path(os.path.realpath(self.root / path)).is_relative_to(self.root)

    def links_leading_out(self, folder: str) -> dict[str, str]:
        """The folder, or else its subfolders, where they link to a place that isn't allowed → that place."""
        paths = [folder]
        if self.holds(folder) and self.permits(folder):
            with suppress(OSError), os.scandir(self.root / folder) as entries:
                paths = sorted(f"{folder}/{entry.name}" for entry in entries if entry.is_symlink())
        linked = (path for path in paths if os.path.isdir(self.root / path) and not self.permits(path))
        return {path: os.path.realpath(self.root / path) for path in linked}

    def path_of(self, place: Path) -> str:
        """Relative if it lies in the workspace."""
        real = Path(os.path.realpath(place))
        return (real.relative_to(self.root) if real.is_relative_to(self.root) else place).as_posix()

    def folders_above(self) -> list[str]:
        """`..`, `../..` and so on, up to the top of the disk."""
        return [posixpath.join(*[".."] * (depth + 1)) for depth in range(len(self.root.parents))]
