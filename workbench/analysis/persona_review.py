"""The jobs behind the persona form's hints. The window imports this to name them; only the worker loads the rest."""

from dataclasses import replace

from workbench.analysis.reasons.answers import Explanation, Question
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.stack.selection import Selection


def review(tree: Tree, selection: Selection, path: str, workspace: str = "") -> list[Finding]:
    """Advice, a skill's limits and faults of the header. `workspace` is the name of the opened folder."""
    from workbench.analysis.checks.headers import header_faults
    from workbench.analysis.checks.silencing import audible
    from workbench.personas.advice import persona_findings
    from workbench.personas.skills import skill_findings
    from workbench.stack.discovery import discover

    project, text = discover(tree, selection), tree.text(path) or ""
    findings = [*header_faults(path, text), *skill_findings(path, text, "" if "/" in path else workspace)]
    if path in project.personas:
        findings += persona_findings(tree, project, path, selection.tokenizer)
    if project.manifest is None or project.manifest.lint is None:
        return findings
    # Advice that is too chatty for a whole folder's check belongs in the form, unless the user has silenced it.
    lint = project.manifest.lint.model_copy(update={"enable": tuple(finding.rule for finding in findings)})
    return audible(findings, tree, replace(project, manifest=project.manifest.model_copy(update={"lint": lint})))


def why_out(tree: Tree, selection: Selection, path: str) -> Explanation:
    from workbench.analysis.reasons.explain import explain

    return explain(tree, selection, Question(name=path))
