"""The problems that a cell counts: those of its text, and what comments keep out of it."""

from functools import lru_cache

from workbench.analysis.checks import comments
from workbench.analysis.checks.prompt import heard_in
from workbench.analysis.checks.silencing import audible
from workbench.analysis.matrix.renders import Render
from workbench.findings import Finding
from workbench.stack.sources import source_of
from workbench.templating.source import Source


def problems_of(render: Render) -> tuple[Finding, ...]:
    tree, project = render.tree, render.project
    templates = [path for path in render.assembly.files if path in project.files and project.files[path].template]
    lost = [each for path in templates for each in _in_comments(source_of(tree, project, path), project.persona_slot)]
    return tuple(dict.fromkeys((*heard_in(render), *audible(lost, tree, project))))


@lru_cache(maxsize=256)
def _in_comments(source: Source, persona_slot: str) -> tuple[Finding, ...]:
    return *comments.commented_slots(source, persona_slot), *comments.swallowed_text(source)
