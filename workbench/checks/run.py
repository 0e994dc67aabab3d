"""Checking a workspace: its files, every combination and scenario, and the golden files. Run this in a worker."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from workbench.checks import golden, user_checks
from workbench.checks.in_files import Folder
from workbench.checks.in_prompt import found_in, rule_findings
from workbench.checks.lint_settings import is_enabled, unsilenced
from workbench.checks.report import Report, merged
from workbench.errors import failure
from workbench.files.disk import DiskTree
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.assembly import Assembly
from workbench.model.choices import describe
from workbench.model.project import TEMPLATE_ENDINGS, Project
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.sweep.axes import OFF, TooManyCombinationsError, optional_axes
from workbench.sweep.cases import MOST_TRIED, Case, every_case, single_changes
from workbench.sweep.render_cache import Render, render_of
from workbench.sweep.runaways import runaways_in
from workbench.why.branch_search import measure_coverage
from workbench.worker.progress import JobProgress

_SLICE_SECONDS = 0.03
_SLOW_SECONDS = 1.0


@dataclass(frozen=True)
class _Outcome:
    """What is kept of one render. `applied` indexes the user's checks; `layers` are the names that they may use."""

    findings: tuple[Finding, ...]
    reads: frozenset[str]
    failed: bool = False
    applied: frozenset[int] = field(default_factory=frozenset)
    layers: frozenset[str] = field(default_factory=frozenset)


def checking(
    tree: Tree, selection: Selection, axes: Sequence[str] = (), *, live: bool = False, only_first: bool = False
) -> Iterator[JobProgress | Report]:
    """Yields progress every few hundredths of a second, and the report last.

    A `live` run is the window's: there a chosen entry doesn't keep the others from being checked, and golden
    files aren't compared.
    """
    began = turned = time.monotonic()
    project = discover(tree, selection)
    cases = (
        (Case(describe(project, selection), {}, selection),) if only_first else _cases(project, selection, axes, live)
    )
    run = _Run(tree, project, selection, cases, not live and golden.keeps_golden_files(tree, project))
    run.whole = not only_first and _is_whole(project, selection)
    total = len(cases) + len(project.files)
    for done, _ in enumerate(run.steps(live, with_coverage=not only_first)):
        if (now := time.monotonic()) - turned > _SLICE_SECONDS:
            yield JobProgress(min(done, total), total, now - began > _SLOW_SECONDS)
            turned = time.monotonic()
    yield run.report()


def _cases(project: Project, selection: Selection, axes: Sequence[str], live: bool = False) -> tuple[Case, ...]:
    """Every combination, alone and under each scenario; then probes, with samples for whatever they need."""
    axes = [name for name in axes if name != "scenario" or project.slot(name)]
    # What the user tries out in the window must not fail a check that was written for the scenario.
    as_written = {check.scenario or "" for check in user_checks.checks_of(project) if live}
    cases = every_case(project, selection, axes, scenarios=True, as_written=as_written)
    skipped = ("scenario", "choice", "entry") if selection.entry and not live else ("scenario", "choice")
    varied = [
        axis.pinned(OFF) if axis.kind == "capability" else axis
        for axis in optional_axes(project)
        if axis.kind not in skipped and axis.name not in axes
    ]
    start = replace(cases[0], selection=replace(cases[0].selection, samples=True))
    return *cases, *islice(single_changes(start, varied), MOST_TRIED)


def update_golden_files(tree: DiskTree, selection: Selection, axes: Sequence[str] = ()) -> int:
    """Returns how many files changed. A combination that fails to render keeps its file, and so do pinned-out ones."""
    project = discover(tree, selection)
    texts: dict[str, str] = {}
    whole = _is_whole(project, selection)
    for case in _cases(project, selection, axes):
        if case.probe:
            continue
        assembly = render_of(tree, case.selection).assembly
        if assembly.error:
            whole = False
        else:
            texts |= golden.golden_texts(project, case, assembly)
    return golden.write_golden_files(tree, texts, golden.stale_paths(tree, project, texts, whole))


def _is_whole(project: Project, selection: Selection) -> bool:
    """Whether nothing narrows the run to some of the combinations."""
    pinned = any(mode.name in selection.values for mode in project.modes)
    return not (pinned or selection.scenario or selection.without or selection.entry)


def _likely_entries(project: Project) -> list[str]:
    """Where templates have an ending of their own, a Markdown file among them is documentation."""
    marked = any(entry.lower().endswith(TEMPLATE_ENDINGS) for entry in project.entries[:1])
    return [entry for entry in project.entries if not marked or entry.lower().endswith(TEMPLATE_ENDINGS)]


