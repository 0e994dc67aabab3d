"""The host's survey of a folder, joined with what the manifest declares."""

import json
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from workbench.containers.agent_records import agent_files
from workbench.errors import UsageError, WorkbenchError
from workbench.files.entry_names import file_of, host_named_by, split_entry
from workbench.files.globs import clean_path, is_outside, matches
from workbench.files.lines import line_at
from workbench.files.tree import OverlayTree, Tree
from workbench.findings import Finding
from workbench.hosts.file_kinds import PERSONA_PLACE, prose_kind, short_labels
from workbench.hosts.host import Declared
from workbench.hosts.plain import has_jinja
from workbench.hosts.registry import dialect_named, host_of, stack_hosts_of
from workbench.hosts.stack_host import StackHost
from workbench.hosts.survey import Survey
from workbench.i18n import tr
from workbench.model.project import MANIFEST, TEMPLATE_ENDINGS, FileKind, KeyPath, ManifestSource, Project, PromptFile
from workbench.model.selection import Selection
from workbench.project import declarations, prompt_list
from workbench.project.dialect_advice import advise
from workbench.project.entry_dialects import detection_for
from workbench.project.host_stacks import add_stacks
from workbench.project.manifest.effective import manifest_from
from workbench.project.subfolders import inner_workspaces, prompt_folders
from workbench.templating.dialects import Dialect

if TYPE_CHECKING:
    from workbench.project.manifest.root import Manifest


@dataclass(frozen=True)
class SurveyedFolder:
    """What holds for every entry, so that choosing another doesn't survey again. `project` lacks the inputs."""

    survey: Survey
    project: Project
    projects: dict[Hashable, Project] = field(default_factory=dict)  # with inputs, for each entry


