"""The program that loads a folder: all that discovery, the checks and plugins ask of a host."""

from collections.abc import Collection, Iterable, Mapping
from typing import ClassVar, NamedTuple, Protocol, Self

from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.hosts.homes import Home
from workbench.hosts.survey import Survey
from workbench.model.project import Project
from workbench.templating.dialects import Dialect


class Declared(NamedTuple):
    """What is settled before a host looks at the folder."""

    templates: Collection[str]  # the manifest renders these
    verbatim: Collection[str]  # and reads these as they are
    inner: Collection[str]  # subfolders that are workspaces of their own


class Arrival(NamedTuple):
    """A skill or plugin that the user wants to add."""

    name: str
    is_skill: bool
    settings: Mapping[str, object]  # its `plugin.json`


class Destination(NamedTuple):
    folder: str
    only_whole: bool = False  # it works only as a whole plugin there, whatever a pattern would pick out of it


class UsualFolder(NamedTuple):
    """Where a host keeps its user's own files."""

    title: str
    path: str
    variable: str = ""  # of the environment, which names another place


class Host(Protocol):
    """An instance is the host as it was found in one tree."""

    name: ClassVar[str] = ""  # as `--host` takes it
    dialect: ClassVar[Dialect]  # unless the manifest or the user chooses another
    usual_folder: ClassVar[UsualFolder | None] = None
    plugin_listings: ClassVar[tuple[str, ...]] = ()  # where a plugin names itself, from the plugin's folder

    @classmethod
    def detect(cls, tree: Tree) -> Self | None:
        """The host, if the tree is laid out for it."""

    @staticmethod
    def roots(paths: tuple[str, ...]) -> Iterable[str]:
        """The subfolders that are laid out for it, each ending in `/`."""
        return ()

    @staticmethod
    def findings(tree: Tree, project: Project) -> Iterable[Finding]:
        """Asked about every folder, because one of any kind may lie inside this host's own."""
        return ()

    @staticmethod
    def registration(tree: Tree, folder: str, settings: Mapping[str, object] | None) -> Mapping[str, str]:
        """The new texts of its lists once a plugin has come to this folder or, without `settings`, has left it."""
        return {}

    def survey(self, dialect: Dialect, declared: Declared) -> Survey:
        """What each file is, and the entries, modes, slots and stack that the host's rules give."""

    def destination(self, arrival: Arrival, project: Project) -> Destination: ...

    def homes(self, project: Project) -> Iterable[Home]:
        """What **New** offers, best first. With none, new files go beside those of their kind."""
        return ()
