"""A render that may be passed on: in a review, a matrix page or a golden file."""

from dataclasses import replace

from workbench.files.tree import OverlayTree, Tree
from workbench.model.selection import Selection
from workbench.sweep.render_cache import Render, render_of


def shareable_render(tree: Tree, selection: Selection) -> Render:
    """As `render_of`, but the name of each private file stands in place of its text, and a stack is portable."""
    render = render_of(tree, selection)
    if render.project.stacks:
        render = render_of(tree, selection := replace(selection, portable=True))
    private = [path for path in render.fact(_reads) if tree.is_private(path) and tree.exists(path)]
    if not private:
        return render
    # Golden files hold this, so it isn't translated.
    return render_of(OverlayTree(tree, {path: f"‹private: {path}›" for path in private}), selection)


def _reads(render: Render) -> tuple[str, ...]:
    """Without a host's settings, which decide a stack and aren't printed in it."""
    stack = render.project.stacks.get(render.assembly.entry)
    return tuple(render.assembly.reads.difference(stack.settings if stack else ()))
