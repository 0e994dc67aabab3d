"""Gemini CLI as a `Host`."""

import posixpath
import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import ClassVar

from workbench.files.headers import as_list, header_fields
from workbench.hosts.gemini.context_files import ContextFiles
from workbench.hosts.gemini.gemini_config import read_config
from workbench.hosts.gemini.gemini_imports import SYNTAX
from workbench.hosts.gemini.gemini_layout import AGENTS, CONTEXT_FILE, LAYOUT, SETTINGS, SKILL_FOLDERS
from workbench.hosts.gemini.gemini_skills import skill_list, skills_in
from workbench.hosts.headed_files import body_of, folders_holding, headed_files, misplaced_skills
from workbench.hosts.homes import Home
from workbench.hosts.host import UsualFolder
from workbench.hosts.importing import add_imported, imports_mark
from workbench.hosts.remembered_lists import remembered
from workbench.hosts.skills import Skill
from workbench.hosts.stack import Stack, join, within
from workbench.hosts.stack_files import StackFiles
from workbench.hosts.stack_host import HostFiles, StackHost, folder_of
from workbench.hosts.stack_layout import paths_named
from workbench.i18n import mark, tr
from workbench.model.project import Project

_AGENT_KEYS = {"kind", "name", "description", "display_name", "tools", "mcp_servers", "model", "temperature"}
_AGENT_KEYS |= {"max_turns", "timeout_mins"}


@dataclass(frozen=True)
class Gemini(StackHost):
    layout: ClassVar = LAYOUT
    name: ClassVar = LAYOUT.name
    title: ClassVar = "Gemini CLI"
    usual_folder: ClassVar = UsualFolder("Gemini CLI", "~/.gemini")
    version: ClassVar = "0.72.0"
    inputs: ClassVar = ("cwd", "open_files")

    def files(self) -> HostFiles:
        found, files, tree = HostFiles(), StackFiles(self.tree, portable=True), self.tree
        names = set[str]()
        for folder in folders_holding(tree, ".gemini", ".agents") if files.has_project else ["."]:
            names.update(read_config(files, folder).names)
            if tree.exists(settings := within(folder, self.own_path(SETTINGS))):
                found.add(settings, "data", cwd=folder)
            for root in (within(folder, self.own_path(each)) for each in SKILL_FOLDERS):
                for skill in (*skills_in(files, root), *misplaced_skills(files, root)):
                    found.add(skill.path, "skill", cwd=folder)
        for agent in _agent_files(files):
            found.add(agent.path, "persona")
            if not _agent_fault(agent):
                found.agents[agent.field("name")] = agent.path
        context = {path: folder_of(path) for path in paths_named(tree, names)}
        context |= {name: "." for name in sorted(names) if tree.exists(name)}
        for path, folder in context.items():
            found.add(path, "rule", cwd=posixpath.normpath(folder.removesuffix(".gemini")))
        add_imported(found, tree, SYNTAX, context)
        return found

    @staticmethod
    def mark(path: str, text: str) -> Hashable:
        fields = header_fields(text) if path.startswith((AGENTS, "agents/")) else {}
        return imports_mark(SYNTAX, text), tuple(fields), str(fields.get("name")), bool(fields.get("description"))

    def build(self, stack: Stack) -> None:
        config = read_config(stack.files, stack.cwd)
        stack.report_settings(config.faults)
        context, agents = ContextFiles(stack, config), _agent_files(stack.files)
        own = (
            next((each for each in reversed(agents) if each.field("name") == stack.agent), None)
            if stack.agent
            else None
        )
        if own:
            body = body_of(stack.files, own.path, stack.layer(stack.system, "persona", stack.agent, file=own.path))
            has_skills = "tools" not in own.fields or {"*", "activate_skill"} & {*as_list(own.fields["tools"])}
            skills = remembered(stack, skill_list, config) if has_skills else ""
            parts = [body, skills, context.personal(), stack.built_in(stack.system)]
        else:
            parts = [stack.built_in(stack.system), remembered(stack, skill_list, config), context.personal()]
            _list_agents(stack, agents)
        stack.send(stack.system, join("\n\n", parts))
        if stack.files.has_project:
            context.send_project()
            for opened in stack.open_files:
                context.send_discovered(opened)
            _list_unread(stack, context)

    def homes(self, project: Project) -> Iterable[Home]:
        yield Home("persona", self.own_path(f"{AGENTS}/{{name}}.md"), mark("Sub-agent"))
        yield Home("skill", self.own_path(f"{SKILL_FOLDERS[0]}/{{name}}/SKILL.md"))
        yield Home("rule", CONTEXT_FILE, fields=())


def _agent_files(files: StackFiles) -> list[Skill]:
    """A project's beat the user's, which come first."""
    roots = dict.fromkeys([files.home(AGENTS), AGENTS])
    agents = (agent for root in roots for agent in headed_files(files, root, ".md"))
    return [each for each in agents if each.folder == each.root and not each.path.startswith(f"{each.root}/_")]


def _agent_fault(agent: Skill) -> str:
    """Why Gemini, which is strict about these headers, rejects the file."""
    if agent.is_broken:
        return tr("its header isn't valid YAML")
    if not (re.fullmatch(r"[a-z0-9_-]+", agent.field("name")) and agent.field("description")):
        return tr("it needs a description, and a name of small Latin letters, digits, - and _")
    if unknown := [key for key in agent.fields if key not in _AGENT_KEYS]:
        return tr("its header has the unknown key {key}", key=unknown[0])
    return ""


def _list_unread(stack: Stack, context: ContextFiles) -> None:
    """The files that people expect Gemini to read."""
    reasons = {
        "AGENTS.md": (tr("only if {setting} names it", setting="context.fileName"), ""),
        f".gemini/{CONTEXT_FILE}": (tr("only your home folder's .gemini is searched"), tr("Move it one folder up.")),
    }
    for name, (reason, remedy) in reasons.items():
        path = within(stack.cwd, name)
        if path not in stack.files.reads and stack.files.exists(path) and not context.is_sent(path):
            stack.skip(stack.system, path, reason, remedy)


def _list_agents(stack: Stack, agents: list[Skill]) -> None:
    for agent in agents:
        fault = "" if agent.field("kind") == "remote" else _agent_fault(agent)
        reason = fault or tr("a sub-agent, offered once you approve it")
        stack.skip(stack.system, agent.path, reason, tr("Correct the header.") if fault else "")
