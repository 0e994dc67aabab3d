"""Matching the manifest's file patterns: `*` stays within a folder, and `**` crosses folders."""

import posixpath
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase


def clean_path(path: str) -> str:
    """A path as a user may write it, in the spelling that trees use."""
    return posixpath.normpath(path.strip().replace("\\", "/"))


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
        fixed = re.split(r"[*?[]", clean_path(pattern))[0].removesuffix("/")
        found.update({path: None for path in paths if path.startswith(fixed) and matches(path, pattern)})
    return tuple(found)
