"""`workbench check`."""

import argparse
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from workbench import __version__
from workbench.checks.report import SEVERITIES, Problem, Report
from workbench.checks.sarif import sarif
from workbench.cli import options
from workbench.cli.output import finding_json, write, write_json
from workbench.i18n import tr

# A folder's text must not steer the terminal, nor start a line of its own in a CI log.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    options.add_format(parser, "text", "json", "sarif")
    add = parser.add_argument
    add("--axis", action="append", default=[], metavar="NAME", help="also vary a switch, a capability or the persona")
    add("--fail-on", choices=SEVERITIES, default="error", help="the least severity that gives exit status 1")
    add("--all", action="store_true", help="also list the findings in files that no prompt reads")
    add("--update", action="store_true", help="write the golden files first")


def run(args: argparse.Namespace) -> int:
    with options.open_workspace(args) as workspace:
        values, choices = options.chosen(args, workspace)
        report = workspace.check_report(values, axes=args.axis, update=args.update, **choices)
    if args.format == "json":
        write_json(_as_json(report))
    elif args.format == "sarif":
        write_json(sarif(report, __version__, _prefix(Path(args.folder))))
    else:
        write(
            "".join(_CONTROL.sub(lambda found: ascii(found[0])[1:-1], line) + "\n" for line in _lines(report, args.all))
        )
    return int(any(map(report.count, SEVERITIES[: SEVERITIES.index(args.fail_on) + 1])))


def _lines(report: Report, with_folded: bool) -> Iterable[str]:
    for problem in report.problems:
        yield from _problem_lines(report, problem)
    if report.folded and with_folded:
        yield f"{report.folded_summary()}:"
        yield from (f"    {line}" for problem in report.folded for line in _problem_lines(report, problem))
    elif report.folded:
        yield tr("Not counted: {findings}. --all lists them.", findings=report.folded_summary())
    yield from report.caveats()
    if report.left_out:
        yield "    " + tr("Give the values with --vars, or as defaults under slots in workbench.yaml.")
    parts = report.summary(), report.scope(), report.silenced and tr("{count} silenced", count=len(report.silenced))
    yield " · ".join(part for part in parts if part)


def _problem_lines(report: Report, problem: Problem) -> Iterable[str]:
    finding, cases = problem.finding, report.cases_of(problem)
    place = f"{finding.place}: " if finding.place else ""
    yield f"{place}{finding.severity}: {finding.message} {finding.remedy}".rstrip() + f" [{finding.rule}]"
    if extent := report.extent(problem):
        some = 1 < len(cases) < report.combinations and not cases[0].probe
        labels = "; ".join(case.title for case in cases[:6]) + "; …" * (len(cases) > 6)
        yield f"    {extent}: {labels}" if some else f"    {extent}"


def _as_json(report: Report) -> dict[str, Any]:
    return {
        "findings": [_problem_json(report, problem) for problem in report.problems],
        "checked": report.combinations,
        "silenced": len(report.silenced),
        "prompts": report.prompts,
        "sampled": report.sampled,
        "left_out": [{"entry": entry, **finding_json(error)} for entry, error in report.left_out.items()],
        "folded": [_problem_json(report, problem) for problem in report.folded],
    }


def _problem_json(report: Report, problem: Problem) -> dict[str, Any]:
    combinations = [
        {**({"entry": case.entry} if case.entry else {}), **dict(case.settings)} for case in report.cases_of(problem)
    ]
    return {**finding_json(problem.finding), "combinations": combinations}


def _prefix(named: Path) -> str:
    """Code scanning wants paths from the repository's root, which is where CI runs the command."""
    folder, here = (named.parent if named.is_file() else named).resolve(), Path.cwd().resolve()
    return f"{folder.relative_to(here).as_posix()}/" if folder != here and folder.is_relative_to(here) else ""
