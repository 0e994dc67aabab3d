"""A host that has no templates: it stacks the folder's files by rules of its own, which its module spells out."""

import posixpath
from abc import abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from workbench.files.tree import Tree
from workbench.hosts.host import Arrival, Declared, Destination, Host
from workbench.hosts.plain import PlainFolder
from workbench.hosts.stack import Stack
from workbench.hosts.stack_files import personal_name
from workbench.hosts.stack_layout import StackLayout
from workbench.hosts.survey import Survey
from workbench.model.project import FileKind, Project
from workbench.templating.dialects import JINJA, Dialect
from workbench.templating.import_syntax import ImportSyntax


@dataclass
class HostFiles:
    """What a host knows of a folder, whatever the session and the working directory."""

    kinds: dict[str, FileKind] = field(default_factory=dict)  # all that it reads, and its own that it passes over
    unsent: set[str] = field(default_factory=set)  # those of them that it never sends
    on_request: set[str] = field(default_factory=set)  # those that are sent whole when asked for, besides skills
    sent_with: dict[str, Mapping[str, Any]] = field(default_factory=dict)  # a file → the `cwd` or such that it needs
    agents: dict[str, str] = field(default_factory=dict)  # a sub-agent's name → its file
    includes: dict[str, tuple[str, ...]] = field(default_factory=dict)  # a file → those that it imports
    syntaxes: dict[str, ImportSyntax] = field(default_factory=dict)  # of each file in which it follows imports

    def add(self, path: str, kind: FileKind, **sent_with: Any) -> None:
        self.kinds[path] = kind
        if needed := {name: value for name, value in sent_with.items() if value != "."}:
            self.sent_with[path] = needed

    def add_unsent(self, path: str, kind: FileKind) -> None:
        self.kinds[path] = kind
        self.unsent.add(path)


@dataclass(frozen=True)
class StackHost(Host):
    """Its stack is the entry `host:NAME`, and each sub-agent's is `host:NAME/AGENT`."""

    tree: Tree
    dialect: ClassVar[Dialect] = JINJA
    layout: ClassVar[StackLayout]
    title: ClassVar[str]
    version: ClassVar[str] = ""  # the one whose rules are modelled
    sessions: ClassVar[tuple[str, ...]] = ("main",)  # those that it tells apart
    inputs: ClassVar[tuple[str, ...]] = ()  # which of `cwd` and `open_files` it has a use for
    persona_slot: ClassVar[str] = ""  # a name, if a chosen persona can stand in for one of its files

    @classmethod
    def full_title(cls) -> str:
        return f"{cls.title} {cls.version}".strip()

    @classmethod
    def detect(cls, tree: Tree) -> Self | None:
        return cls(tree) if cls.layout.fits(tree) else None

    @property
    def owns_folder(self) -> bool:
        """The folder is the agent's home, and not a project that it works on."""
        return bool(self.layout.own_folder) and personal_name(self.tree) == self.layout.own_folder

    def own_path(self, path: str) -> str:
        """A project's `.claude/skills` is plain `skills` where the workspace is the user's own `.claude`."""
        return path.partition("/")[2] if self.owns_folder else path

    @property
    def is_certain(self) -> bool:
        """False if it was detected only by files that other hosts read too, such as AGENTS.md."""
        return True

    @abstractmethod
    def files(self) -> HostFiles:
        """Asked once for each survey."""

    @staticmethod
    def mark(path: str, text: str) -> Hashable:
        """All that `files` takes from a file's text, such as its imports. An edit that changes it surveys again."""
        return None

    @abstractmethod
    def build(self, stack: Stack) -> None:
        """Asked at each key, so it reads only through `stack.files`, and never goes through the whole tree."""

    def survey(self, dialect: Dialect, declared: Declared) -> Survey:
        return PlainFolder(self.tree).survey(dialect, declared)

    def destination(self, arrival: Arrival, project: Project) -> Destination:
        skills = (home.path for home in self.homes(project) if home.kind == "skill")
        if arrival.is_skill and (path := next(skills, None)):
            return Destination(posixpath.dirname(path).replace("{name}", arrival.name))
        return PlainFolder(self.tree).destination(arrival, project)


def folder_of(path: str) -> str:
    return posixpath.dirname(path) or "."
