"""The outcomes of a run, and what they add up to."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from workbench.i18n import mark, tr, trn
from workbench.providers.replies import Fault, Reply, cost_text
from workbench.trials.run_plan import Plan
from workbench.trials.verdicts import Verdict

Status = Literal["passed", "failed", "error"]
Change = Literal["regressed", "improved", "same", "unknown"]
STATUS_NAMES = {"passed": mark("passed"), "failed": mark("failed"), "error": mark("error")}
CHANGE_NAMES = {"regressed": mark("regressed"), "improved": mark("improved")}
SIGNS = {"passed": "✓", "failed": "✗", "error": "!"}


@dataclass(frozen=True)
class Outcome:
    """One run of one trial on one side. `stored` says that the reply came from an earlier run."""

    side: int
    trial: int
    run: int
    reply: Reply
    verdicts: tuple[Verdict, ...] = ()
    stored: bool = False

    @property
    def status(self) -> Status:
        if self.reply.fault:
            return "error"
        return "passed" if all(verdict.held for verdict in self.verdicts) else "failed"


@dataclass(frozen=True)
class Tally:
    """Errors stay out of the pass rate."""

    passed: int
    failed: int
    errors: int
    input_tokens: int | None
    output_tokens: int | None
    seconds: float

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> "Tally":
        outcomes = list(outcomes)
        statuses = [outcome.status for outcome in outcomes]
        replies = [outcome.reply for outcome in outcomes]
        used = [reply.input_tokens for reply in replies if reply.input_tokens is not None]
        made = [reply.output_tokens for reply in replies if reply.output_tokens is not None]
        passed, failed, errors = (statuses.count(status) for status in ("passed", "failed", "error"))
        seconds = sum(reply.seconds for reply in replies)
        return cls(passed, failed, errors, sum(used) if used else None, sum(made) if made else None, seconds)

    @property
    def judged(self) -> int:
        return self.passed + self.failed

    @property
    def status(self) -> Status | None:
        return "failed" if self.failed else "error" if self.errors else "passed" if self.passed else None

    @property
    def counts(self) -> str:
        """`2/3`, and any errors."""
        rate = [f"{self.passed}/{self.judged}"] if self.judged else []
        errors = [trn("{n} error", "{n} errors", self.errors)] if self.errors else []
        return ", ".join(rate + errors) or tr("not run")

    @property
    def rate(self) -> str:
        """`67% passed (2/3)`, and any errors. It rounds down, so 100% means all."""
        if not self.judged:
            return self.counts
        return tr("{percent}% passed ({counts})", percent=100 * self.passed // self.judged, counts=self.counts)

    @property
    def cost(self) -> str:
        return cost_text(self.input_tokens, self.output_tokens, self.seconds) if self.judged else ""


@dataclass
class Results:
    """Fills up while a run goes on. Side -1 is the one on trial."""

    plan: Plan
    _outcomes: dict[tuple[int, int], dict[int, Outcome]] = field(default_factory=dict)

    def add(self, outcome: Outcome) -> None:
        self._outcomes.setdefault((outcome.side, outcome.trial), {})[outcome.run] = outcome

    def forget(self, trial: int | None = None) -> None:
        self._outcomes = {place: runs for place, runs in self._outcomes.items() if trial not in (None, place[1])}

    def outcomes(self, side: int = -1, trial: int | None = None) -> list[Outcome]:
        side %= len(self.plan.sides)
        trials = range(len(self.plan.trials)) if trial is None else [trial]
        return [outcome for one in trials for _, outcome in sorted(self._outcomes.get((side, one), {}).items())]

    def tally(self, side: int = -1, trial: int | None = None) -> Tally:
        return Tally.of(self.outcomes(side, trial))

    def change(self, trial: int) -> Change:
        """How the pass rate moved from the baseline's."""
        before, after = self.tally(0, trial), self.tally(-1, trial)
        if len(self.plan.sides) < 2 or not (before.judged and after.judged):
            return "unknown"
        moved = Fraction(after.passed, after.judged) - Fraction(before.passed, before.judged)
        return "regressed" if moved < 0 else "improved" if moved > 0 else "same"

    def counts(self, trial: int) -> str:
        """`3/3 → 1/3 · regressed`"""
        counts = [self.tally(side, trial).counts for side in range(len(self.plan.sides))]
        text = tr("not run") if set(counts) == {tr("not run")} else " → ".join(counts)
        change = CHANGE_NAMES.get(self.change(trial))
        return f"{text} · {tr(change)}" if change else text

    def changes(self) -> str:
        """Empty until something can be compared."""
        changes = [self.change(trial) for trial in range(len(self.plan.trials))]
        if set(changes) <= {"unknown"}:
            return ""
        return tr(
            "{worse} regressed, {better} improved", worse=changes.count("regressed"), better=changes.count("improved")
        )

    def faults(self) -> list[Fault]:
        """Without repeats."""
        replies = (outcome.reply for runs in self._outcomes.values() for outcome in runs.values())
        return list(dict.fromkeys(reply.fault for reply in replies if reply.fault))

    @property
    def passed(self) -> bool:
        """Whether every run of every trial passed on the side on trial."""
        return self.tally().passed == len(self.plan.trials) * self.plan.runs
