"""Codex CLI as a `Host`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Self

from workbench.files.tree import Tree
from workbench.hosts.codex.codex_config import CONFIG, read_config
from workbench.hosts.codex.codex_skills import SKILL_FOLDERS, send_named_skills, send_skills
from workbench.hosts.codex.instructions import NAMES, OVERRIDE, send_instructions
from workbench.hosts.homes import Home
from workbench.hosts.skills import find_skills
from workbench.hosts.stack import Stack, within
from workbench.hosts.stack_files import StackFiles
from workbench.hosts.stack_host import HostFiles, StackHost, folder_of, paths_named
from workbench.model.project import Project


@dataclass(frozen=True)
class Codex(StackHost):
    name: ClassVar = "codex"
    title: ClassVar = "Codex CLI"
    version: ClassVar = "0.177.3"
    inputs: ClassVar = ("cwd",)

    @classmethod
    def detect(cls, tree: Tree) -> Self | None:
        host = cls(tree)
        return host if host.is_certain or paths_named(tree, NAMES) or tree.paths_below(".agents/skills") else None

    @property
    def is_certain(self) -> bool:
        return self.tree.exists(OVERRIDE) or bool(self.tree.paths_below(".codex"))

    def files(self) -> HostFiles:
        found, files = HostFiles(), StackFiles(self.tree, portable=True)
        configs = [path for path in paths_named(self.tree, ["config.toml"]) if f"/{path}".endswith(f"/{CONFIG}")]
        folders = {folder_of(folder_of(path)) for path in configs} | {"."}
        fallbacks = [name for folder in sorted(folders) for name in read_config(files, folder).fallback_names]
        for path in paths_named(self.tree, [*NAMES, *fallbacks]):
            found.add(path, "rule", cwd=folder_of(path))
        for path in {*configs, *filter(self.tree.exists, [CONFIG])}:
            found.add(path, "data", cwd=folder_of(folder_of(path)))
        for path in paths_named(self.tree, ["SKILL.md"]):
            folders.update(path.partition(f"/{each}/")[0] for each in SKILL_FOLDERS if f"/{each}/" in path)
        for folder in sorted(folders):
            for skill in (s for each in SKILL_FOLDERS for s in find_skills(files, within(folder, each), 6)):
                found.add(skill.path, "skill", cwd=folder)
                if self.tree.exists(policy := f"{skill.folder}/agents/openai.yaml"):
                    found.add(policy, "data", cwd=folder)
        return found

    def build(self, stack: Stack) -> None:
        config = read_config(stack.files, stack.cwd)
        for path, cause in config.faults.items():
            stack.report_settings(path, cause)
        stack.send(stack.system, stack.built_in(stack.system))
        skills = send_skills(stack, config)
        send_instructions(stack, config)
        send_named_skills(stack, skills)

    def homes(self, project: Project) -> Iterable[Home]:
        return Home("skill", ".agents/skills/{name}/SKILL.md"), Home("rule", "AGENTS.md", fields=())
