"""Going on after a template has run away and killed the worker.

The worker names each case before it renders it. When it dies, its parent runs the job again and says which cases
were fatal. Those now fail like any other render, so no feature needs a recovery of its own.
"""

import hashlib
import re
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from workbench import limits
from workbench.assembly.assemble import assemble
from workbench.errors import WorkbenchError
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.assembly import Assembly
from workbench.model.project import MANIFEST
from workbench.model.selection import Selection
from workbench.project.discovery import discover

# The first runaway costs the full time limit. These keep the rest of a sweep from costing it again.
_SECONDS_AFTER_ONE = 0.5
_MOST_RUNAWAYS = 6
_MOST_SLOW_PATTERNS = 20  # with the runaways, fewer than the parent remembers
_PATTERN = "pattern "


def runaways_in(tree: Tree) -> list[Finding]:
    return [finding for _, finding in _known(tree)]


def assemble_case(tree: Tree, selection: Selection, *, brief: bool = False) -> Assembly:
    """As `assemble`. A case that ran away, or is likely to, gives an assembly whose error is a `limit`."""
    # A runaway in discovery isn't one case's fault, and would happen again in the next.
    with suppress(WorkbenchError):
        discover(tree, selection)
    traits, known = frozenset(map(_digest, selection.key)), _known(tree)
    barred = _barred_files(traits, known)
    error = next((finding for others, finding in known if others == traits), None)
    error = error or barred.get("") or barred.get(MANIFEST)
    if error is None and len(known) >= _MOST_RUNAWAYS:
        error = _not_rendered(known[0][1])
    if error:
        return Assembly(error=error, findings=(error,))
    case = " ".join([_name_of(tree.key), *sorted(traits)])
    with limits.rendering(case), limits.timed("", _SECONDS_AFTER_ONE if known else None):
        return assemble(tree, selection, brief=brief, barred=barred)


def search_within_limit(pattern: str, texts: Iterable[str]) -> bool | None:
    """Whether a user's regular expression is found. None if it has ever run away: it isn't tried again."""
    slow = [overrun.case for overrun in limits.overruns if overrun.case.startswith(_PATTERN)]
    case = _PATTERN + _digest(pattern)
    if case in slow or len(slow) >= _MOST_SLOW_PATTERNS:
        return None
    with limits.rendering(case), limits.timed(MANIFEST, _SECONDS_AFTER_ONE if slow else None):
        return any(re.search(pattern, text, re.MULTILINE) for text in texts)


_Known = list[tuple[frozenset[str], Finding]]


def _known(tree: Tree) -> _Known:
    cases = ((overrun.case.split(), overrun.finding) for overrun in limits.overruns)
    return [(frozenset(traits), finding) for (name, *traits), finding in cases if name == _name_of(tree.key)]


def _barred_files(traits: frozenset[str], known: _Known) -> dict[str, Finding]:
    """A file that ran away twice isn't run in a case that has all the values which those cases share."""
    barred = {}
    for _, finding in known:
        alike = [others for others, other in known if other.file == finding.file]
        if len(alike) > 1 and frozenset.intersection(*alike) <= traits:
            barred[finding.file] = _not_rendered(finding)
    return barred


def _not_rendered(runaway: Finding) -> Finding:
    return replace(runaway, message=tr("Not rendered, because this file ran away in other combinations."))


@lru_cache(maxsize=8)
def _name_of(key: Hashable) -> str:
    """A tree's name in every process, which the order of a set must not change."""
    if isinstance(key, tuple | frozenset):
        return _digest(" ".join(sorted(map(_name_of, key)) if isinstance(key, frozenset) else map(_name_of, key)))
    return _digest(repr(key))


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()
