"""What `.gitignore` and `.ignore` files leave out."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from workbench import limits
from workbench.errors import FileError
from workbench.files.decoding import decode

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

IGNORE_FILES = (".gitignore", ".ignore")


class IgnoreRules(NamedTuple):
    base: str = ""  # from the repository's top to the workspace, ending in `/`
    specs: tuple[tuple[str, "GitIgnoreSpec"], ...] = ()  # each with its folder from that top, the outermost first

    def with_file(self, folder: str, file: Path) -> "IgnoreRules":
        """`folder` is where its rules apply: a path in the workspace that ends in `/`, or nothing."""
        spec = _read_spec(file)
        return self._replace(specs=(*self.specs, (self.base + folder, spec))) if spec else self

    def ignores(self, path: str) -> bool:
        """A folder's path ends in `/`."""
        for folder, spec in reversed(self.specs):
            verdict = spec.check_file((self.base + path)[len(folder) :]).include
            if verdict is not None:
                return verdict
        return False


def rules_above(root: Path) -> IgnoreRules:
    """Those of the repository that `root` lies in. If they ignore `root` itself, they say nothing about its files."""
    top = next((folder for folder in (root, *root.parents) if os.path.exists(folder / ".git")), None)
    if top is None:
        return IgnoreRules()
    rules, folder = IgnoreRules().with_file("", top / ".git/info/exclude"), ""
    for part in root.relative_to(top).parts:
        for name in IGNORE_FILES:
            rules = rules.with_file(folder, top / folder / name)
        folder += part + "/"
        if rules.ignores(folder):
            return IgnoreRules()
    return rules._replace(base=folder)


def _read_spec(file: Path) -> "GitIgnoreSpec | None":
    try:
        if file.is_symlink() or not file.is_file() or file.stat().st_size > limits.FILE_BYTES:
            return None
        lines = [line for line in decode(file.read_bytes()).text.split("\n") if line and not line.startswith("#")]
    except (OSError, FileError):
        return None
    if not lines:
        return None
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines:
        # As in git, a line that is no pattern matches nothing, and the others hold.
        with suppress(ValueError, re.error):
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns)
