"""Cursor as a `Host`. Its documentation gives no wrappers and no version, so all is marked as approximate."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import ClassVar

from workbench.files.headers import header_fields
from workbench.hosts.cursor.cursor_layout import AGENTS, LAYOUT, LEGACY, RULES, SKILL_FOLDERS
from workbench.hosts.cursor.cursor_rules import NESTED, globs_of, rules_in, send_rules
from workbench.hosts.headed_files import body_of, folders_holding, headed_files, is_on, stem_of
from workbench.hosts.homes import Home
from workbench.hosts.path_patterns import any_file_in, matching_file
from workbench.hosts.skills import Skill, find_skills
from workbench.hosts.stack import Stack, join, wrapper
from workbench.hosts.stack_files import StackFiles
from workbench.hosts.stack_host import HostFiles, StackHost, folder_of
from workbench.hosts.stack_layout import paths_named
from workbench.i18n import mark, tr
from workbench.model.project import Project
from workbench.templating.traced_text import concat

_SKILL_DEPTH = 6


@dataclass(frozen=True)
class Cursor(StackHost):
    layout: ClassVar = LAYOUT
    name: ClassVar = LAYOUT.name
    title: ClassVar = "Cursor"
    version: ClassVar = "(2026)"  # the year of its documentation
    inputs: ClassVar = ("open_files",)

    def files(self) -> HostFiles:
        found, files = HostFiles(), StackFiles(self.tree, portable=True)
        for path in (*paths_named(self.tree, [NESTED]), *filter(self.tree.exists, [LEGACY])):
            found.add(path, "rule", **_needing(folder_of(path), []))
        for folder in folders_holding(self.tree, ".cursor"):
            for rule in rules_in(files, folder):
                found.add(rule.path, "rule", **_needing(folder, globs_of(rule)))
                if rule.path.endswith(".mdc") and not (globs_of(rule) or is_on(rule, "alwaysApply")):
                    found.on_request.add(rule.path)
        for skill in _skills(files):
            found.add(skill.path, "skill")
        for agent in headed_files(files, AGENTS, ".md"):
            found.add(agent.path, "persona")
            found.agents.setdefault(_agent_name(agent), agent.path)
        return found

    @staticmethod
    def mark(path: str, text: str) -> Hashable:
        fields = header_fields(text) if ".cursor/" in path else {}
        return tuple(str(fields.get(key)) for key in ("globs", "alwaysApply", "name"))

    def build(self, stack: Stack) -> None:
        agents = headed_files(stack.files, AGENTS, ".md")
        text = stack.built_in(stack.system)
        if own := next((each for each in agents if _agent_name(each) == stack.agent), None):
            node = stack.layer(stack.system, "persona", stack.agent, file=own.path, approximate=True)
            text = concat([text, body_of(stack.files, own.path, node)])
        stack.send(stack.system, text)
        send_rules(stack)
        _send_list(stack, tr("Skills"), "skills", [(skill.name, skill) for skill in _skills(stack.files)])
        if not stack.agent:
            _send_list(stack, tr("Sub-agents"), "subagents", [(_agent_name(agent), agent) for agent in agents])

    def homes(self, project: Project) -> Iterable[Home]:
        yield Home("persona", f"{AGENTS}/{{name}}.md", mark("Sub-agent"))
        yield Home("skill", f"{SKILL_FOLDERS[0]}/{{name}}/SKILL.md")
        yield Home("rule", f"{RULES}/{{name}}.mdc", fields=("description",), fixed={"alwaysApply": True})


def _needing(folder: str, patterns: list[str]) -> dict[str, list[str]]:
    if patterns:
        return {"open_files": [matching_file(patterns, folder)]}
    return {} if folder == "." else {"open_files": [any_file_in(folder)]}


def _agent_name(agent: Skill) -> str:
    return agent.field("name") or stem_of(agent.path)


def _skills(files: StackFiles) -> list[Skill]:
    roots = dict.fromkeys([*SKILL_FOLDERS, *map(files.home, SKILL_FOLDERS)])
    return [skill for root in roots for skill in find_skills(files, root, _SKILL_DEPTH)]


def _send_list(stack: Stack, title: str, tag: str, named: list[tuple[str, Skill]]) -> None:
    """Names and descriptions, from which the model chooses."""
    if not named:
        return
    message, lines = stack.message("user", title, approximate=True), []
    winners: dict[str, str] = {}
    for name, file in named:
        node = stack.layer(message, "item", name, file=file.path)
        if (winner := winners.setdefault(name, file.path)) != file.path:
            stack.leave_out(node, tr("hidden by {name}", name=stack.files.label(winner)))
        elif is_on(file, "disable-model-invocation"):
            stack.leave_out(node, tr("only when it is named ({setting})", setting="disable-model-invocation"))
        else:
            lines.append(concat([wrapper(f"- {name}: ", node), file.traced("description", node)]))
    stack.send(message, join("\n", [f"<{tag}>", *lines, f"</{tag}>"]) if lines else "")