def survey_folder(tree: Tree, selection: Selection, unlisted_entry: str = "") -> SurveyedFolder:
    manifest, offsets, findings = _read_manifest(tree)
    chosen = selection.host or (manifest.host if manifest else None)
    host = host_of(tree, chosen)
    name = selection.dialect or (manifest and manifest.dialect)
    dialect = dialect_named(name) if name else host.dialect

    def with_options(plain: Dialect, options: Mapping[str, Any], key: KeyPath) -> Dialect:
        try:
            plain = plain.with_options(options)
        except UsageError as error:
            line = line_at(tree.text(MANIFEST) or "", offsets.get(key, 0))
            findings.append(Finding("manifest", "error", error.cause, error.remedy, MANIFEST, line))
        return plain.with_options(selection.jinja)

    dialect = with_options(dialect, manifest.jinja if manifest else {}, ("jinja",))
    own_dialects = {
        path: with_options(
            dialect_named(spec.dialect) if spec.dialect and not selection.dialect else dialect,
            spec.jinja,
            ("prompts", index, "jinja"),
        )
        for index, spec in enumerate(manifest.prompts or () if manifest else ())
        if spec.dialect or spec.jinja
        for path in prompt_list.files_of(spec, tree)
        if path != MANIFEST
    }
    findings = [*dict.fromkeys(findings), *prompt_list.missing_files(manifest, tree, offsets)]

    templates = declarations.declared_templates(manifest)
    declared = declarations.declared_files(manifest, tree)
    survey = host.survey(dialect, Declared(templates, declared, inner_workspaces(tree.paths())))
    wanted = chosen, host_named_by(selection.entry or "")
    stack_hosts = stack_hosts_of(tree, *wanted) if isinstance(host, StackHost) or not host.name else []
    if stack_hosts:
        add_stacks(survey, tree, stack_hosts, chosen, selection.stacks_first, manifest)
    source = ManifestSource(tree.text(MANIFEST) if manifest else None, json.dumps(survey.stack) if survey.stack else "")
    if survey.stack:
        manifest = manifest_from(source)
        declared = declarations.declared_files(manifest, tree)
    _add_declared_files(survey, tree, declared)
    layers = list(declarations.all_layers(manifest.layers)) if manifest else []
    if manifest:
        _add_declared_entries(survey, manifest, tree, dialect)
    dialects = _read_in_own_dialects(survey, tree, own_dialects)
    prompts = prompt_list.choose_prompts(survey, manifest, tree, declared)
    if chosen or selection.stacks_first:
        prompts = list(dict.fromkeys([*(path for path in survey.prompts if path in survey.stacks), *prompts]))
    survey.entries = list(dict.fromkeys([*prompts, *survey.entries]))

    if unlisted_entry:
        survey.kinds[unlisted_entry] = "entry"
        survey.entries.append(unlisted_entry)
        survey.add_templates(tree, dialect, [unlisted_entry])

    in_usual = survey.reach(*prompts, *templates, unlisted_entry, *survey.strays) - dialects.keys()
    personas = manifest.personas if manifest else None
    labels = {**short_labels(list(survey.kinds)), **survey.labels}
    project = Project(
        dialect,
        survey.layout,
        survey.names,
        survey.guessed,
        host=None if isinstance(host, StackHost) else host.name or None,
        hosts=tuple(each.name for each in stack_hosts) or tuple(filter(None, [host.name])),
        stacks=survey.stacks,
        entries=tuple(survey.entries),
        prompts=tuple(prompts),
        contenders=tuple(survey.contenders) if prompts == survey.prompts else (),
        string_labels={entry: label for entry, label in survey.labels.items() if entry not in survey.kinds},
        strays=frozenset(survey.strays.difference(prompts, templates, declared)),
        common_reads=prompt_list.common_reads(survey, manifest, declared),
        persona_takers=frozenset(path for path in prompts if prompt_list.takes_persona(survey, manifest, path)),
        fixed_prompts=frozenset(prompt_list.fixed_prompts(survey, manifest)),
        dialects=dialects,
        detection=detection_for(survey, dialect, selection, name or "", manifest.jinja if manifest else {}),
        entry_mode=survey.entry_mode,
        entry_of=survey.entry_of,
        stacks_entry=any(layer.entry for layer in layers)
        or bool(layers and manifest and manifest.host and stack_hosts),
        aliases=survey.aliases,
        scenarios=tuple(declarations.scenarios_of(manifest)),
        capabilities=declarations.capabilities_of(manifest),
        files={p: PromptFile(p, kind, labels[p], p in survey.sources) for p, kind in sorted(survey.kinds.items())},
        listings=survey.listings,
        shelves=tuple(survey.shelves),
        includes={**survey.imports, **survey.includes},
        unlisted=frozenset(survey.unlisted),
        personas=tuple(path for path, kind in sorted(survey.kinds.items()) if kind == "persona"),
        persona_slot=(personas and personas.slot) or ("" if personas and personas.layer else survey.persona_slot),
        agent_files=agent_files(tree.base if isinstance(tree, OverlayTree) else tree, survey.entries),
        default_persona=personas.default if personas else None,
        locked=_locked(manifest or _saved_manifest(tree), survey, labels),
        manifest_source=source,
        offsets=offsets,
        advice=() if manifest and (manifest.dialect or manifest.jinja) else tuple(advise(survey, dialect, in_usual)),
        root_above=survey.root_above,
        prompt_folders=() if manifest else prompt_folders(survey, tree.paths()),
        findings=(*findings, *survey.findings),
    )
    return SurveyedFolder(survey, project)


def _read_manifest(tree: Tree) -> "tuple[Manifest | None, Mapping[KeyPath, int], list[Finding]]":
    if not tree.exists(MANIFEST):
        misnamed = [path for path in ("workbench.yml", "workbench.yaml.txt") if path in tree.paths()]
        cause, remedy = tr("This file isn't read as the manifest."), tr("Rename it to {name}.", name=MANIFEST)
        return None, {}, [Finding("manifest", "warning", cause, remedy, path, 1) for path in misnamed]
    # Importing pydantic takes longer than a render, so a folder without a manifest does without.
    from workbench.project.manifest.reader import load_manifest
    from workbench.project.manifest.slips import find_slips

    try:
        text = tree.read(MANIFEST).text
        manifest, offsets = load_manifest(text)
        return manifest, offsets, list(find_slips(text, offsets))
    except WorkbenchError as error:
        return None, {}, [replace(error.finding, rule="limit" if error.rule == "limit" else "manifest")]


