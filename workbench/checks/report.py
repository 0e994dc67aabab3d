"""The result of checking a workspace: each problem once, with the combinations in which it occurs."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from workbench.findings import Finding, Severity
from workbench.i18n import tr, trn
from workbench.sweep.cases import Case

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "hint")
# These quote a token count, which differs from one combination to the next.
_COUNTING_RULES = ("volatile-prefix", "escaped-json", "check")
_NUMBER = re.compile(r"\d[\d,]*")


@dataclass(frozen=True)
class Problem:
    """`cases` index `Report.cases`. There are none for a problem that lies in a file, whatever is rendered."""

    finding: Finding
    cases: tuple[int, ...] = ()


@dataclass(frozen=True)
class Report:
    """Errors come first. `silenced` is what the manifest hides. `texts` are the files that fixes apply to."""

    problems: tuple[Problem, ...] = ()
    cases: tuple[Case, ...] = ()
    silenced: tuple[Finding, ...] = ()
    texts: Mapping[str, str] = field(default_factory=dict)
    entry: str = ""  # the best-ranked one
    prompts: tuple[str, ...] = ()  # those that were checked
    sampled: tuple[str, ...] = ()  # those among them that took sample values, which nobody asked for
    left_out: Mapping[str, Finding] = field(default_factory=dict)  # each prompt that couldn't be checked, and why
    folded: tuple[Problem, ...] = ()  # in files that no prompt reads; they aren't among `problems`

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(problem.finding for problem in self.problems)

    @property
    def combinations(self) -> int:
        return sum(not case.probe for case in self.cases)

    def joined(self, findings: Iterable[Finding]) -> "Report":
        """With those of the findings that it doesn't hold yet."""
        held = (*self.findings, *self.silenced, *(problem.finding for problem in self.folded))
        known = {(f.rule, f.file, f.line, f.message) for f in held}
        fresh = [Problem(f) for f in findings if (f.rule, f.file, f.line, f.message) not in known]
        return replace(self, problems=tuple(sorted([*self.problems, *fresh], key=_order)))

    def count(self, severity: Severity) -> int:
        return sum(problem.finding.severity == severity for problem in self.problems)

    def cases_of(self, problem: Problem) -> tuple[Case, ...]:
        return tuple(self.cases[index] for index in problem.cases)

    def extent(self, problem: Problem) -> str:
        """Where the problem occurs, in a few words. Empty if there is nothing to tell apart."""
        cases = self.cases_of(problem)
        if not cases or (not cases[0].probe and self.combinations == 1):
            return ""
        if len(cases) == 1:
            return tr("in {combination}", combination=cases[0].title)
        if cases[0].probe:
            return tr("in {combination} and {count} more", combination=cases[0].title, count=len(cases) - 1)
        entries = {case.entry for case in cases}
        if len(entries) == 1 and (entry := cases[0].entry):
            total = sum(case.entry == entry and not case.probe for case in self.cases)
            return tr("in {count} of {total} combinations of {prompt}", count=len(cases), total=total, prompt=entry)
        if len(entries) > 1 and "" not in entries:
            return tr("in {count} of {total} prompts", count=len(entries), total=len(self.prompts))
        if len(cases) == self.combinations:
            return tr("in all {total} combinations", total=f"{self.combinations:,}")
        return tr("in {count} of {total} combinations", count=f"{len(cases):,}", total=f"{self.combinations:,}")

    def summary(self) -> str:
        errors, warnings, hints = map(self.count, SEVERITIES)
        parts = (
            errors and trn("{n} error", "{n} errors", errors),
            warnings and trn("{n} warning", "{n} warnings", warnings),
            hints and trn("{n} hint", "{n} hints", hints),
        )
        return tr(", ").join(part for part in parts if part) or tr("No problems")

    def scope(self) -> str:
        """How much the report speaks for."""
        if not self.cases and not self.left_out:
            return "" if self.count("error") else tr("no prompts to check")
        prompts = trn("{n} prompt", "{n} prompts", len(self.prompts))
        if self.left_out:
            prompts = tr("{count} of {total} prompts", count=len(self.prompts), total=self.prompt_total)
        return tr(", ").join([prompts, trn("{n} combination checked", "{n} combinations checked", self.combinations)])

    @property
    def prompt_total(self) -> int:
        return len(self.prompts) + len(self.left_out)

    def all_clear(self) -> str:
        """What to say where there are no problems, and little room."""
        if self.left_out:
            return tr("No problems in {count} of {total} prompts", count=len(self.prompts), total=self.prompt_total)
        if not self.cases:
            return tr("No prompts to check")
        return tr("No problems in {count} prompts", count=len(self.prompts)) if self.prompts[1:] else tr("No problems")

    def caveats(self) -> list[str]:
        """The prompts that weren't checked as they are sent."""
        sampled = tr("Checked with sample values: {prompts}", prompts=", ".join(self.sampled))
        return [*([sampled] if self.sampled else []), *self.left_out_lines()]

    def left_out_lines(self) -> list[str]:
        return [
            tr("{prompt} wasn't checked: {cause}", prompt=entry, cause=f"{error.place} {error.message}".strip())
            for entry, error in self.left_out.items()
        ]

    def folded_summary(self) -> str:
        return trn(
            "{n} finding in files that no prompt reads", "{n} findings in files that no prompt reads", len(self.folded)
        )


def merged(occurrences: Iterable[tuple[Finding, int | None]], cases: tuple[Case, ...]) -> tuple[Problem, ...]:
    """One problem for each finding and place. Of several token counts, the highest is kept."""
    found: dict[tuple[object, ...], tuple[Finding, dict[int | None, None]]] = {}
    for finding, case in occurrences:
        wording = _NUMBER.sub("", finding.message) if finding.rule in _COUNTING_RULES else finding.message
        key = finding.rule, finding.file, finding.line, finding.start, wording
        kept, seen = found.get(key, (finding, {}))
        seen[case] = None
        found[key] = (finding if finding != kept and _gravity(finding) > _gravity(kept) else kept), seen
    problems = []
    for finding, seen in found.values():
        indexes = [index for index in seen if index is not None]
        proper = [index for index in indexes if not cases[index].probe]
        problems.append(Problem(finding, tuple(proper or ([] if None in seen else indexes))))
    return tuple(sorted(problems, key=_order))


def _gravity(finding: Finding) -> tuple[int, list[int]]:
    numbers = [int(number.replace(",", "")[:18]) for number in _NUMBER.findall(finding.message)]
    return -SEVERITIES.index(finding.severity), numbers


def _order(problem: Problem) -> tuple[int, str, int, int]:
    finding = problem.finding
    return SEVERITIES.index(finding.severity), finding.file, finding.line, finding.start
