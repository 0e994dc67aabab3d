"""A surveyed folder's Project for one entry: with its strings, dialect, modes and slots."""

from dataclasses import replace

from workbench.files.tree import Tree
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.project import declarations
from workbench.project.entry_dialects import with_own_dialects
from workbench.project.folder_survey import SurveyedFolder
from workbench.project.host_stacks import with_stack_inputs
from workbench.project.inputs import find_inputs
from workbench.project.manifest.effective import manifest_of
from workbench.project.prompt_list import PERSONA_SLOT
from workbench.project.record_lists import records_of
from workbench.project.string_entries import (
    with_computed_slots,
    with_strings,
)


def with_entry_inputs(
    tree: Tree, folder: SurveyedFolder, selection: Selection, entry: str, every_entry: bool
) -> Project:
    survey, project, manifest = folder.survey, folder.project, manifest_of(folder.project)
    templates = declarations.declared_templates(manifest)
    start = entry or next(iter(project.entries), "")
    records = [record.entry for record in records_of(tree, start)]
    used = [start, *records, *templates, *(project.entries if every_entry else ())]
    survey, project = with_strings(tree, survey, project, used)
    wanted = dict.fromkeys([start, *records, *(project.prompts if every_entry else ())])
    survey, project = with_own_dialects(tree, survey, project, selection, wanted)
    if (own := project.dialects.get(start)) and (own != project.dialect or not project.evidence.get(start)):
        # A fragment that prompts of two dialects share is read as the chosen one reads it.
        dialects = {**project.dialects, **dict.fromkeys(survey.reach(start), own)}
        project = replace(project, dialect=own, dialects=dialects, usual_dialect=project.dialect)
    if every_entry or not survey.guessed:
        starts = [*project.entries, *templates]
    else:
        starts = ([entry] if entry else survey.entries[:1]) + (templates if manifest and manifest.layers else [])
    inputs = find_inputs(survey, [*starts, *records], project.dialect, manifest)
    persona_slot = project.persona_slot
    if not (persona_slot or (manifest and manifest.personas and manifest.personas.layer)):
        persona_slot = next((slot.name for slot in inputs.slots if PERSONA_SLOT.fullmatch(slot.name)), "")
    computed = (*manifest.collections, *manifest.derive) if manifest else ()
    names = (*(mode.name for mode in inputs.modes), *(slot.name for slot in inputs.slots), *project.aliases, *computed)
    project = replace(project, input_names=frozenset(name.partition(".")[0] for name in names))
    project = replace(project, modes=inputs.modes, slots=inputs.slots, shapes=inputs.shapes, persona_slot=persona_slot)
    project = with_computed_slots(survey, project)
    return with_stack_inputs(project, start) if project.stacks else project