class _Run:
    def __init__(
        self, tree: Tree, project: Project, selection: Selection, cases: tuple[Case, ...], with_golden: bool
    ) -> None:
        self.tree, self.project, self.selection, self.cases = tree, project, selection, cases
        self.whole = True
        self._first: Assembly | None = None
        self._golden: set[str] | None = set() if with_golden else None
        self._found: list[tuple[Finding, int | None]] = []
        self._read: set[str] = set()
        self._applied: set[int] = set()
        self._layers: set[str] = set()

    def steps(self, live: bool, with_coverage: bool) -> Iterator[None]:
        """Yields after each step."""
        tree, project, selection = self.tree, self.project, self.selection
        for index, case in enumerate(self.cases):
            render = render_of(tree, case.selection)
            self._first = self._first or render.assembly
            self._take(index, render, render.fact(_probed if case.probe else _checked))
            yield None
        folder = Folder(tree, project, selection, self._first)
        for file in project.files.values():
            folder.visit(file)
            yield None
        entries = [selection.entry] if selection.entry and not live else _likely_entries(project)
        found = list(folder.findings([finding for finding, _ in self._found], self._read, entries))
        found += user_checks.idle_checks(tree, project, self._applied if self.whole else None, self._layers)
        if self._golden is not None:
            found += golden.leftovers(golden.stale_paths(tree, project, self._golden, self.whole))
        if with_coverage:
            for measured in measure_coverage(tree, selection):
                found += measured.findings if measured else ()
                yield None
        found += runaways_in(tree)
        self._found += [(finding, None) for finding in found]

    def _take(self, index: int, render: Render, outcome: _Outcome) -> None:
        case = self.cases[index]
        if misuse := next((finding for finding in outcome.findings if finding.rule == "usage"), None):
            raise failure(misuse)
        found = list(outcome.findings)
        other_entry = case.selection.entry != self.selection.entry
        if other_entry:
            # An entry of lower rank is often a part of a prompt, or a message, and has no need to instruct.
            found = [finding for finding in found if finding.rule != "no-instruction"]
        self.whole &= not outcome.failed
        self._read |= outcome.reads - ({case.selection.entry} if other_entry else set())
        self._applied |= outcome.applied
        self._layers |= outcome.layers
        if self._golden is not None and not case.probe and not outcome.failed:
            texts = golden.golden_texts(self.project, case, render.assembly)
            self._golden |= texts.keys()
            found += golden.differences(self.tree, texts)
        self._found += [(finding, index) for finding in found]

    def report(self) -> Report:
        problems = [each for each in merged(self._found, self.cases) if is_enabled(each.finding.rule, self.project)]
        heard = set(unsilenced((problem.finding for problem in problems), self.tree, self.project))
        fixed = {edit.file for finding in heard if finding.fix for edit in finding.fix.edits}
        return Report(
            tuple(problem for problem in problems if problem.finding in heard),
            self.cases,
            tuple(problem.finding for problem in problems if problem.finding not in heard),
            {path: self.tree.text(path) or "" for path in fixed},
            next(iter(self.project.entries), ""),
        )


def _checked(render: Render) -> _Outcome:
    assembly, project = render.assembly, render.project
    findings = render.fact(found_in)
    checks = user_checks.checks_of(project)
    if assembly.error or not checks:
        return _Outcome(findings, assembly.reads, assembly.error is not None)
    applied = {index for index, _, _ in user_checks.applicable_checks(render.tree, project, render.selection, assembly)}
    named = any(check.excludes for check in checks)
    layers = frozenset(name for layer in assembly.layers if named for name in user_checks.layer_names(layer, project))
    return _Outcome(findings, assembly.reads, False, frozenset(applied), layers)


def _probed(render: Render) -> _Outcome:
    """The user never asked for this prompt, so neither its errors nor the user's checks count."""
    assembly = render.assembly
    found = [] if assembly.error else rule_findings(render.tree, render.project, render.selection, assembly)
    return _Outcome(tuple(found), assembly.reads)


def check_live(tree: Tree, selection: Selection, shown: Selection) -> Iterator[JobProgress | Report]:
    """With too many combinations, the one that is `shown` is checked, and the report says so."""

    try:
        yield from checking(tree, selection, live=True)
    except TooManyCombinationsError as error:
        note = replace(error.finding, severity="warning", remedy=tr("Only the previewed one is checked."))
        for item in checking(tree, shown, live=True, only_first=True):
            yield item.joined([note]) if isinstance(item, Report) else item
