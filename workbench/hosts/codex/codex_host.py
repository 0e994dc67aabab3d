"""Codex CLI as a `Host`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from workbench.files.personal_folders import VARIABLES
from workbench.hosts.codex.codex_config import CONFIG, read_config
from workbench.hosts.codex.codex_layout import FOLDER, LAYOUT, NAMES, OVERRIDE, has_own_files
from workbench.hosts.codex.codex_skills import SKILL_FOLDERS, send_named_skills, send_skills, skills_at
from workbench.hosts.codex.instructions import send_instructions
from workbench.hosts.homes import Home
from workbench.hosts.host import UsualFolder
from workbench.hosts.remembered_lists import remembered
from workbench.hosts.stack import Stack
from workbench.hosts.stack_files import StackFiles
from workbench.hosts.stack_host import HostFiles, StackHost, folder_of
from workbench.hosts.stack_layout import paths_named
from workbench.model.project import Project


@dataclass(frozen=True)
class Codex(StackHost):
    layout: ClassVar = LAYOUT
    name: ClassVar = LAYOUT.name
    title: ClassVar = "Codex CLI"
    usual_folder: ClassVar = UsualFolder("Codex CLI", f"~/{FOLDER}", VARIABLES[FOLDER])
    version: ClassVar = "0.177.3"
    inputs: ClassVar = ("cwd",)

    @property
    def is_certain(self) -> bool:
        return self.owns_folder or has_own_files(self.tree)

    def files(self) -> HostFiles:
        found, files = HostFiles(), StackFiles(self.tree, portable=True)
        configs = [path for path in paths_named(self.tree, ["config.toml"]) if f"/{path}".endswith(f"/{CONFIG}")]
        folders = {folder_of(folder_of(path)) for path in configs} | {"."}
        fallbacks = [name for folder in sorted(folders) for name in read_config(files, folder).fallback_names]
        for path in paths_named(self.tree, [*NAMES, *fallbacks]):
            if "/" in path and not path.endswith(OVERRIDE) and self.tree.exists(f"{folder_of(path)}/{OVERRIDE}"):
                found.add_unsent(path, "rule")
            else:
                found.add(path, "rule", cwd=folder_of(path))
        for path in {*configs, *filter(files.exists, [CONFIG, files.home(CONFIG)])}:
            found.add(path, "data", cwd=folder_of(folder_of(path)))
        for path in paths_named(self.tree, ["SKILL.md"]):
            folders.update(path.partition(f"/{each}/")[0] for each in SKILL_FOLDERS if f"/{each}/" in path)
        for folder in sorted(folders):
            for skill in skills_at(files, [folder]):
                found.add(skill.path, "skill", cwd=folder if skill.path.startswith(f"{folder}/") else ".")
                if self.tree.exists(policy := f"{skill.folder}/agents/openai.yaml"):
                    found.add(policy, "data", cwd=folder)
        return found

    def build(self, stack: Stack) -> None:
        config = read_config(stack.files, stack.cwd)
        stack.report_settings(config.faults)
        stack.send(stack.system, stack.built_in(stack.system))
        remembered(stack, send_skills, config)
        send_instructions(stack, config)
        send_named_skills(stack)

    def homes(self, project: Project) -> Iterable[Home]:
        yield Home("skill", self.own_path(".agents/skills/{name}/SKILL.md"))
        yield Home("rule", "AGENTS.md", fields=())
