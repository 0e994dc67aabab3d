"""Matching the manifest's file patterns: `*` stays within a folder, and `**` crosses folders."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from workbench import limits
from workbench.files.secrets import is_secret

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_WILDCARD = re.compile(r"[*?[]")
_END = "\0"  # after the path and the pattern, because git's patterns also match all that lies below a matching folder


def clean_path(path: str) -> str:
    """A path as a user may write it, in the spelling that trees use."""
    return posixpath.normpath(path.strip().replace("\\", "/"))


def is_pattern(path: str) -> bool:
    return _WILDCARD.search(path) is not None


def is_outside(path: str) -> bool:
    """Whether a clean path leaves the workspace by its spelling, on any system."""
    return re.match(r"\.\.(/|$)|/|[A-Za-z]:", path) is not None


def matches(path: str, pattern: str) -> bool:
    with limits.timed(""):
        return _compiled(pattern).match_file(path + _END)


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    pattern = re.sub(r"(^|/)\*\*$", r"\1**/*", clean_path(pattern))
    # A bracket that nothing closes is a character of the name.
    return GitIgnoreSpec.from_lines(["/" + re.sub(r"\[(?![^/]+\])", r"\\[", pattern) + _END])


def starting_with(paths: tuple[str, ...], prefix: str) -> tuple[str, ...]:
    """A stretch of a tree's sorted `paths`, at a cost that doesn't grow with the tree."""
    return paths[bisect_left(paths, prefix) : bisect_left(paths, prefix + "\U0010ffff")]


def expand(patterns: Iterable[str], paths: tuple[str, ...]) -> tuple[str, ...]:
    """The matching ones of a tree's sorted `paths`, pattern by pattern."""
    found: dict[str, None] = {}
    for pattern in patterns:
        fixed = _WILDCARD.split(clean_path(pattern))[0].removesuffix("/")
        matching = (path for path in starting_with(paths, fixed) if matches(path, pattern))
        found.update({path: None for path in matching if path == fixed or not is_secret(path)})
    return tuple(found)
