"""WorkBuddy as a `Host`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

from workbench.deferred import Deferred
from workbench.files.disk import DiskTree
from workbench.files.tree import OverlayTree, Tree
from workbench.findings import Finding
from workbench.hosts.file_kinds import is_repository
from workbench.hosts.homes import Home
from workbench.hosts.host import Arrival, Declared, Destination, Host, UsualFolder
from workbench.hosts.survey import Survey
from workbench.hosts.workbuddy.plugin_tree import LISTING_FOLDERS, OWN_MARKET, PluginTree, find_plugins, welcome_roots
from workbench.i18n import mark, tr
from workbench.model.project import Project
from workbench.templating.dialects import Dialect

# Every folder is asked whether it is WorkBuddy's, and the window holds this dialect before it needs Jinja.
if TYPE_CHECKING:
    import workbench.hosts.workbuddy.inventory
    import workbench.hosts.workbuddy.new_expert
    import workbench.hosts.workbuddy.plugin_survey
    import workbench.hosts.workbuddy.plugin_syntax
else:
    workbench = Deferred("workbench")

_MODE_PLUGIN = re.compile(r"(welcomemode|interactionmode)-(.+)")
_HOME_FOLDERS = (".workbuddy", ".codebuddy")


@dataclass(frozen=True)
class WorkBuddy(Host):
    tree: Tree
    plugins: PluginTree
    name: ClassVar = "workbuddy"
    dialect: ClassVar = Dialect(
        "workbuddy",
        workbench.hosts.workbuddy.plugin_syntax.PluginTemplates,
        mark("Plugin trees, as Nunjucks renders them: every file is trimmed and loses its header."),
        keep_trailing_newline=True,
        strip_headers=True,
    )
    usual_folder: ClassVar = UsualFolder("WorkBuddy", "~/.workbuddy", "WORKBUDDY_CONFIG_DIR")
    plugin_listings: ClassVar[tuple[str, ...]] = tuple(f"{folder}/plugin.json" for folder in LISTING_FOLDERS)

    @classmethod
    def detect(cls, tree: Tree) -> Self | None:
        """A repository of code that only holds a plugin tree somewhere isn't one."""
        plugins = find_plugins(tree)
        if plugins is None:
            return None
        # A data folder is full of the code of its skills.
        is_whole = not plugins.root or plugins.store in ("", "plugins/")
        return cls(tree, plugins) if is_whole or not is_repository(tree.paths()) else None

    @staticmethod
    def roots(paths: tuple[str, ...]) -> Iterable[str]:
        return sorted(root for _, root in welcome_roots(paths))

    @staticmethod
    def findings(tree: Tree, project: Project) -> Iterable[Finding]:
        """A folder that only looks like a cache may be the user's own copy, so there it takes an edit to be warned."""
        edited = list(tree.edits) if isinstance(tree, OverlayTree) else []
        disk = tree.base if isinstance(tree, OverlayTree) else tree
        parts = disk.root.parts if isinstance(disk, DiskTree) else ()
        paths = [(*parts, *path.split("/")) for path in edited or project.entries[:1]]
        in_cache = project.layout == "cache" and any(_has_live_place(project, path) for path in edited)
        if in_cache or any(map(_is_managed, paths)):
            message = tr("WorkBuddy manages this plugin folder, and its next update overwrites your edits.")
            remedy = tr("Save a version, or work in a copy, so that you can put them back.")
            yield Finding("managed-folder", "warning", message, remedy)

    def survey(self, dialect: Dialect, declared: Declared) -> Survey:
        return workbench.hosts.workbuddy.plugin_survey.survey_plugins(
            self.tree, self.plugins, dialect, declared.templates
        )

    def destination(self, arrival: Arrival, project: Project) -> Destination:
        plugins, name = self.plugins, arrival.name
        folders = workbench.hosts.workbuddy.inventory.take_inventory(plugins).built_in
        mode, is_expert = _MODE_PLUGIN.fullmatch(name), bool(arrival.settings.get("agentName"))
        if arrival.is_skill and not arrival.settings:
            folder = f"skills/{name}" if plugins.is_data_folder else f"{plugins.root}skills/{name}"
        elif folders.get(name):
            folder = folders[name].rstrip("/")
        elif plugins.is_data_folder and not mode:
            folder = f"plugins/marketplaces/{OWN_MARKET if is_expert else 'local'}/plugins/{name}"
        elif plugins.layout == "cache":
            version = re.fullmatch(r"\d{1,9}(\.\d{1,9}){1,3}", str(arrival.settings.get("version")))
            folder = f"{plugins.root}{name}/{version[0] if version else '0.0.0'}"
        else:
            folder = plugins.root + (f"{mode[1]}/{mode[2]}" if mode else name)
        return Destination(folder, bool(mode) or is_expert or name in folders)

    def homes(self, project: Project) -> Iterable[Home]:
        if (store := self.plugins.store) is not None:
            path = f"{store}marketplaces/{OWN_MARKET}/plugins/{{name}}/agents/{{name}}.md"
            yield workbench.hosts.workbuddy.new_expert.ExpertHome("persona", path, mark("Expert"))
        if self.plugins.is_data_folder:
            yield Home("persona", "SOUL.md", "SOUL.md", fields=())
            yield Home("skill", "skills/{name}/SKILL.md")
            yield Home("rule", "rules/{name}.md", fields=("description",), fixed={"alwaysApply": True})

    @staticmethod
    def registration(tree: Tree, folder: str, settings: Mapping[str, object] | None) -> Mapping[str, str]:
        return workbench.hosts.workbuddy.new_expert.registration(tree, folder, settings)


def _has_live_place(project: Project, path: str) -> bool:
    """Whether it is in one of the templates' plugins, or in a copy of a plugin."""
    shelf = project.shelf(path)
    return bool(project.names.name_of(path) or (shelf and shelf.live))


def _is_managed(parts: tuple[str, ...]) -> bool:
    triples = zip(parts, parts[1:], parts[2:], strict=False)
    return OWN_MARKET not in parts and any(
        home in _HOME_FOLDERS and (a, b) in (("plugins", "cache"), ("plugins", "marketplaces"))
        for home, a, b in triples
    )
