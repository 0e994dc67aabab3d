"""OpenClaw as a `Host`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from workbench.hosts.homes import Home
from workbench.hosts.host import UsualFolder
from workbench.hosts.openclaw.bootstrap_files import SESSIONS, BootstrapFiles
from workbench.hosts.openclaw.openclaw_config import read_config
from workbench.hosts.openclaw.openclaw_layout import CONFIGS, HEARTBEAT, LAYOUT, NAMES, TOOLS
from workbench.hosts.openclaw.skill_list import all_skills, skill_list
from workbench.hosts.remembered_lists import remembered
from workbench.hosts.stack import Stack, join
from workbench.hosts.stack_files import StackFiles
from workbench.hosts.stack_host import HostFiles, StackHost
from workbench.hosts.stack_layout import paths_named
from workbench.i18n import tr
from workbench.model.project import Project

_PERSONAS = ("SOUL.md", "IDENTITY.md")
_BY_LOWER_CASE = {name.lower(): name for name in NAMES}


@dataclass(frozen=True)
class OpenClaw(StackHost):
    layout: ClassVar = LAYOUT
    name: ClassVar = LAYOUT.name
    title: ClassVar = "OpenClaw"
    usual_folder: ClassVar = UsualFolder("OpenClaw", "~/.openclaw/workspace")
    version: ClassVar = "2026.9.6"
    sessions: ClassVar = tuple(SESSIONS)
    persona_slot: ClassVar = "soul"

    @property
    def owns_folder(self) -> bool:
        return True

    def files(self) -> HostFiles:
        tree, found = self.tree, HostFiles()
        for name in filter(tree.exists, NAMES):
            found.add(name, "persona" if name in _PERSONAS else "rule")
        for skill in all_skills(StackFiles(tree, portable=True)):
            found.add(skill.path, "skill")
        for path in filter(tree.exists, CONFIGS):
            found.add(path, "data")
        misspelled = [path for path in tree.paths() if path.lower() in _BY_LOWER_CASE]
        rules = [*filter(tree.exists, (TOOLS, HEARTBEAT)), *misspelled, *paths_named(tree, ["AGENTS.md"])]
        for path in rules:
            if path not in NAMES and not (path in misspelled and tree.exists(_BY_LOWER_CASE[path.lower()])):
                found.add_unsent(path, "rule")
        for path in tree.paths():
            if re.fullmatch(r"memory/[^/]+\.md", path):
                found.add_unsent(path, "document")
        return found

    def build(self, stack: Stack) -> None:
        config = read_config(stack)
        own = stack.built_in(stack.system)
        text = join("\n", [own, remembered(stack, skill_list, config), BootstrapFiles(stack, config).text()])
        stack.send(stack.system, text)
        for path in stack.unsent:
            if path.lower() in _BY_LOWER_CASE:
                remedy = tr("Rename it to {name}.", name=_BY_LOWER_CASE[path.lower()])
                stack.skip(stack.system, path, tr("its name isn't in capitals"), remedy)
            elif path in (TOOLS, HEARTBEAT):
                # A heartbeat asks the agent to read its file, but nothing leads it to TOOLS.md.
                is_lost = path == TOOLS and stack.files.exists(path) and bool((self.tree.text(path) or "").strip())
                remedy = tr("Move what the agent needs into AGENTS.md.") if is_lost else ""
                stack.skip(stack.system, path, tr("{host} doesn't send {name}", host=self.title, name=path), remedy)

    def homes(self, project: Project) -> Iterable[Home]:
        yield from (Home("persona", name, name, fields=()) for name in _PERSONAS)
        yield Home("skill", "skills/{name}/SKILL.md")
        yield Home("rule", "AGENTS.md", fields=())
