"""The patterns by which a rule or skill is tied to the files that the agent works on."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from workbench.files.globs import is_outside, matches
from workbench.hosts.stack import within
from workbench.i18n import tr
from workbench.shortening import shortened

_MOST_EXPANDED = 1000  # for one list. A pattern that would go beyond keeps its braces, and so matches nothing
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_STAND_IN = "example"


def expanded(patterns: Iterable[str]) -> list[str]:
    """With `*.{ts,tsx}` as two patterns."""
    found, room = [], _MOST_EXPANDED
    for pattern in patterns:
        spellings = [pattern]
        while len(spellings) <= room and any(map(_BRACES.search, spellings)):
            spellings = [each for spelling in spellings for each in _first_braces(spelling)]
        if len(spellings) > room:
            spellings = [pattern]
        room -= len(spellings) if len(spellings) > 1 else 0
        found += spellings
    return found


def fits(path: str, patterns: Sequence[str], folder: str = ".") -> bool:
    """Whether a file matches one of the patterns, which start at `folder`. One that names a folder takes all in it."""
    path = path if is_outside(folder) else posixpath.relpath(f"/{path}", f"/{folder}")
    return not is_outside(path) and any(
        matches(path, pattern) or ("*" not in pattern.rpartition("/")[2] and matches(path, f"{pattern}/**"))
        for pattern in (each.strip("/") for each in expanded(patterns))
        if pattern
    )


def matching_file(patterns: Sequence[str], folder: str = ".") -> str:
    """A made-up path that fits, with which checks and diffs can bring the rule in."""
    paths = []
    for pattern in expanded(patterns)[:20]:
        path = re.sub(r"\[(\w)[^\]]*\]", r"\1", pattern.strip("/").replace("**/", "")).replace("?", "x")
        paths.append(within(folder, re.sub(r"\*+", _STAND_IN, path)))
    return next((path for path in paths if fits(path, patterns, folder)), any_file_in(folder))


def any_file_in(folder: str) -> str:
    return within(folder, _STAND_IN)


def why_unmatched(patterns: Sequence[str]) -> str:
    return tr("needs an open {patterns}", patterns=shortened(", ".join(patterns), 120))


def _first_braces(pattern: str) -> list[str]:
    braces = _BRACES.search(pattern)
    if braces is None:
        return [pattern]
    return [pattern[: braces.start()] + option + pattern[braces.end() :] for option in braces[1].split(",")]
