"""The problems that a cell counts: those of its text, and what comments keep out of it."""

from functools import lru_cache

from workbench.checks import comments
from workbench.checks.in_prompt import unsilenced_in
from workbench.checks.lint_settings import unsilenced
from workbench.findings import Finding
from workbench.project.template_source import source_of
from workbench.sweep.render_cache import Render
from workbench.templating.source import Source


def problems_of(render: Render) -> tuple[Finding, ...]:
    tree, project = render.tree, render.project
    templates = [path for path in render.assembly.files if path in project.files and project.files[path].template]
    lost = [each for path in templates for each in _in_comments(source_of(tree, project, path), project.persona_slot)]
    return tuple(dict.fromkeys((*unsilenced_in(render), *unsilenced(lost, tree, project))))


@lru_cache(maxsize=256)
def _in_comments(source: Source, persona_slot: str) -> tuple[Finding, ...]:
    return *comments.commented_slots(source, persona_slot), *comments.swallowed_text(source)
