"""Checking a workspace: its files, every case of every prompt, and the golden files. Run this in a worker."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from workbench.checks import golden, user_checks
from workbench.checks.check_plan import Plan, plan_checks
from workbench.checks.golden_names import GoldenNames
from workbench.checks.in_files import Folder
from workbench.checks.in_prompt import found_in, rule_findings
from workbench.checks.lint_settings import is_enabled, unsilenced
from workbench.checks.report import Problem, Report, merged
from workbench.errors import failure
from workbench.files.disk import DiskTree
from workbench.files.entry_names import split_entry
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr, trn
from workbench.model.choices import describe
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.sweep.axes import TooManyCombinationsError
from workbench.sweep.cases import Case, entries_of
from workbench.sweep.render_cache import Render, render_of
from workbench.sweep.runaways import runaways_in
from workbench.sweep.shareable import shareable_render
from workbench.templating.failures import WANTS_VALUES
from workbench.why.branch_search import measure_coverage
from workbench.worker.progress import JobProgress

_SLICE_SECONDS = 0.03
_SLOW_SECONDS = 1.0
_MENDED_BY_SAMPLES = (*WANTS_VALUES, "unknown-filter")
# These are about the folder, or say themselves that no prompt reads the file.
_NEVER_FOLDED = ("unused-file", "manifest", "plugin-manifest", "managed-folder", "golden")


@dataclass(frozen=True)
class _Outcome:
    """What is kept of one render."""

    findings: tuple[Finding, ...]
    reads: frozenset[str]
    entry: str = ""
    error: Finding | None = None
    samples: tuple[str, ...] = ()
    applied: frozenset[int] = field(default_factory=frozenset)  # indexes of the user's checks
    layers: frozenset[str] = field(default_factory=frozenset)  # the names that those may use


def checking(
    tree: Tree, selection: Selection, axes: Sequence[str] = (), *, live: bool = False, only_first: bool = False
) -> Iterator[JobProgress | Report]:
    """Yields progress every few hundredths of a second, and the report last.

    A `live` run is the window's: there a chosen entry doesn't keep the others from being checked, and golden
    files aren't compared.
    """
    began = turned = time.monotonic()
    plan = _plan_of_one(tree, selection) if only_first else plan_checks(tree, selection, axes, live)
    run = _Run(tree, replace(selection, entry=None) if live and not only_first else selection, plan, not live)
    total = len(plan.cases) + len(run.project.files) + len(plan.selections)
    for done in run.steps():
        if (now := time.monotonic()) - turned > _SLICE_SECONDS:
            yield JobProgress(min(done, total), total, now - began > _SLOW_SECONDS)
            turned = time.monotonic()
    yield run.report()


def check_live(tree: Tree, selection: Selection, shown: Selection) -> Iterator[JobProgress | Report]:
    """With too many combinations, the one that is `shown` is checked, and the report says so."""
    try:
        yield from checking(tree, selection, live=True)
    except TooManyCombinationsError as error:
        note = replace(error.finding, severity="warning", remedy=tr("Only the previewed one is checked."))
        for item in checking(tree, shown, live=True, only_first=True):
            yield item.joined([note]) if isinstance(item, Report) else item


def update_golden_files(tree: DiskTree, selection: Selection, axes: Sequence[str] = ()) -> list[str]:
    """Returns what was done, in words. A combination that fails to render keeps its file, as do pinned-out ones."""
    project, plan = discover(tree, selection), plan_checks(tree, selection, axes)
    names, texts, failed = GoldenNames(tree, project, selection), dict[str, str](), set(plan.left_out)
    for case in plan.cases:
        if _has_golden_file(project, selection, case):
            render = _with_values(tree, case, selection)
            if (outcome := render.fact(_checked)).error:
                failed.update(entries_of(project, case.selection))
            elif outcome.entry:
                texts |= golden.golden_texts(names.path_of(case), shareable_render(tree, render.selection).assembly)
    stale = names.stale_paths(texts, set(project.prompts) - failed if plan.whole else None)
    changed = golden.write_golden_files(tree, texts, stale)
    removed = [tr("Removed {file}.", file=path) for path in stale]
    return [*removed, trn("{n} golden file changed.", "{n} golden files changed.", changed)]


def _plan_of_one(tree: Tree, selection: Selection) -> Plan:
    project = discover(tree, selection)
    entries = (*project.prompts, *entries_of(project, selection))
    return Plan((), (Case(describe(project, selection), {}, selection),), entries, {}, False)


def _is_further(case: Case, chosen: Selection) -> bool:
    """Whether it is of a prompt other than the best or the chosen one."""
    return case.selection.entry not in (None, chosen.entry)


def _has_golden_file(project: Project, chosen: Selection, case: Case) -> bool:
    """A fragment that a check or a scenario names gets none."""
    is_named_only = case.entry and _is_further(case, chosen) and case.entry not in project.prompts
    return not (case.probe or is_named_only)


def _with_values(tree: Tree, case: Case, chosen: Selection) -> Render:
    """The user's values are those of one prompt, so the further ones get samples for what they lack.

    So does a string that ranking put first, unless the user gives values: its program fills it.
    """
    render = render_of(tree, case.selection)
    error = render.fact(_checked).error
    is_unasked = not (chosen.entry or chosen.values or case.scenario) and bool(
        error and split_entry(render.assembly.entry)[1]
    )
    if error and error.rule in _MENDED_BY_SAMPLES and (_is_further(case, chosen) or is_unasked):
        return render_of(tree, replace(case.selection, samples=True))
    return render


class _Run:
    def __init__(self, tree: Tree, selection: Selection, plan: Plan, with_golden: bool) -> None:
        self.tree, self.selection, self.plan = tree, selection, plan
        self.project = project = discover(tree, selection)
        self._cases = list(plan.cases)
        names = GoldenNames(tree, project, selection) if with_golden else None
        self._names = names if names and names.are_kept else None
        self._golden: set[str] = set()
        self._found: list[tuple[Finding, int | None]] = []
        self._read: set[str] = set()
        self._applied: set[int] = set()
        self._layers: set[str] = set()
        self._checked: dict[str, None] = {}
        self._sampled: dict[str, None] = {}
        self._left_out = dict(plan.left_out)
        self._failed = set(plan.left_out)
        self._skipped: set[int] = set()

    def steps(self) -> Iterator[int]:
        """Yields after each step how many cases, files and prompts are done."""
        tree, project, plan, done = self.tree, self.project, self.plan, 0
        for index, case in enumerate(plan.cases):
            if case.probe:
                self._take(index, render_of(tree, case.selection).fact(_probed))
            else:
                self._check(index, case)
            yield (done := done + 1)
        first = render_of(tree, plan.cases[0].selection).assembly if plan.cases else None
        folder = Folder(tree, project, self.selection, first)
        for file in project.files.values():
            folder.visit(file)
            yield (done := done + 1)
        found = list(folder.findings([finding for finding, _ in self._found], self._read, plan.entries))
        found += user_checks.idle_checks(
            tree, project, self._applied if plan.whole else None, self._layers, self._failed
        )
        if self._names:
            complete = set(project.prompts) - self._failed if plan.whole else None
            found += golden.leftovers(self._names.stale_paths(self._golden, complete))
        for selection in plan.selections:
            done += 1
            if _has_templates(project, selection):
                for measured in measure_coverage(tree, selection):
                    found += measured.findings if measured else ()
                    yield done
        found += runaways_in(tree)
        self._found += [(finding, None) for finding in found]

    def _check(self, index: int, case: Case) -> None:
        render = _with_values(self.tree, case, self.selection)
        outcome = render.fact(_checked)
        self._cases[index] = replace(case, selection=render.selection)
        if outcome.error:
            self._failed.update(entries_of(self.project, case.selection))
            if self._lacks_values(case, outcome.error, outcome.samples):
                self._left_out.setdefault(outcome.entry, outcome.error)
                self._skipped.add(index)
                self._read |= outcome.reads
                return
        if outcome.entry:
            self._checked[outcome.entry] = None
        if outcome.samples and not self.selection.samples:
            self._sampled[outcome.entry] = None
        self._take(index, outcome)
        if self._names and not outcome.error and _has_golden_file(self.project, self.selection, case):
            assembly = shareable_render(self.tree, render.selection).assembly
            texts = golden.golden_texts(self._names.path_of(case), assembly)
            self._golden |= texts.keys()
            self._found += [(finding, index) for finding in golden.differences(self.tree, texts)]

    def _lacks_values(self, case: Case, error: Finding, samples: Sequence[str]) -> bool:
        """Whether the error may be the fault of the samples, in a case that the user never asked to have checked."""
        entry = case.selection.entry or ""
        if not _is_further(case, self.selection) or error.rule in ("limit", "usage"):
            return False
        has_golden_file = self._names is not None and self.tree.exists(self._names.path_of(case))
        is_named = any(
            check.entry and user_checks.is_for(check, entry) for check in user_checks.checks_of(self.project)
        )
        return bool(samples or error.rule == "undefined") and not (has_golden_file or is_named)

    def _take(self, index: int, outcome: _Outcome) -> None:
        case = self._cases[index]
        if misuse := next((finding for finding in outcome.findings if finding.rule == "usage"), None):
            raise failure(misuse)
        further = _is_further(case, self.selection)
        # A prompt other than the main one is often a user message, which needs no instruction.
        self._found += [(each, index) for each in outcome.findings if not (further and each.rule == "no-instruction")]
        self._read |= outcome.reads - ({case.selection.entry} if further else set())
        self._applied |= outcome.applied
        self._layers |= outcome.layers

    def report(self) -> Report:
        project = self.project
        # A skipped case is marked as a probe, so that it isn't counted among the combinations.
        cases = tuple(replace(case, probe=True) if n in self._skipped else case for n, case in enumerate(self._cases))
        problems = [each for each in merged(self._found, cases) if is_enabled(each.finding.rule, project)]
        heard = set(unsilenced((problem.finding for problem in problems), self.tree, project))
        fixed = {edit.file for finding in heard if finding.fix for edit in finding.fix.edits}
        unread = project.files.keys() - project.in_prompts - project.reach(*self.plan.entries, *self._read)
        counted, folded = list[Problem](), list[Problem]()
        for problem in problems:
            finding = problem.finding
            if finding in heard:
                is_aside = finding.file in unread and finding.rule not in _NEVER_FOLDED
                (folded if is_aside and finding.severity != "error" else counted).append(problem)
        return Report(
            tuple(counted),
            cases,
            tuple(problem.finding for problem in problems if problem.finding not in heard),
            {path: self.tree.text(path) or "" for path in fixed},
            next(iter(project.entries), ""),
            prompts=tuple(entry for entry in self._checked if entry not in self._left_out),
            sampled=tuple(entry for entry in self._sampled if entry not in self._left_out),
            left_out=self._left_out,
            folded=tuple(folded),
        )


def _has_templates(project: Project, selection: Selection) -> bool:
    """A folder can hold hundreds of plain prompts, which have no branches to measure."""
    file = project.files.get(selection.entry or "")
    return file is None or file.template


def _checked(render: Render) -> _Outcome:
    assembly, project = render.assembly, render.project
    outcome = _Outcome(render.fact(found_in), assembly.reads, assembly.entry, assembly.error, assembly.samples)
    checks = user_checks.checks_of(project)
    if assembly.error or not checks:
        return outcome
    applied = {index for index, _, _ in user_checks.applicable_checks(render.tree, project, render.selection, assembly)}
    named = any(check.excludes for check in checks)
    layers = frozenset(name for layer in assembly.layers if named for name in user_checks.layer_names(layer, project))
    return replace(outcome, applied=frozenset(applied), layers=layers)


def _probed(render: Render) -> _Outcome:
    """The user never asked for this prompt, so neither its errors nor the user's checks count."""
    assembly = render.assembly
    found = [] if assembly.error else rule_findings(render.tree, render.project, render.selection, assembly)
    return _Outcome(tuple(found), assembly.reads)
