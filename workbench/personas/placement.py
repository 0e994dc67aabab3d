"""Where a persona lands in the prompt: choosing it, finding it there, and the locked layers that follow it."""

import posixpath
from dataclasses import replace

from workbench.files.entry_names import file_of
from workbench.model import choices
from workbench.model.assembly import Assembly
from workbench.model.project import Project
from workbench.model.selection import Selection


def layer_of(assembly: Assembly, path: str) -> int | None:
    """The first layer that brings this file into the prompt."""
    return next((n for n, layer in enumerate(assembly.layers) if layer.included and layer.file == path), None)


def is_alone(assembly: Assembly, path: str) -> bool:
    return assembly.entry == path


def has_own_place(assembly: Assembly, path: str) -> bool:
    """Whether the prompt asks for this file by name, so that it needs no slot."""
    fixed = posixpath.basename(path).upper().startswith(("SOUL.", "IDENTITY."))
    return not is_alone(assembly, path) and any(
        layer.included or fixed or layer.kind == "fragment" or layer.conditions
        for layer in assembly.layers
        if layer.file == path and layer.kind != "persona"
    )


def in_use(project: Project, assembly: Assembly) -> set[str]:
    """The files whose text is sent, and the persona that waits in its slot for the right mode."""
    sent = {span.file for message in assembly.messages for span in message.spans}
    return sent | ({assembly.persona} if assembly.persona and project.persona_slot else set())


def choosing(project: Project, chosen: Selection, assembly: Assembly, path: str) -> Selection:
    """The choices that show a persona, skill or rule in the preview, as far as the modes allow."""
    if path in project.agent_files and layer_of(assembly, path) is None:
        return replace(chosen, entry=next(entry for entry in project.entries if file_of(entry) == path))
    if path in project.agent_files:
        return chosen
    if (listing := project.listings.get(path)) and listing.needs_persona:
        return choices.with_persona(project, chosen, listing.needs_persona)
    if has_own_place(assembly, path):
        # In the slot as well it would be there twice. If it is out, the chosen persona may be what shadows it.
        shadowed = path in project.personas and layer_of(assembly, path) is None
        return replace(chosen, persona=None) if shadowed else chosen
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
