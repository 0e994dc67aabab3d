"""Applying the manifest's `lint` key to findings."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from workbench.checks.rules import RULES
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.model.project import Project
from workbench.project.manifest.effective import manifest_of

if TYPE_CHECKING:
    from workbench.project.manifest.check_keys import Lint, Silence


def lint_of(project: Project) -> "Lint | None":
    return manifest.lint if (manifest := manifest_of(project)) else None


def is_enabled(rule: str, project: Project) -> bool:
    lint = lint_of(project)
    return rule not in RULES or RULES[rule].on or (lint is not None and rule in lint.enable)


def unsilenced(findings: Iterable[Finding], tree: Tree, project: Project, every_rule: bool = False) -> list[Finding]:
    """The findings that aren't silenced, without repeats. An error is never silenced.

    With `every_rule`, rules that are off by default count too.
    """
    lint = lint_of(project)
    silences = lint.ignore if lint else ()

    def is_heard(finding: Finding) -> bool:
        enabled = every_rule or is_enabled(finding.rule, project)
        return enabled and not any(_covers(silence, finding, tree) for silence in silences)

    return [finding for finding in dict.fromkeys(findings) if finding.severity == "error" or is_heard(finding)]


def line_text(finding: Finding, tree: Tree) -> str:
    lines = (tree.text(finding.file) or "").split("\n", finding.line) if finding.file and finding.line else []
    return lines[finding.line - 1] if 0 < finding.line <= len(lines) else ""


def _covers(silence: "Silence", finding: Finding, tree: Tree) -> bool:
    return (
        silence.rule in (None, finding.rule)
        and silence.line in (None, finding.line)
        and (silence.file is None or _holds(silence.file, finding.file))
        and (silence.text is None or silence.text in line_text(finding, tree))
    )


def _holds(pattern: str, path: str) -> bool:
    pattern = pattern.replace("\\", "/").removeprefix("./").rstrip("/")
    spellings = (pattern, pattern.replace("**/", ""))
    return path == pattern or path.startswith(pattern + "/") or any(fnmatchcase(path, each) for each in spellings)
