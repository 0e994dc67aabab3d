"""A run's results as text, JSON and JUnit XML."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from workbench.i18n import tr
from workbench.shortening import shortened
from workbench.trials.results import SIGNS, Outcome, Results, Tally

_EXCERPT_CHARS = 200
# XML can't hold these, and a terminal would obey some of them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def _telling(outcomes: list[Outcome]) -> Outcome | None:
    """The run that explains the trial's status."""
    return min(outcomes, key=lambda outcome: ("failed", "error", "passed").index(outcome.status), default=None)


def _reasons(outcomes: list[Outcome]) -> list[str]:
    reasons = [tr("expected: {verdict}", verdict=v) for outcome in outcomes for v in outcome.verdicts if not v.held]
    reasons += [outcome.reply.fault.message for outcome in outcomes if outcome.reply.fault]
    return list(dict.fromkeys(reasons))


def for_file(results: Results, path: Path) -> str:
    """The format goes by the file's suffix."""
    if path.suffix.lower() in (".xml", ".txt"):
        return as_junit(results) if path.suffix.lower() == ".xml" else as_text(results)
    return json.dumps(as_json(results), ensure_ascii=False, indent=2) + "\n"


def as_text(results: Results) -> str:
    plan, lines = results.plan, []
    for trial, spec in enumerate(plan.trials):
        status = results.tally(-1, trial).status
        lines.append(f"{SIGNS.get(status or '', '-')} {spec.name}: {results.counts(trial)}")
        outcomes = results.outcomes(-1, trial)
        lines += [f"    {reason}" for reason in _reasons(outcomes)]
        if status == "failed" and (shown := _telling(outcomes)):
            text = " ".join(shown.reply.text.split())
            lines.append("    " + tr("reply: {text}", text=shortened(text, _EXCERPT_CHARS)))
    lines.append("")
    for side, label in enumerate(plan.sides):
        tally = results.tally(side)
        lines.append(f"{label}: " + " · ".join(filter(None, (tally.rate, tally.cost))))
    lines += filter(None, [results.changes()])
    return printable("\n".join(lines)) + "\n"


def as_json(results: Results) -> dict[str, Any]:
    plan, compared = results.plan, len(results.plan.sides) > 1
    trials = [
        {
            "name": spec.name,
            **_side_json(results, -1, trial),
            **({"change": results.change(trial), "baseline": _side_json(results, 0, trial)} if compared else {}),
        }
        for trial, spec in enumerate(plan.trials)
    ]
    sides = [{"label": label, **asdict(results.tally(side))} for side, label in enumerate(plan.sides)]
    return {"model": plan.endpoint.model, "endpoint": plan.endpoint.url, "trials": trials, "sides": sides}


def _side_json(results: Results, side: int, trial: int) -> dict[str, Any]:
    outcomes, status = results.outcomes(side, trial), results.tally(side, trial).status
    shown = _telling(outcomes)
    return {
        "passed": status == "passed",
        "status": status,
        "reply": shown.reply.text if shown else "",
        "runs": [_run_json(outcome) for outcome in outcomes],
    }


def _run_json(outcome: Outcome) -> dict[str, Any]:
    reply = asdict(outcome.reply)
    expectations = [
        {"kind": verdict.expect.kind, "value": verdict.expect.value, "held": verdict.held, "detail": verdict.detail}
        for verdict in outcome.verdicts
    ]
    renamed = {"reply": reply.pop("text"), "error": reply.pop("fault")}
    return {"status": outcome.status, **renamed, **reply, "stored": outcome.stored, "expectations": expectations}


def as_junit(results: Results) -> str:
    """One test case for each trial on the side on trial. The baseline's counts are in its message."""
    plan = results.plan
    tallies = [results.tally(-1, trial) for trial in range(len(plan.trials))]
    statuses = [tally.status for tally in tallies]
    totals = {
        "tests": str(len(tallies)),
        "failures": str(statuses.count("failed")),
        "errors": str(statuses.count("error")),
        "time": f"{results.tally().seconds:.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(
        root, "testsuite", totals, name=printable(f"{plan.sides[-1]} · {plan.endpoint.model}")
    )
    suite.extend([_case(results, trial, tally) for trial, tally in enumerate(tallies)])
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def _case(results: Results, trial: int, tally: Tally) -> ElementTree.Element:
    name = printable(results.plan.trials[trial].name)
    case = ElementTree.Element("testcase", classname="trials", name=name, time=f"{tally.seconds:.3f}")
    outcomes = results.outcomes(-1, trial)
    if tag := {"failed": "failure", "error": "error"}.get(tally.status or ""):
        reasons = _reasons(outcomes)
        problem = ElementTree.SubElement(case, tag, message=printable(f"{results.counts(trial)}: {reasons[0]}"))
        problem.text = printable("\n".join(reasons))
    if shown := _telling(outcomes):
        ElementTree.SubElement(case, "system-out").text = printable(shown.reply.text)
    else:
        ElementTree.SubElement(case, "skipped")
    return case
