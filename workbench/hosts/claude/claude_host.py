"""Claude Code as a `Host`. Its documentation gives no wrappers, so ours are marked as approximate."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import ClassVar

from workbench.files.globs import is_outside
from workbench.files.headers import as_list, header_fields
from workbench.files.personal_folders import VARIABLES
from workbench.files.tree import Tree
from workbench.hosts.claude.claude_agents import agent_fault, agent_prompt, find_headed, send_agents, styled_prompt
from workbench.hosts.claude.claude_config import SETTINGS, settings_for
from workbench.hosts.claude.claude_layout import FOLDER, KINDS, LAYOUT, LOCAL, SHARED
from workbench.hosts.claude.claude_skills import offered_skills, send_skills
from workbench.hosts.claude.memory_files import FALLBACK, MemoryFiles
from workbench.hosts.claude.memory_text import SYNTAX
from workbench.hosts.headed_files import folders_holding, headed_files, misplaced_skills
from workbench.hosts.homes import Home
from workbench.hosts.host import UsualFolder
from workbench.hosts.importing import add_imported, imports_mark
from workbench.hosts.path_patterns import matching_file
from workbench.hosts.remembered_lists import remembered
from workbench.hosts.skills import Skill, find_skills
from workbench.hosts.stack import Stack, within
from workbench.hosts.stack_files import StackFiles
from workbench.hosts.stack_host import HostFiles, StackHost, folder_of
from workbench.hosts.stack_layout import paths_named
from workbench.i18n import mark, tr
from workbench.model.project import FileKind, Project

_BARE_SESSION = "explore"  # the built-in Explore and Plan agents, which get no instruction files


@dataclass(frozen=True)
class ClaudeCode(StackHost):
    layout: ClassVar = LAYOUT
    name: ClassVar = LAYOUT.name
    title: ClassVar = "Claude Code"
    usual_folder: ClassVar = UsualFolder("Claude Code", f"~/{FOLDER}", VARIABLES[FOLDER])
    version: ClassVar = "2.1.277"
    sessions: ClassVar = ("main", "subagent", _BARE_SESSION)
    inputs: ClassVar = ("cwd", "open_files")

    def files(self) -> HostFiles:
        found, files, tree = HostFiles(), StackFiles(self.tree, portable=True), self.tree
        owners = {within(folder, FOLDER): folder for folder in folders_holding(tree, FOLDER) if files.has_project}
        if not is_outside(personal := files.home(FOLDER)):
            owners[personal] = "."
        for own, folder in owners.items():
            _add_folder(found, files, own, folder)
        names = [SHARED[0], LOCAL, FALLBACK] if files.has_project else [SHARED[0]]
        named = {*paths_named(tree, names), *filter(tree.exists, SHARED)}
        hidden = {path for path in named if path.endswith(f"/{FALLBACK}") and _has_own_beside(tree, path)}
        for path in sorted(named - hidden - found.kinds.keys()):
            found.add(path, "rule", cwd=owners.get(folder_of(path), folder_of(path)))
        add_imported(found, tree, SYNTAX, [path for path, kind in found.kinds.items() if kind == "rule"])
        for path in sorted(hidden - found.kinds.keys()):
            found.add_unsent(path, "rule")
        for agent in find_headed(files, ".", "agents"):
            if not agent_fault(agent):
                found.agents.setdefault(agent.field("name"), agent.path)
        return found

    @staticmethod
    def mark(path: str, text: str) -> Hashable:
        fields = header_fields(text) if any(f"/{kind}/" in f"/{path}" for kind in KINDS) else {}
        named = (str(fields.get("name")), bool(fields.get("description"))) if "agents/" in path else ()
        return imports_mark(SYNTAX, text), str(fields.get("paths")), named

    def build(self, stack: Stack) -> None:
        settings = settings_for(stack.files, stack.cwd)
        stack.report_settings(settings.faults)
        agents = find_headed(stack.files, stack.cwd, "agents")
        name = stack.agent or (settings.get("agent", "") if stack.session == "main" else "")
        if own := next((each for each in agents if each.field("name") == name and not agent_fault(each)), None):
            stack.send(stack.system, agent_prompt(stack, own, offered_skills(stack)))
        else:
            stack.send(stack.system, styled_prompt(stack, settings.get("outputStyle", "")))
        if stack.session != _BARE_SESSION:
            MemoryFiles(stack, settings).send()
        else:
            for path in filter(stack.files.exists, stack.known):
                if path.rpartition("/")[2] in (SHARED[0], LOCAL, FALLBACK) or f"{FOLDER}/rules/" in path:
                    stack.skip(stack.system, path, tr("not for the Explore and Plan agents"))
        if own is None or "tools" not in own.fields or "Skill" in as_list(own.fields["tools"]):
            remembered(stack, send_skills, settings)
        if stack.session == "main":
            send_agents(stack, agents)

    def homes(self, project: Project) -> Iterable[Home]:
        yield Home("persona", self.own_path(f"{FOLDER}/agents/{{name}}.md"), mark("Sub-agent"))
        yield Home("skill", self.own_path(f"{FOLDER}/skills/{{name}}/SKILL.md"))
        yield Home("rule", self.own_path(f"{FOLDER}/rules/{{name}}.md"), fields=())


def _has_own_beside(tree: Tree, path: str) -> bool:
    return any(tree.exists(within(folder_of(path), name)) for name in (*SHARED, LOCAL))


def _add_folder(found: HostFiles, files: StackFiles, own: str, folder: str) -> None:
    """What lies in `own`, the .claude of `folder`."""

    def add(file: Skill, kind: FileKind) -> None:
        if patterns := as_list(file.fields.get("paths")):
            found.add(file.path, kind, cwd=folder, open_files=[matching_file(patterns, folder)])
        else:
            found.add(file.path, kind, cwd=folder)

    for path in filter(files.exists, (within(own, name.removeprefix(f"{FOLDER}/")) for name in SETTINGS)):
        found.add(path, "data", cwd=folder)
    for rule in headed_files(files, within(own, "rules"), ".md", ".mdc"):
        add(rule, "rule")
    for skill in (*find_skills(files, root := within(own, "skills")), *misplaced_skills(files, root)):
        add(skill, "skill")
    kinds: dict[str, FileKind] = {"commands": "document", "agents": "persona", "output-styles": "persona"}
    for name, kind in kinds.items():
        for file in headed_files(files, within(own, name), ".md"):
            found.add(file.path, kind if file.fields or name != "agents" else "document", cwd=folder)
            found.on_request.update([file.path] if name == "commands" else ())
    for name in ("agent-memory", "agent-memory-local"):
        for path in files.below(within(own, name)):
            if path.endswith("/MEMORY.md"):
                found.add(path, "document", cwd=folder)
