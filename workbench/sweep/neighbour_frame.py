"""The job that renders what a toggle would show, before the user asks for it."""

from workbench.errors import WorkbenchError
from workbench.files.tree import Tree
from workbench.model.choices import effective
from workbench.model.frames import Frame
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.sweep.runaways import assemble_case


def neighbour_frame(tree: Tree, chosen: Selection, neighbour: Selection) -> Frame | None:
    """Its project is None if it is that of `chosen`. A render that fails is left to the preview's own worker."""
    try:
        shown, project = discover(tree, chosen), discover(tree, neighbour)
    except WorkbenchError:
        return None
    selection = effective(project, neighbour)
    assembly = assemble_case(tree, selection)
    return None if assembly.error else Frame(assembly, selection, None if project is shown else project)
