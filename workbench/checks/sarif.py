"""A report as SARIF 2.1.0, which code-scanning services read."""

from typing import Any
from urllib.parse import quote

from workbench.checks.report import Problem, Report
from workbench.checks.rules import RULES
from workbench.i18n import tr

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# In a SARIF message, square brackets make a link and braces a placeholder.
_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
_LEVELS = {"error": "error", "warning": "warning", "hint": "note"}


def sarif(report: Report, version: str, prefix: str = "", fallback: str = "") -> dict[str, Any]:
    """`prefix` leads from the repository's root to the workspace. A finding without a file is put on `fallback`."""
    rules = list(dict.fromkeys(finding.rule for finding in report.findings))
    driver = {"name": "Prompt Workbench", "version": version, "rules": [_descriptor(rule) for rule in rules]}
    results = [
        {"ruleIndex": rules.index(problem.finding.rule), **_result(report, problem, prefix, fallback)}
        for problem in report.problems
    ]
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": results}]}


def _descriptor(name: str) -> dict[str, Any]:
    """Code scanning asks for all three texts."""
    summary = {"text": tr(RULES[name].summary) if name in RULES else name}
    return {"id": name, "shortDescription": summary, "fullDescription": summary, "help": summary}


def _result(report: Report, problem: Problem, prefix: str, fallback: str) -> dict[str, Any]:
    finding, extent = problem.finding, report.extent(problem)
    text = " ".join(filter(None, (finding.message, finding.remedy, extent and f"({extent})"))).translate(_ESCAPES)
    result: dict[str, Any] = {"ruleId": finding.rule, "level": _LEVELS[finding.severity], "message": {"text": text}}
    if file := finding.file or fallback:
        place = {"artifactLocation": {"uri": quote(prefix + file)}, "region": {"startLine": finding.line or 1}}
        result["locations"] = [{"physicalLocation": place}]
    return result
