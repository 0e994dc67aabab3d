"""Adding the stacks of a folder's hosts to its survey: their entries, files, modes and slots."""

import posixpath
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from workbench.files.entry_names import file_of, stack_entry
from workbench.files.globs import is_outside
from workbench.files.tree import Tree
from workbench.hosts.file_kinds import PERSONA_PLACE, PROMPT_FOLDER, is_repository, skill_folders
from workbench.hosts.file_places import voice_of
from workbench.hosts.stack_host import HostFiles, StackHost
from workbench.hosts.survey import Survey
from workbench.i18n import mark, tr
from workbench.model.project import TEMPLATE_ENDINGS, Mode, Project, Slot, StackEntry
from workbench.project.declarations import all_layers

if TYPE_CHECKING:
    from workbench.project.manifest.root import Manifest

HOST_MODE = "host"
ROOT_SLOT = "workspace_path"
_FEW = 4  # a folder with this many times more files for hosts than prompts of its own is a host's


def add_stacks(
    survey: Survey,
    tree: Tree,
    hosts: Sequence[StackHost],
    chosen: str | None,
    anyway: bool,
    manifest: "Manifest | None",
) -> None:
    """The stacks come first if a host is chosen, if the folder has no prompts of its own, or `anyway`."""
    known = {host: host.files() for host in hosts}
    theirs = {path for files in known.values() for path in files.kinds}
    is_home = any(host.owns_folder for host in hosts) and not _has_own_engine(survey, tree)
    own = _own_prompts(survey, tree, theirs, is_home)
    own_first = _come_first(own, survey, tree, theirs, is_home)
    for host, files in known.items():
        _add_files(survey, tree, host, files)
        entry = stack_entry(host.name)
        survey.stacks[entry] = survey.stacks[entry]._replace(takes_layers=_takes_layers(host, manifest, own_first))
    leading = [host.name for host in hosts if host.name == chosen or (not chosen and (anyway or not own_first))]
    first = [stack_entry(name) for name in leading]
    first += [entry for entry, stack in survey.stacks.items() if stack.agent and stack.host in leading]
    # A skill's body is sent when the model asks for it, so it stays a prompt of its own.
    skills = [path for path in survey.prompts if survey.kinds.get(path) == "skill" and path not in own]
    skills = [path for path in skills if path in theirs or not is_home]
    skills += sorted(path for host, files in known.items() if host.name in leading for path in files.on_request)
    for path, kind in survey.kinds.items() if first else ():
        # Hooks and references have a name and a description too.
        if kind == "persona" and path not in theirs and path not in own and not PERSONA_PLACE.search(path):
            survey.kinds[path] = "document"
    if first:
        survey.prompts, survey.contenders = list(dict.fromkeys([*first, *own, *skills])), []
    survey.entries = list(dict.fromkeys([*survey.prompts, *survey.stacks, *survey.entries, *sorted(theirs)]))
    survey.entries = [path for path in survey.entries if path in survey.stacks or _is_readable(survey, path)]
    survey.persona_slot = next((h.persona_slot for h in hosts if h.name in leading and h.persona_slot), "")
    if len(leading) > 1:
        survey.entry_mode = HOST_MODE
        survey.entry_of = {name: stack_entry(name) for name in leading}


def _has_own_engine(survey: Survey, tree: Tree) -> bool:
    """Other programs borrow a host's file names. Templates that include each other show that one is at work."""
    skills = skill_folders(tree.paths())
    return any(
        survey.includes.get(path) for path in survey.prompts if path in survey.sources and not path.startswith(skills)
    )


def _come_first(own: Sequence[str], survey: Survey, tree: Tree, theirs: set[str], is_home: bool) -> bool:
    """Whether the folder's own prompts are what it is about, and not an agent's scripts or a few notes."""
    templates = [path for path in own if path.lower().endswith(TEMPLATE_ENDINGS)]
    if is_home:
        return bool(templates)
    if own and all(survey.kinds.get(path) == "skill" for path in own) and is_repository(tree.paths()):
        # A library may ship a skill that teaches its use, and is no more about prompts for that.
        skills = skill_folders(own)
        return _FEW * sum(path.startswith(skills) for path in tree.paths()) >= len(tree.paths())
    is_prose = not any(path in survey.sources or file_of(path) != path for path in own)
    is_outnumbered = is_prose and _FEW * len(own) < len(theirs) and not is_repository(tree.paths())
    return bool(own) and not is_outnumbered


def _takes_layers(host: StackHost, manifest: "Manifest | None", has_own_prompts: bool) -> bool:
    """A manifest's layers may be meant for the folder's own prompts."""
    if manifest is None or manifest.host:
        return manifest is not None and manifest.host == host.name
    return not (has_own_prompts or manifest.entry) and any(layer.entry for layer in all_layers(manifest.layers))


def _is_readable(survey: Survey, path: str) -> bool:
    return survey.kinds.get(path) != "data" and path not in survey.unlisted


