"""The size of each entry, for the picker. Run this in a worker."""

from collections.abc import Sequence

from workbench.files.tree import Tree
from workbench.model import choices
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.sweep.render_cache import Render, render_of


def count_entries(tree: Tree, chosen: Selection, paths: Sequence[str]) -> dict[str, int | None]:
    """The tokens that the window would show after choosing each, or None if it can't be rendered."""
    project, chosen = discover(tree, chosen), chosen.without_assumptions()
    counts = {}
    for path in paths:
        picked = choices.with_picked_entry(project, chosen, path)
        counts[path] = render_of(tree, choices.effective(discover(tree, picked), picked)).fact(_tokens)
    return counts


def _tokens(render: Render) -> int | None:
    assembly = render.assembly
    return None if assembly.error else assembly.request_tokens
