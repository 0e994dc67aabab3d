"""The hints of the persona form."""

from workbench.checks.header_faults import header_faults
from workbench.checks.lint_settings import unsilenced
from workbench.checks.skill_folders import Skills
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.model.selection import Selection
from workbench.personas.wording_advice import persona_findings
from workbench.project.discovery import discover


def review_persona(tree: Tree, selection: Selection, path: str, workspace: str = "") -> list[Finding]:
    """Advice, a skill's limits and faults of the header. `workspace` is the name of the opened folder."""

    project, text = discover(tree, selection), tree.text(path) or ""
    findings = [*header_faults(path, text), *Skills(tree, project).findings(path, workspace)]
    if path in project.personas:
        findings += persona_findings(tree, project, path, selection.tokenizer)
    # Advice that is too chatty for a whole folder's check belongs in the form, unless the user has silenced it.
    return unsilenced(findings, tree, project, every_rule=True)
