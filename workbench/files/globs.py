"""Matching the manifest's file patterns: `*` stays within a folder, and `**` crosses folders."""

import posixpath
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from workbench.files.secrets import is_secret

_WILDCARD = re.compile(r"[*?[]")


def clean_path(path: str) -> str:
    """A path as a user may write it, in the spelling that trees use."""
    return posixpath.normpath(path.strip().replace("\\", "/"))


def is_pattern(path: str) -> bool:
    return _WILDCARD.search(path) is not None


def is_outside(path: str) -> bool:
    """Whether a clean path leaves the workspace by its spelling, on any system."""
    return re.match(r"\.\.(/|$)|/|[A-Za-z]:", path) is not None


def matches(path: str, pattern: str) -> bool:
    steps = clean_path(pattern).split("/")
    reached = _past_stars({0}, steps)
    for part in path.split("/"):
        moved = {n + 1 for n in reached if n < len(steps) and fnmatchcase(part, steps[n])}
        reached = _past_stars(moved | {n for n in reached if steps[n : n + 1] == ["**"]}, steps)
    return len(steps) in reached


def _past_stars(reached: set[int], steps: list[str]) -> set[int]:
    for n, step in enumerate(steps):
        if step == "**" and n in reached:
            reached.add(n + 1)
    return reached


def expand(patterns: Iterable[str], paths: Iterable[str]) -> tuple[str, ...]:
    """The matching paths: pattern by pattern, and in the order of `paths` for each."""
    paths = list(paths)
    found: dict[str, None] = {}
    for pattern in patterns:
        fixed = _WILDCARD.split(clean_path(pattern))[0].removesuffix("/")
        matching = (path for path in paths if path.startswith(fixed) and matches(path, pattern))
        found.update({path: None for path in matching if path == fixed or not is_secret(path)})
    return tuple(found)
