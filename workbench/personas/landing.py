"""Where a persona lands in the prompt: choosing it, finding it there, and the locked layers that follow it."""

from dataclasses import replace

from workbench.stack import choices
from workbench.stack.assembly import Assembly
from workbench.stack.project import Project
from workbench.stack.selection import Selection


def layer_of(assembly: Assembly, path: str) -> int | None:
    """The first layer that brings this file into the prompt."""
    return next((n for n, layer in enumerate(assembly.layers) if layer.included and layer.file == path), None)


def is_alone(assembly: Assembly, path: str) -> bool:
    return assembly.entry == path


def choosing(project: Project, chosen: Selection, assembly: Assembly, path: str) -> Selection:
    """The choices that show a persona, skill or rule in the preview, as far as the modes allow."""
    index = layer_of(assembly, path)
    if index is not None and assembly.layers[index].kind != "persona" and not is_alone(assembly, path):
        # The prompt already holds it by name; in the persona's slot as well it would be there twice.
        return chosen
    shown = project.files.get(assembly.entry)
    prose_shown = shown is not None and shown.kind in ("persona", "skill", "rule") and not shown.template
    if path in project.personas:
        return replace(choices.with_persona(project, chosen, path), entry=None if prose_shown else chosen.entry)
    return replace(chosen, entry=path) if prose_shown and path in project.entries else chosen


def locked_after(assembly: Assembly, path: str) -> list[int]:
    """The outermost locked layers that come after the file in the same message."""
    index = layer_of(assembly, path)
    if index is None:
        return []
    found: list[int] = []
    for later in range(assembly.descendants(index).stop, len(assembly.layers)):
        layer = assembly.layers[later]
        inside = bool(found) and later in assembly.descendants(found[-1])
        if layer.locked and layer.included and layer.place == assembly.layers[index].place and not inside:
            found.append(later)
    return found
