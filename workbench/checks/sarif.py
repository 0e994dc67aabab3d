"""A report as SARIF 2.1.0, which code-scanning services read."""

from typing import Any
from urllib.parse import quote

from workbench.checks.report import Problem, Report
from workbench.checks.rules import RULES
from workbench.i18n import tr
from workbench.model.project import MANIFEST

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# In a SARIF message, square brackets make a link and braces a placeholder.
_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
_LEVELS = {"error": "error", "warning": "warning", "hint": "note"}


def sarif(report: Report, version: str, prefix: str = "") -> dict[str, Any]:
    """`prefix` leads from the repository's root to the workspace."""
    rules = list(dict.fromkeys(finding.rule for finding in report.findings))
    driver = {"name": "Prompt Workbench", "version": version, "rules": [_descriptor(rule) for rule in rules]}
    results = [
        {"ruleIndex": rules.index(problem.finding.rule), **_result(report, problem, prefix)}
        for problem in report.problems
    ]
    notices = [{"level": "warning", "message": {"text": line.translate(_ESCAPES)}} for line in report.left_out_lines()]
    invocation = {"executionSuccessful": True, "toolExecutionNotifications": notices}
    run = {"tool": {"driver": driver}, "invocations": [invocation], "results": results}
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _descriptor(name: str) -> dict[str, Any]:
    """Code scanning asks for all three texts."""
    summary = {"text": tr(RULES[name].summary) if name in RULES else name}
    return {"id": name, "shortDescription": summary, "fullDescription": summary, "help": summary}


def _result(report: Report, problem: Problem, prefix: str) -> dict[str, Any]:
    finding, extent = problem.finding, report.extent(problem)
    text = " ".join(filter(None, (finding.message, finding.remedy, extent and f"({extent})"))).translate(_ESCAPES)
    # GitHub rejects the whole file if one result lacks a location.
    file = finding.file or next((case.entry for case in report.cases_of(problem)), "") or report.entry or MANIFEST
    place = {"artifactLocation": {"uri": quote(prefix + file)}, "region": {"startLine": finding.line or 1}}
    return {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.severity],
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
    }
