"""The job that matches a capture: the fit in one tree, then in its history."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from workbench.captures.capture import Capture
from workbench.captures.fitting import Fitting
from workbench.captures.outcome import Match
from workbench.files.tree import Tree
from workbench.model.selection import Selection
from workbench.worker.progress import JobProgress

_REPORT_SECONDS = 0.05
_SLOW_SECONDS = 0.4


def match_capture(
    tree: Tree, capture: Capture, given: Selection, folder: Path | None = None, allowed: tuple[Path, ...] = ()
) -> Iterator[Match | JobProgress]:
    """Yields the Match, and again with its `version` if the history of `folder` has one that fits better.

    What `given` chooses is kept, and all else is searched. Raises `WorkbenchError`.
    """
    began = reported = time.monotonic()
    for step in _steps(tree, capture, given, folder, allowed):
        if isinstance(step, Match):
            yield step
        elif (now := time.monotonic()) - reported > _REPORT_SECONDS:
            reported = now
            yield JobProgress(int(step * 100), 100, now - began > _SLOW_SECONDS)


def _steps(
    tree: Tree, capture: Capture, given: Selection, folder: Path | None, allowed: tuple[Path, ...]
) -> Iterator[Match | float]:
    fitting = Fitting(tree, capture.with_plain_line_ends or capture, given)
    yield from fitting.steps()
    match = yield from fitting.concluded()
    if plain := capture.with_plain_line_ends:
        as_sent = Fitting(tree, capture, given)
        yield from as_sent.steps()
        other = yield from as_sent.concluded()
        if other.fits and as_sent.merit >= fitting.merit:
            match, fitting = other, as_sent
        else:
            match, capture = replace(match, exact=False, set_aside=(*match.set_aside, "line_ends")), plain
    yield match
    if folder and not match.fits:
        from workbench.captures.older import OlderVersions  # git's library is slow to import

        older = OlderVersions(folder, allowed, capture, given)
        yield from older.steps(tree, fitting.search if match.entry else None)
        if found := older.found:
            yield replace(match, version=found.title if found.named else found.rev, version_title=found.title)
