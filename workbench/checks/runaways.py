"""Going on with the checks after a runaway template has killed the worker.

A run says which case it is about to render, so its caller knows where it died and starts another that leaves that case
out. Cases that resemble two runaways are left out too, which keeps the whole run near one time limit.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from workbench import jobs
from workbench.checks.report import Case, Progress, Report
from workbench.errors import LimitError, WorkbenchError
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.project import MANIFEST
from workbench.model.selection import Selection

_SHORT_SECONDS = 0.5
_MOST_RUNAWAYS = 6


@dataclass(frozen=True)
class Runaways:
    """The errors so far, each with the index of its case. Measuring coverage counts as the case after the last."""

    errors: tuple[tuple[int, Finding], ...] = ()

    @property
    def seconds(self) -> float | None:
        """What a render may take, if that is less than the full limit."""
        return _SHORT_SECONDS if self.errors else None

    def after(self, last: Progress | None, error: WorkbenchError) -> "Runaways | None":
        """For the next run, or None if it would die the same way: outside a render, or in the manifest's patterns."""
        if last is None or last.case is None or not isinstance(error, LimitError) or error.finding.file == MANIFEST:
            return None
        return Runaways((*self.errors, (last.case, error.finding)))

    def report(self, error: WorkbenchError) -> Report:
        """All that is known when no further run can be made."""
        return Report().joined(dict.fromkeys([*(finding for _, finding in self.errors), error.finding]))

    def error_of(self, index: int, cases: Sequence[Case]) -> Finding | None:
        """Why a case isn't rendered: it ran away, or it has the values that one file's runaways have in common."""
        if own := dict(self.errors).get(index):
            return own
        for _, finding in self.errors:
            alike = [
                set(cases[at].modes) for at, other in self.errors if other.file == finding.file and at < len(cases)
            ]
            suspect = len(alike) > 1 and set.intersection(*alike) <= set(cases[index].modes)
            if suspect or len(self.errors) >= _MOST_RUNAWAYS:
                return replace(finding, message=tr("Not rendered, because this file ran away in other combinations."))
        return None


def check_in_worker(
    stream: Callable[..., Iterator[Progress | Report]], tree: Tree, selection: Selection, axes: Sequence[str] = ()
) -> Report:
    """`stream` is a worker's. A mode that `selection` gives a value is pinned; `axes` are further things to vary."""
    runaways = Runaways()
    while True:
        last = None
        try:
            for item in stream(jobs.checking, tree, selection, axes, runaways):
                if isinstance(item, Report):
                    return item
                last = item
        except LimitError as error:
            if (more := runaways.after(last, error)) is None:
                return runaways.report(error)
            runaways = more