def _own_prompts(survey: Survey, tree: Tree, theirs: set[str], is_home: bool) -> list[str]:
    """Notes that lie beside a host's files aren't prompts, whatever they would be in a folder without a host."""
    in_code = is_repository(tree.paths())

    def is_own(path: str) -> bool:
        if path.lower().endswith(TEMPLATE_ENDINGS) or file_of(path) != path:
            return not is_home or (in_code and path not in below_skills)
        kind, source = survey.kinds.get(path), survey.sources.get(path)
        if is_home or kind == "rule":
            return False
        if kind == "persona" or (in_code and kind == "skill") or (source and source.sites):
            return True
        # A report about prompts may have the word in its name, but it doesn't address a model.
        folder, name = posixpath.split(path)
        is_addressed = (in_code or PROMPT_FOLDER.search(name)) and voice_of(tree.text(path) or "").to_model
        return bool(is_addressed or PROMPT_FOLDER.search(folder))

    folders = tuple(path.removesuffix("SKILL.md") for path in theirs if path.endswith("/SKILL.md"))
    below_skills = {path for path in survey.prompts if path.startswith(folders)}
    return [path for path in survey.prompts if path not in theirs and path not in below_skills and is_own(path)]


def _add_files(survey: Survey, tree: Tree, host: StackHost, files: HostFiles) -> None:
    included = survey.included()
    for path, kind in files.kinds.items():
        if is_outside(path) or tree.is_private(path):
            survey.unlisted.add(path)
            survey.kinds.pop(path, None)
        elif path not in survey.sources or path not in included:
            # To its host, `{{` is text.
            survey.kinds[path] = kind
            survey.sources.pop(path, None)
            survey.includes.pop(path, None)
    for path, targets in files.includes.items():
        survey.imports[path] = tuple(dict.fromkeys([*survey.imports.get(path, ()), *targets]))
    imported = {target for targets in files.includes.values() for target in targets}
    reads = tuple(path for path in files.kinds if path not in files.unsent and path not in survey.unlisted)
    common = [path for path in reads if path not in files.agents.values()]
    inputs = tuple(name for name in host.inputs if name != "cwd" or not host.owns_folder)
    stack = StackEntry(host.name, host.full_title(), tuple(common), files.sent_with, host.sessions, inputs)
    settings = tuple(path for path, kind in files.kinds.items() if kind == "data" and path not in imported)
    stack = stack._replace(unsent=tuple(sorted(files.unsent)), settings=settings)
    # The main agent is told of its sub-agents.
    survey.stacks[stack_entry(host.name)] = stack._replace(reads=reads, title=host.title, imports=files.syntaxes)
    for name, path in files.agents.items():
        own = stack._replace(label=f"{host.title} · {name}", reads=(path, *common), sessions=(), agent=name, file=path)
        survey.stacks[stack_entry(host.name, name)] = own


def with_stack_inputs(project: Project, entry: str) -> Project:
    """The project with the host, modes and slots that belong to this entry."""
    in_use = project.stacks.get(entry) or project.stacks.get(next(iter(project.entries), ""))
    if in_use is None:
        return project
    toggled = [project.stacks[each] for each in project.entry_of.values()]
    stacks = toggled if in_use in toggled else [in_use]
    modes = [Mode(HOST_MODE, tuple(project.entry_of), mark("Host"))] if project.entry_mode else []
    slots: list[Slot] = []
    if entry in project.stacks:
        sessions = tuple(dict.fromkeys(session for stack in stacks for session in stack.sessions))
        modes += [Mode("session", sessions, mark("Session"))] if len(sessions) > 1 else []
        slots = _slots_of(stacks, sessions)
    taken = {*(mode.name for mode in modes), *(slot.name for slot in slots)} - {"message"}
    declared = {slot.name: slot for slot in project.slots if slot.declared or slot.name == "message"}
    slots = [_as_declared(slot, declared[slot.name]) if slot.name in declared else slot for slot in slots]
    own_modes = {mode.name: mode for mode in project.modes if not mode.inferred}
    return replace(
        project,
        host=in_use.host,
        modes=(*(own_modes.get(m.name, m) for m in modes), *(m for m in project.modes if m.name not in taken)),
        slots=(*slots, *(slot for slot in project.slots if slot.name not in {each.name for each in slots})),
        input_names=project.input_names | taken,
    )


def _slots_of(stacks: Sequence[StackEntry], sessions: tuple[str, ...]) -> list[Slot]:
    used = {name for stack in stacks for name in stack.inputs}
    folders = {values["cwd"] for stack in stacks for values in stack.sent_with.values() if "cwd" in values}
    return [
        Slot("cwd", choices=(".", *sorted(folders)), default=".", ignored="cwd" not in used),
        Slot("session", choices=sessions, ignored=True),
        Slot("open_files", "list", ignored="open_files" not in used),
        Slot(ROOT_SLOT, description=tr("Where the host finds this folder, if not here.")),
        Slot("message", "multiline", volatile=True),
    ]


def _as_declared(slot: Slot, declared: Slot) -> Slot:
    """A manifest may give a host's slot a default."""
    return replace(slot, default=slot.default if declared.default is None else declared.default, file=declared.file)
