"""The hints of the persona form."""

from workbench.analysis.checks.headers import header_faults
from workbench.analysis.checks.silencing import audible
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.personas.advice import persona_findings
from workbench.personas.skills import skill_findings
from workbench.stack.discovery import discover
from workbench.stack.selection import Selection


def review_persona(tree: Tree, selection: Selection, path: str, workspace: str = "") -> list[Finding]:
    """Advice, a skill's limits and faults of the header. `workspace` is the name of the opened folder."""

    project, text = discover(tree, selection), tree.text(path) or ""
    findings = [*header_faults(path, text), *skill_findings(path, text, "" if "/" in path else workspace)]
    if path in project.personas:
        findings += persona_findings(tree, project, path, selection.tokenizer)
    # Advice that is too chatty for a whole folder's check belongs in the form, unless the user has silenced it.
    return audible(findings, tree, project, every_rule=True)