def _saved_manifest(tree: Tree) -> "Manifest | None":
    """Its locks hold while an unsaved edit breaks the manifest."""
    return _read_manifest(tree.base)[0] if isinstance(tree, OverlayTree) and tree.exists(MANIFEST) else None


def _add_declared_files(survey: Survey, tree: Tree, declared: Mapping[str, FileKind]) -> None:
    of_slots: dict[str, FileKind] = {slot.file: "document" for slot in survey.slots if slot.file}
    for path, kind in {**of_slots, **declared}.items():
        if is_outside(path) or tree.is_private(path):
            survey.unlisted.add(path)
            continue
        if not tree.exists(path):
            continue
        if kind == "persona" or path not in survey.sources:
            survey.kinds[path] = _document_kind(path, tree) if kind == "document" else kind
    if tree.exists(MANIFEST):
        survey.kinds[MANIFEST] = "manifest"


def _document_kind(path: str, tree: Tree) -> FileKind:
    """A header with a name and a description makes no persona of a collection's item."""
    kind = prose_kind(path, tree.text(path) or "")
    if kind == "persona" and not PERSONA_PLACE.search(path):
        return "document"
    return kind or "document"


def _add_declared_entries(survey: Survey, manifest: "Manifest", tree: Tree, dialect: Dialect) -> None:
    if manifest.entry:
        survey.entry_mode = ""
    for path in declarations.layer_templates(manifest):
        if path in survey.kinds:
            survey.kinds[path] = "entry"
    listed = [path for path, _ in prompt_list.listed_prompts(manifest, tree)]
    owned = [scenario.entry for scenario in declarations.scenarios_of(manifest) if scenario.entry]
    added = [
        path for path in (*listed, *owned) if path != MANIFEST and not is_outside(path) and tree.exists(file_of(path))
    ]
    added = [path for path in added if not tree.is_private(file_of(path))]
    for path in added:
        if split_entry(path)[1]:
            survey.kinds.setdefault(file_of(path), "data")
        elif path not in survey.kinds:
            is_template = path.lower().endswith(TEMPLATE_ENDINGS) or has_jinja(tree.text(path) or "", dialect)
            survey.kinds[path] = "entry" if is_template else "document"
            survey.add_templates(tree, dialect, [path] if is_template else [])
    survey.entries = list(dict.fromkeys([*survey.entries, *added]))


def _read_in_own_dialects(survey: Survey, tree: Tree, own: Mapping[str, Dialect]) -> dict[str, Dialect]:
    """The dialects of these prompts and of what only they include. To name one for a file makes it a template."""
    if not own:
        return {}
    dialects: dict[str, Dialect] = {}
    included = survey.included()
    others = [path for path in survey.prompts if path not in own]
    settled = survey.reach(*(target for path in others for target in survey.includes.get(path, ()))) | own.keys()
    for path, dialect in own.items():
        if survey.kinds.get(path) == "document":
            survey.kinds[path] = "entry"
        read = survey.read_as(tree, dialect, path, settled)
        dialects.update(dict.fromkeys(read, dialect))
        settled |= read
    # In the folder's dialect the prompt didn't parse, so its fragments seemed to stand alone.
    survey.prompts = [path for path in survey.prompts if path in own or path in included or path not in dialects]
    return dialects


def _locked(manifest: "Manifest | None", survey: Survey, labels: Mapping[str, str]) -> frozenset[str]:
    if manifest is None:
        return frozenset()
    inside = declarations.all_layers(layer for layer in declarations.all_layers(manifest.layers) if layer.locked)
    locked = {clean_path(path) for layer in inside if (path := layer.file or layer.template)}
    for path in survey.kinds if manifest.locked else ():
        spellings = (path, labels[path], survey.names.name_of(path) or path)
        if any(matches(spelling, pattern) for spelling in spellings for pattern in manifest.locked):
            locked.add(path)
    return frozenset(locked)
