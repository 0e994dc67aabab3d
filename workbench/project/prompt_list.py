"""A folder's prompts once its manifest has had its say, and the files that they read besides their includes."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING

from workbench.errors import suggestion
from workbench.files.entry_names import file_of, split_entry
from workbench.files.globs import clean_path, expand, is_outside, is_pattern
from workbench.files.lines import line_at
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.hosts.file_kinds import is_candidate
from workbench.hosts.registry import STACK_HOST_NAMES
from workbench.hosts.survey import Survey
from workbench.i18n import tr
from workbench.model.project import MANIFEST, KeyPath
from workbench.project import declarations

if TYPE_CHECKING:
    from workbench.project.manifest.prompt_keys import PromptSpec
    from workbench.project.manifest.root import Manifest

PERSONA_SLOT = re.compile(r"(agent_?|system_?)?(persona|soul|personality)(_?(prompt|text|content))?", re.IGNORECASE)


def files_of(spec: "PromptSpec", tree: Tree) -> tuple[str, ...]:
    """The files that an item of `prompts` names. A pattern that takes a whole folder leaves out its code and README."""
    path = clean_path(spec.pattern)
    if not spec.pattern or is_outside(path) or tree.is_private(path):
        return ()
    if split_entry(path)[1] or not is_pattern(path) or path in tree.paths():
        return (path,) if tree.exists(file_of(path)) else ()
    return tuple(
        each
        for each in expand([path], tree.paths())
        if not tree.is_private(each) and (is_candidate(each) or not path.endswith("*"))
    )


def listed_prompts(manifest: "Manifest | None", tree: Tree) -> Iterator[tuple[str, "PromptSpec"]]:
    """Each file that `prompts` adds, in the order of its items."""
    for spec in manifest.prompts or () if manifest else ():
        yield from ((path, spec) for path in files_of(spec, tree) if path != MANIFEST and not spec.excludes)


def missing_files(manifest: "Manifest | None", tree: Tree, offsets: Mapping[KeyPath, int]) -> Iterator[Finding]:
    """A slip in `prompts` would leave a prompt out of every check and diff."""
    for index, spec in enumerate(manifest.prompts or () if manifest else ()):
        if spec.pattern and not spec.excludes and not files_of(spec, tree):
            line = line_at(tree.text(MANIFEST) or "", offsets.get(("prompts", index), offsets.get(("prompts",), 0)))
            cause = tr("prompts lists {path}, but no file of this folder fits.", path=spec.pattern)
            remedy = suggestion(spec.pattern, filter(is_candidate, tree.paths()))
            yield Finding("manifest", "warning", cause, remedy, MANIFEST, line)


def lead_of(manifest: "Manifest | None") -> str:
    """The prompt that `entry` or `layers` makes the first, if one does."""
    if manifest is None:
        return ""
    layers = list(declarations.all_layers(manifest.layers))
    if layers and not any(layer.entry for layer in layers) and manifest.host not in STACK_HOST_NAMES:
        return MANIFEST
    return clean_path(manifest.entry) if manifest.entry else ""


def choose_prompts(survey: Survey, manifest: "Manifest | None", tree: Tree, values: Collection[str]) -> list[str]:
    """`values` are the files that the manifest reads as they are."""
    found = _without_values(survey, manifest, values)
    lead = [path for path in [lead_of(manifest)] if path]
    if manifest and manifest.layers and survey.guessed:
        lead = lead or found[:1]
    if manifest is None or manifest.prompts is None:
        return lead or found
    rank = {path: index for index, path in enumerate(survey.entries)}
    only_excludes = bool(manifest.prompts) and all(spec.excludes for spec in manifest.prompts)
    chosen = (lead or found) if only_excludes else []
    for spec in manifest.prompts:
        named = set(files_of(spec, tree)) & rank.keys()
        if spec.excludes:
            chosen = [path for path in chosen if path not in named]
        else:
            chosen += found if spec.discovered else sorted(named - {MANIFEST}, key=rank.__getitem__)
    return list(dict.fromkeys([*fixed_prompts(survey, manifest), *chosen]))


def fixed_prompts(survey: Survey, manifest: "Manifest | None") -> list[str]:
    """These are sent whatever the list says."""
    return list(filter(None, [lead_of(manifest), *(survey.entry_of.values() if survey.entry_mode else ())]))


def _without_values(survey: Survey, manifest: "Manifest | None", values: Collection[str]) -> list[str]:
    """A persona that a template takes is part of that prompt. So is a file that the manifest reads for a value."""
    is_taken = any(takes_persona(survey, manifest, path) for path in survey.prompts if path in survey.sources)
    parts = {
        path
        for path in survey.prompts[1:]
        if (is_taken if survey.kinds.get(path) == "persona" else path in values)
        or (manifest and path in declarations.layer_templates(manifest))
    }
    return [path for path in survey.prompts if path not in parts]


def takes_persona(survey: Survey, manifest: "Manifest | None", prompt: str) -> bool:
    personas = manifest.personas if manifest else None
    if survey.persona_slot or (personas and (personas.slot or personas.layer)):
        return True
    starts = [prompt, *(declarations.layer_templates(manifest) if manifest else ())]
    sources = filter(None, map(survey.sources.get, survey.reach(*starts)))
    names = [name for source in sources for name in source.outline.inputs]
    names += [use.path[0] for use in declarations.expression_uses(manifest)]
    return any(map(PERSONA_SLOT.fullmatch, names))


def common_reads(survey: Survey, manifest: "Manifest | None", values: Collection[str]) -> frozenset[str]:
    """What any prompt may read: the manifest, its layers, and the files behind values and tools."""
    read = {MANIFEST, *values, *(slot.file for slot in survey.slots)}
    if manifest:
        read |= survey.reach(*declarations.layer_templates(manifest))
        personas = [scenario.persona for scenario in manifest.scenarios.values()]
        read |= {clean_path(path) for path in [*personas, manifest.personas and manifest.personas.default] if path}
    if not survey.guessed:
        # A host loads its skills, rules and settings itself.
        read |= survey.kinds.keys() - survey.sources.keys()
    return frozenset(read & survey.kinds.keys())
